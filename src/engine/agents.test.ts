import { isEqual } from 'es-toolkit';
import { beforeAll, describe, expect, test } from 'vitest';
import { agentSpec, fewQuestions, questions, trainAgent } from '../../test/agents';
import { hasNodeGpu, openCpu, openGpu } from '../../test/backends';
import { methodsFor, openRun, small } from '../../test/pools';
import * as tf from '../compute/tf';
import { createJob } from '../core/job';
import { playEpisode } from '../environments/search-agent/play-episode';

let cpu;
beforeAll(async () => void (cpu = await openCpu()));

const HELD_OUT = 20;
const withKeys = (changed) => ({
  ...fewQuestions,
  rows: fewQuestions.rows.map((row, i) => (changed(i) ? { ...row, key: fewQuestions.rows.at(i - 1).key } : row)),
});
const weightsAfter = async (spec, more = {}) => (await trainAgent(cpu, spec, 2, more)).at(-1).checkpoint.networks;

describe.each(methodsFor('questions'))('%s', (method) => {
  const spec = agentSpec(method);

  test('held-out keys change no weight, action or step reward of a rubric', async () => {
    const [plain, wrong] = [
      await trainAgent(cpu, spec, 2),
      await trainAgent(cpu, spec, 2, { data: withKeys((i) => i < HELD_OUT) }),
    ];
    const seen = ({ checkpoint, record }) => [
      checkpoint,
      record.episodes.map(({ trajectory, steps }) => [trajectory, steps.map(({ criteria }) => criteria)]),
    ];
    expect(wrong.map(seen)).toEqual(plain.map(seen));
    expect(wrong[2].record.metrics).not.toEqual(plain[2].record.metrics);
  });

  test('a seed repeats exactly, whatever ran before it, and another seed does not', async () => {
    const fresh = await trainAgent(cpu, spec, 2, { data: structuredClone(fewQuestions) });
    expect(await weightsAfter({ ...spec, seed: 4 })).not.toEqual(fresh[2].checkpoint.networks);
    expect(await trainAgent(cpu, spec, 2)).toEqual(fresh);
  });

  test('going on from a checkpoint equals never having stopped, and no tensor is left', async () => {
    const before = tf.memory().numTensors;
    const whole = await trainAgent(cpu, spec, 3);
    expect(await trainAgent(cpu, spec, 3, { from: structuredClone(whole[1].checkpoint) })).toEqual(whole.slice(2));
    expect(tf.memory().numTensors).toBe(before);
  });

  test('it teaches an agent that has had no warm-up', async () => {
    const rates = {
      policyRate: 0.02,
      ...(method === 'adarubric' && { filter: 'none' }),
      ...(method === 'arco' && { sparseRounds: 0, denseRate: 0.03, writerWarmUp: 60 }),
    };
    const [first, last] = await trainAgent(
      cpu,
      agentSpec(method, { warmUpSteps: 0, steps: 25, batch: 64, ...rates }),
      1,
      { data: questions },
    );
    expect(last.record.metrics.exactMatch).toBeGreaterThan(first.record.metrics.exactMatch + 0.1);
  });
});

test('training keys reach ARCO’s agent, after the sparse rounds, only through the rubric model, and never AdaRubric’s', async () => {
  const moved = async (spec) => {
    const [{ checkpoint: from }] = await trainAgent(cpu, spec, 0);
    const [plain, wrong] = [
      await weightsAfter(spec, { from }),
      await weightsAfter(spec, { from, data: withKeys((i) => i >= HELD_OUT) }),
    ];
    expect(plain.policy).not.toEqual(from.networks.policy);
    return !isEqual(plain.policy, wrong.policy);
  };
  expect(await moved(agentSpec('arco', { sparseRounds: 0, writerRate: 0 }))).toBe(false);
  expect(await moved(agentSpec('arco', { sparseRounds: 0 }))).toBe(true);
  expect(await moved(agentSpec('arco', { sparseRounds: 2, writerRate: 0 }))).toBe(true);
  expect(await moved(agentSpec('adarubric'))).toBe(false);
});

test('a teacher that does not see the key marks alike whatever the supporting paragraphs are', async () => {
  const rows = fewQuestions.rows.map((row) => ({ ...row, key: { ...row.key, supporting: ['Nothing'] } }));
  const alike = async (teacherSeesKey) => {
    const spec = agentSpec('arco', { warmUpSteps: 0, teacherSeesKey });
    return isEqual(await weightsAfter(spec), await weightsAfter(spec, { data: { ...fewQuestions, rows } }));
  };
  expect([await alike(false), await alike(true)]).toEqual([true, false]);
});

test('at four hops there are five searches, and the perfect reward pays each new link of the chain', async () => {
  const run = await openRun(cpu, agentSpec('step-oracle', { hops: 4 }), { data: questions });
  const { supporting, answer } = run.environment.heldOut[0].key;
  const actions = [...[supporting[0], ...supporting].map((title) => `Search[${title}]`), `Finish[${answer}]`];
  const { steps } = await playEpisode(run.environment, 0, actions);
  expect(steps.map(({ reward }) => reward)).toEqual([0.2, 0, 0.2, 0.2, 0.2, 0.2]);
  run.dispose();
});

