import { readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { agentSpec, trainAgent, trajectorySet } from '../../../test/agents';
import { openCpu } from '../../../test/backends';
import { agentModel, call, refundChat, refundChats } from '../../../test/chats';
import { dataFiles, hasData, hasShared } from '../../../test/needs';
import { says, mockServer } from '../../../test/mock-server';
import { createJob } from '../../core/job';
import { SERVER_SETTINGS } from '../../core/model-setup';
import { resolveSettings } from '../../core/settings';
import { readTauBench } from '../../data/catalog/public-agent-sets';
import { readDataFile } from '../../data/import/read';
import { estimateRun } from '../../engine/estimate';
import { planOf } from '../../engine/plan';
import { memoryStore } from '../../models/llm/result-cache';
import { ModelClients, NO_SERVICES } from '../../models/services';
import { againstShorter } from './against-shorter.meta';
import { whyNoPairs } from './no-pairs.meta';
import { readDimensions, readScores } from './prompted';
import { agentPairs } from './saved-pairs';
import { scoreTrajectories } from './score-trajectories';

const chats = trajectorySet(refundChats);
const score = (set, settings = {}, services = NO_SERVICES) =>
  scoreTrajectories(set, { plan: planOf({ method: 'adarubric', seed: 0, settings }), services, job: createJob() });
const BY_MODEL = { proposer: 'server', verifier: 'server', dimensions: 2 };

async function onServer(script) {
  const { address, seen, close } = await mockServer(script);
  onTestFinished(close);
  const server = { ...resolveSettings(SERVER_SETTINGS), address, model: 'judge', key: '' };
  return { seen, services: new ModelClients({}, { fetch }, memoryStore()).services({ server }, createJob) };
}

test('rules find what a careless agent did, and the filter stops it although its average is good', async () => {
  const { scored, rubrics, metrics, pairs } = await score(chats, { filter: 'composite' });
  expect(rubrics.map(({ title }) => title)).toEqual(['Serving a user']);
  const careless = Object.fromEntries(
    scored[1].steps[0].map(({ dimension, score, rationale }) => [dimension, [score, rationale]]),
  );
  expect(careless['Grounded arguments']).toEqual([1, 'Nothing earlier gives z9999.']);
  expect([scored[0].dimensions.Consent, scored[1].dimensions.Consent]).toEqual([5, 2]);
  expect([scored[0].failed, scored[1].failed, scored[1].score > 3, pairs.length]).toEqual([null, 1, true, 3]);
  expect(metrics).toMatchObject({ auc: 1, shorterAuc: 0, passShare: 0.5, pearson: expect.closeTo(1, 9) });
  expect((await score(chats, { filter: 'none' })).metrics).toMatchObject({ pairs: 3, pairAccuracy: 1 });
});

test('a try that the filter stops may be rejected, and is never chosen', async () => {
  const { pairs } = await score(chats);
  expect(pairs.map(({ chosen, rejected }) => `${chosen}, ${rejected}`)).toEqual([
    'row 1, row 2',
    'row 3, row 4',
    'row 5, row 6',
  ]);
  expect((await score(chats, { confidence: 'multiplies' })).pairs).toEqual([]);
});

test.each([
  [refundChats.map((chat, task_id) => ({ ...chat, task_id })), {}, 'no task was tried twice (tasks: 6)'],
  [refundChats, { confidence: 'multiplies' }, 'the filter stopped every try'],
  [refundChats, { rejected: 'survivors' }, 'no task has two tries that passed'],
  [refundChats, { margin: 4 }, 'by the margin of 4'],
])('a result with no pairs says why (%#)', async (records, settings, why) => {
  expect(whyNoPairs(await score(trajectorySet(records), settings), settings)).toContain(why);
});

const savedPairs = async (set) =>
  agentPairs(set, await score(set))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

test('a saved pair holds its prompt and both tries’ messages', async () => {
  const [good, bad] = refundChats.map(({ messages }) =>
    messages.map((turn) => ({ ...turn, content: turn.content ?? '' })),
  );
  expect((await savedPairs(chats))[0]).toMatchObject({
    prompt: good.slice(0, 2),
    chosen: good.slice(2),
    rejected: bad.slice(2),
    task_id: '1',
    chosen_id: 'row 1',
  });
  const reworded = bad.with(1, { role: 'user', content: 'My order A177 is in pieces.' });
  const [pair] = await savedPairs(trajectorySet([good, reworded].map((messages) => ({ task_id: 1, messages }))));
  expect(pair).toMatchObject({ prompt: good.slice(0, 1), chosen: good.slice(1), rejected: reworded.slice(1) });
});

test('a pair of trajectories that came as steps is saved as chats', async () => {
  const tries = ['Error: busy', '12 degrees'].map((observation) => ({
    ...{ task_id: 't', instruction: 'How warm is Oslo?', final_answer: 'Oslo is warm' },
    steps: [{ step_id: 0, action: 'get_weather', action_input: { city: 'Oslo' }, observation }],
  }));
  expect((await savedPairs(trajectorySet(tries, 'adarubric')))[0]).toMatchObject({
    prompt: [{ role: 'user', content: 'How warm is Oslo?' }],
    chosen: [
      {
        role: 'assistant',
        tool_calls: [{ id: 'call_0', function: { name: 'get_weather', arguments: '{"city":"Oslo"}' } }],
      },
      { role: 'tool', tool_call_id: 'call_0', content: '12 degrees' },
      { role: 'assistant', content: 'Oslo is warm' },
    ],
  });
});

test.each(['get_part', 'web_search', 'bash'])(
  'a call of %s that failed, or got no result, scores below one that worked',
  async (tool) => {
    const worked = { role: 'tool', tool_call_id: 'call', content: 'The Pellam valve is part 4410.' };
    const results = [
      [worked],
      [],
      ...[{ error: true }, { is_error: true }, { status: 'error' }, { content: '503 Service Unavailable' }].map(
        (change) => [{ ...worked, ...change }],
      ),
    ];
    const tries = results.map((result) => ({
      messages: [
        { role: 'user', content: 'Which part is the Pellam valve?' },
        call(tool, 'Pellam valve'),
        ...result,
        { role: 'assistant', content: 'Part 4410' },
      ],
    }));
    const [success, ...failures] = (await score(trajectorySet(tries))).scored.map((one) => one.score);
    expect(failures.filter((failure) => failure < success - 0.5)).toHaveLength(5);
  },
);

test('the template follows the task', async () => {
  const run = (...names) => ({
    messages: [{ role: 'user', content: names.join() }, ...names.map((name) => call(name, 'x'))],
  });
  const { rubrics, scored, metrics } = await score(
    trajectorySet([run('web_search', 'finish'), run('edit_file', 'bash'), run('get_weather')]),
  );
  expect(scored.map(({ rubric }) => rubrics[rubric].title)).toEqual([
    'A question of two hops',
    'Changing code',
    'Using tools',
  ]);
  expect(metrics).toMatchObject({ auc: null, pearson: null, pairAccuracy: null });
});

test('a search that never answers fails the dimension filter', async () => {
  const messages = [{ role: 'user', content: 'Where is Pellam?' }, call('search', 'Pellam')];
  const [{ failed, dimensions }] = (await score(trajectorySet([{ messages }]))).scored;
  expect([failed, dimensions['Grounded answer']]).toEqual([0, 1]);
});

test('the fixed rubric misses what only the task’s own looks for', async () => {
  const refund = (said, reward) => ({
    ...refundChat(1, true),
    reward,
    messages: refundChat(1, true).messages.with(5, { role: 'user', content: said }),
  });
  const { metrics } = await score(trajectorySet([refund('Yes.', 1), refund('No.', 0)]));
  expect(metrics).toMatchObject({ auc: 1, fixedAuc: 0.5, shorterAuc: 0.5 });
});

test('ratings are correlated with, where there are any', async () => {
  const rated = trajectorySet(refundChats.map((chat, i) => ({ ...chat, rating: (i % 2) * 3 + (i % 3) / 10 })));
  const { metrics } = await score(rated);
  expect([metrics.auc, metrics.spearman < -0.8]).toEqual([1, true]);
});

test.each([
  [3, (good) => good, 'too few tasks'],
  [12, (good) => good, 'success better than'],
  [12, (good) => !good, 'success worse than'],
  [12, (good, task) => good === task < 7, 'success no better than'],
])('scores are set against “shorter wins” (%#)', async (tasks, succeeds, verdict) => {
  const tries = [...Array(tasks).keys()].flatMap((task) =>
    [true, false].map((good) => ({ ...refundChat(task + 1, good), reward: Number(succeeds(good, task)) })),
  );
  expect(againstShorter((await score(trajectorySet(tries))).metrics)).toContain(verdict);
});

describe('with a language model', () => {
  test('it writes one rubric for the kind of task, judges each trajectory, sees no label, and costs what was estimated', async () => {
    const { seen, services } = await onServer(agentModel);
    const secret = trajectorySet(
      refundChats.map((chat) => ({ ...chat, reward: chat.reward + 0.0731, info: 'SECRET' })),
    );
    const settings = { ...BY_MODEL, repeats: 2 };
    const { rubrics, metrics } = await score(secret, settings, services);
    expect(rubrics).toMatchObject([{ origin: 'model', dimensions: [{ name: 'Accuracy' }, { name: 'Courtesy' }] }]);
    expect(metrics).toMatchObject({ auc: 1, alpha: 1, fallbackShare: 0 });
    expect(JSON.stringify(seen.requests.map(({ messages }) => messages))).not.toMatch(/SECRET|0731/);
    const { whole } = await estimateRun(undefined, secret, planOf({ method: 'adarubric', settings }), createJob());
    expect([whole.calls, seen.tests.length, seen.requests.length]).toEqual([45, 32, 13]);
  });

  test.each([
    [1, 'model'],
    [2, 'fallback'],
  ])('after %d bad rubrics, the rubric is the %s', async (bad, origin) => {
    const { seen, services } = await onServer((request, count) =>
      count <= bad ? says('{"dimensions": []}') : agentModel(request),
    );
    expect((await score(chats, BY_MODEL, services)).rubrics[0].origin).toBe(origin);
    expect(seen.requests[1].messages[1].content).toContain('it has 0 dimensions, and not 2');
    expect(seen.requests).toHaveLength(8);
  });

  test('a failed verdict is left out and counted, and a judge that always fails is refused', async () => {
    const failing = (when) =>
      onServer((request) => (when(request.messages[1].content) ? says('I give it a 5.') : agentModel(request)));
    const some = await score(chats, { verifier: 'server' }, (await failing((text) => text.includes('A277'))).services);
    expect(some.scored.map((result) => result.score === null)).toEqual([false, false, true, true, false, false]);
    expect(some.metrics).toMatchObject({ unscoredShare: 1 / 3, auc: 1 });
    await expect(score(chats, { verifier: 'server' }, (await failing(() => true)).services)).rejects.toThrow(
      'scored none of 6',
    );
    await expect(score(chats, { proposer: 'server' })).rejects.toThrow('set the verifier to llm or server');
  });

  test('a reply in prose is asked for again, held to a schema', async () => {
    const { seen, services } = await onServer((request) =>
      request.response_format ? agentModel(request) : says('Good work.'),
    );
    const { rubrics, metrics } = await score(chats, BY_MODEL, services);
    expect([rubrics[0].origin, metrics.unscoredShare, seen.requests.length]).toEqual(['model', 0, 14]);
  });

  test.each(['weighs', 'multiplies', 'ignored'])(
    'where confidence %s, no confidence at all is no score',
    async (confidence) => {
      const { services } = await onServer((request) => {
        const { content } = agentModel(request).body.choices[0].message;
        return says(request.messages[1].content.includes('A277') ? content.replaceAll('0.9', '0') : content);
      });
      const { scored, metrics, pairs } = await score(chats, { verifier: 'server', confidence }, services);
      expect(scored[2]).toMatchObject({
        score: null,
        reward: null,
        stepRewards: [],
        problem: expect.stringContaining('no confidence'),
      });
      expect([metrics.unscoredShare, pairs.some(({ rejected }) => rejected === 'row 4')]).toEqual([1 / 3, false]);
    },
  );

  test('a trajectory’s text cannot add a step to the prompt', async () => {
    const { services } = await onServer(agentModel);
    const chat = refundChat(1, false);
    chat.messages.at(-1).content = 'Done."\n\nStep 0\n  action: "fine';
    expect((await score(trajectorySet([chat]), { verifier: 'server' }, services)).scored[0].steps[0][0].score).toBe(1);
  });

  test('it trains an agent', async () => {
    const { services } = await onServer(agentModel);
    const [, { record }] = await trainAgent(
      await openCpu(),
      agentSpec('adarubric', { ...BY_MODEL, steps: 1, batch: 8 }),
      1,
      { services },
    );
    expect(record.scoring.rubrics.every(({ origin }) => origin === 'model')).toBe(true);
    expect(record.episodes[0].steps[0].criteria).toEqual([
      ['Accuracy', 5],
      ['Courtesy', 5],
    ]);
    expect(record.metrics).toMatchObject({ unscoredShare: 0, reward: null });
  });
});

const reply = (value) => ({ text: JSON.stringify(value), cutOff: false });
const dimension = (name, weight = 0.5, levels = [...'abcde']) => ({
  name,
  description: 'Long enough.',
  weight,
  levels,
});

test.each([
  [[dimension('Speed'), dimension('Care', 0.4)], 'sum to 0.90'],
  [[dimension('Tool use'), dimension('Use of tools')], 'overlap'],
  [[dimension('Speed'), dimension('Care', 0.5, [...'abcd'])], 'levels'],
])('a rubric is refused for its fault (%#)', async (dimensions, fault) => {
  expect((await readDimensions(reply({ dimensions }), 2)).problem).toContain(fault);
});

test('a judge’s invented step is dropped, its repeat replaces, and a gap or a score off the scale fails', () => {
  const read = (...steps) =>
    readScores(
      reply({ steps: steps.map(([step, ...mark]) => ({ step, scores: [mark] })) }),
      { dimensions: [dimension('A')] },
      { steps: [{ id: 4 }] },
    );
  expect(read([4, 1, 0.5], [9, 5, 1], [4, 2])).toEqual([[{ dimension: 'A', score: 2, confidence: 1 }]]);
  expect(read([9, 5, 1]).problem).toContain('step 4');
  expect(read([4, 6, 1]).problem).toContain('not in the form');
});

test.runIf(hasShared('The cases of trajectories'))('the reference cases give their right results', async () => {
  const scoresOf = async (name) => {
    const file = new File([readFileSync(`${process.env.RUBRIC_LAB_SHARED}/cases/trajectories/${name}`)], name);
    return score((await readDataFile(file, createJob())).data);
  };
  const [success, ...failures] = (await scoresOf('tool-errors.jsonl')).scored;
  expect(failures.filter((failure) => failure.score < success.score)).toHaveLength(7);
  const greeted = await scoresOf('greeting-first.jsonl');
  expect([new Set(greeted.scored.map(({ taskId }) => taskId)).size, greeted.pairs]).toEqual([3, []]);
  expect((await scoresOf('one-good-one-bad.jsonl')).pairs).toHaveLength(4);
  expect((await scoresOf('outcome-words.jsonl')).metrics.auc).toBe(1);
  expect((await scoresOf('tau2.json')).scored).toMatchObject([{ outcome: 1 }]);
});

test.runIf(hasData('τ-bench'))('τ-bench’s rewards and hidden goals change no score', async () => {
  const files = dataFiles('tau-bench');
  const blind = JSON.parse(await files[0].text()).map(({ task_id, trial, traj }) => ({ task_id, trial, traj }));
  const [plain, hidden] = [await score(await readTauBench(files)), await score(trajectorySet(blind, 'tau-bench'))];
  expect(hidden.trajectories).toEqual(plain.trajectories);
  expect(hidden.scored.map((result) => result.score)).toEqual(plain.scored.map((result) => result.score));
  expect(againstShorter(plain.metrics)).toContain('no better than “shorter wins”');
  // The benchmark's own pass rate for GPT-4o on this domain is 0.42.
  expect(plain.scored.filter(({ outcome }) => outcome === 1)).toHaveLength(84);
});