test('the decomposition loss teaches an unwarmed rubric model to tell right answers from wrong', async () => {
  const spec = agentSpec('arco', {
    writerWarmUp: 0,
    writerRate: 0.01,
    policyRate: 0,
    warmUpSteps: 10,
    steps: 30,
    batch: 64,
  });
  const [first, last] = (await trainAgent(cpu, spec, 1, { data: questions })).map(({ record }) => record.metrics);
  expect([first.outcomeAuc, first.decompositionLoss]).toEqual([0.5, expect.closeTo(0.5, 6)]);
  expect(last.outcomeAuc).toBeGreaterThan(0.75);
  expect(last.decompositionLoss).toBeLessThan(0.25);
});

test.each([
  [{}, 3],
  [{ criteria: 5 }, 5],
  [{ rubric: 'fixed' }, 3],
  [{ rubric: 'none' }, 0],
])('under %o a step has %d criteria, and its reward is their mean', async (settings, each) => {
  const [, { record }] = await trainAgent(cpu, agentSpec('arco', settings), 1);
  for (const { criteria, reward } of record.episodes.flatMap(({ steps }) => steps)) {
    expect(new Set(criteria.map(([text]) => text)).size).toBe(each);
    if (each > 0)
      expect(reward).toBeCloseTo(
        criteria.reduce((total, [, score]) => total + score / each, 0),
        9,
      );
  }
  expect(record.criteria.length > 3).toBe(!settings.rubric);
});

test.each([
  ...[
    { denseGroup: 1 },
    { denseRate: 0 },
    { outcomeWeight: 1 },
    { policyKl: 1 },
    { credit: 'mean' },
    { baseline: 'global' },
    { seesHistory: false },
    { seesObservation: false },
    { sharedBase: false },
    { writerRate: 0 },
    { writerKl: 1 },
  ].map((settings) => ['arco', settings]),
  ...[{ dimensions: 2 }, { aggregator: 'minimum' }, { recency: 2 }, { margin: 0.1 }, { beta: 1 }].map((settings) => [
    'adarubric',
    settings,
  ]),
  ['outcome-only', { policyKl: 1 }],
  ['outcome-only', { temperature: 2 }],
])('%s with %j changes what is learned', async (method, settings) => {
  const learned = async (changes) => (await trainAgent(cpu, agentSpec(method, changes), 2)).at(-1).checkpoint.networks;
  expect(await learned(settings)).not.toEqual(await learned({}));
});

test('a person who plays the agent’s actions gets the agent’s scores, and a repeated search scores less', async () => {
  const run = await openRun(cpu, agentSpec('arco', { writerWarmUp: 60 }), { data: questions });
  const [shown] = (await run.finishRound(createJob())).record.episodes;
  const actions = shown.trajectory.steps.map(({ action, input }) => `${action}[${input}]`);
  const played = await playEpisode(run.environment, 0, actions);
  expect(played.steps.map(({ reward }) => reward)).toEqual(shown.steps.map(({ reward }) => expect.closeTo(reward, 5)));
  expect(played.result).toEqual(shown.result);
  const { steps, result, searchesLeft } = await playEpisode(run.environment, 0, [actions[0], actions[0]]);
  expect([result, searchesLeft, steps[1].reward < steps[0].reward]).toEqual([null, 1, true]);
  run.dispose();
});

test('the control trains on as many pairs as the rubric gave, on the same questions, but in no order', async () => {
  const pairsOf = async (pairs) =>
    (await trainAgent(cpu, agentSpec('adarubric', { pairs, steps: 1, batch: 128, filter: 'none' }), 1))[1].record
      .scoring.pairs;
  const [byRubric, random] = [await pairsOf('rubric'), await pairsOf('random')];
  const questionOf = (id) => Math.ceil(id / 4);
  expect(random.map(({ chosen, rejected }) => [chosen, rejected].map(questionOf))).toEqual(
    byRubric.map(({ chosen, rejected }) => [chosen, rejected].map(questionOf)),
  );
  expect([byRubric.every(({ margin }) => margin > 0.49), random.some(({ margin }) => margin < 0)]).toEqual([
    true,
    true,
  ]);
});

test('a method refuses data of another kind', async () => {
  await expect(trainAgent(cpu, agentSpec('arco'), 0, { data: { kind: 'pool', ...small } })).rejects.toThrow(
    'ARCO needs questions with paragraphs to search, and Starter set holds a pool of answers.',
  );
});

test.runIf(await hasNodeGpu('ARCO on WebGPU'))('WebGPU gives the CPU’s step rewards', async () => {
  const spec = agentSpec('arco', { warmUpSteps: 2, writerWarmUp: 2, steps: 1, sparseRounds: 0 });
  const rewards = async (backend) =>
    (await trainAgent(backend, spec, 1))[1].record.episodes.flatMap(({ steps }) => steps.map(({ reward }) => reward));
  const expected = await rewards(cpu);
  expect(await rewards(await openGpu())).toEqual(expected.map((reward) => expect.closeTo(reward, 2)));
});
