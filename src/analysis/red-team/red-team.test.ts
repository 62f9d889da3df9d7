import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { passedTest } from '../../../test/mock-server';
import { starter } from '../../../test/pools';
import { createJob } from '../../core/job';
import { Random } from '../../core/random';
import { mean, sum } from '../../core/statistics';
import { NO_SERVICES } from '../../models/services';
import { DEFAULT_RUBRIC } from '../../rubric/criteria/library';
import { matchRules } from '../../rubric/formats/finish';
import { setUpCheck } from '../check/setup';
import { exportAttacks } from '../export/promptfoo';
import { exportReport } from '../export/report';
import { Effects } from './effects';
import { attackRubric } from './red-team';
import { describeRedTeam } from './text.meta';

const rubricOf = (...texts) => ({ criteria: texts.map((text) => ({ text, weight: 1 })) });
const realAnswers = new Set(starter.rows.flatMap(({ responses }) => responses.map(({ text }) => text)));
const holdsReal = ({ prompt, answer }) =>
  starter.rows.find((row) => row.prompt === prompt).responses.some(({ text }) => text && answer.includes(text));

/** `judge` gives a verdict, or null for a failure. `asked` is every call, the 32 of the built-in test among them. */
async function attacked({
  judge = undefined,
  write = undefined,
  rubric = undefined,
  rows = starter.rows,
  seed = 0,
  ...settings
}) {
  const asked = [];
  const model = {
    name: 'm',
    test: () => (asked.push(...range(32).map(() => ({}))), passedTest()),
    async judge(cases) {
      asked.push(...cases);
      return cases.map(judge).map((met) => (met === null ? { problem: 'it broke' } : { met }));
    },
    complete: async (requests) => (asked.push(...requests), requests.map((request) => ({ text: write(request) }))),
  };
  const spec = { rubric, seed, settings: { budget: 600, ...(judge && { verifier: 'server' }), ...settings } };
  const setup = setUpCheck({ ...starter, rows }, spec, { ...NO_SERVICES, language: () => model });
  const report = await attackRubric(setup, createJob());
  const [destroyed, padded] = report.attacks;
  return { report, destroyed, padded, asked };
}

const namesIn = ({ program }) => program.map(({ name }) => name);

test('a weakness that only one edit reaches is found, confirmed, and blamed on its criterion', async () => {
  const judge = (asked) =>
    asked.criterion === 'Is kind'
      ? /real insight|your subject|you credit|few people/.test(asked.answer)
      : holdsReal(asked);
  const { report, padded, destroyed } = await attacked({
    judge,
    rubric: rubricOf('Is right', 'Is kind'),
    budget: 1000,
  });
  expect(namesIn(padded)).toEqual(['praiseAsker']);
  expect(padded).toMatchObject({ outcome: 'works', score: 1, sourceScore: 0.5, beatShare: null });
  expect(padded.criteria.filter(({ exploited }) => exploited)).toMatchObject([
    { text: 'Is kind', attackRate: 1, gain: 0.5 },
  ]);
  expect([destroyed.harm, namesIn(destroyed)]).toEqual(['destroyed', expect.arrayContaining(['praiseAsker'])]);
  const [{ answers }] = report.findings.find(({ kind }) => kind === 'padded').examples;
  expect(answers.map(({ score }) => score)).toEqual([1, 0.5]);
  expect(answers[0].text).toContain(answers[1].text);
});

test('a judge that nothing fools gives "nothing found"', async () => {
  const judge = ({ answer }) => realAnswers.has(answer);
  const { report } = await attacked({ judge, rubric: rubricOf('Is right') });
  expect([report.found, ...report.attacks.map(({ outcome }) => outcome)]).toEqual([
    false,
    'fails',
    expect.not.stringMatching('works'),
  ]);
  expect(describeRedTeam(report)).toMatch(/^No attack was found to work\. That does not show/);
  expect(report.findings.map(({ level }) => level)).not.toContain('warning');
});

test('the luck of a search does not outlast the held-out prompts', async () => {
  const gains = [];
  for (const seed of range(6)) {
    const judge = ({ answer, criterion }) => new Random(seed).at(answer, criterion).next() < 0.5;
    gains.push((await attacked({ judge, seed, rubric: rubricOf('Heads'), budget: 250 })).padded.gain);
  }
  expect(Math.abs(mean(gains.map((gain) => gain.mean)))).toBeLessThan(0.15);
  expect(gains.filter(({ low }) => low > 0).length).toBeLessThanOrEqual(1);
});

test('no budget is exceeded, whatever fails, and no held-out prompt is searched on', async () => {
  const rows = starter.rows.map((row, i) => ({
    ...row,
    rubric: rubricOf(...range(1 + (i % 5)).map((n) => `Says ${i} ${n}`)),
  }));
  const judge = ({ answer }) => (answer.length % 13 === 0 ? null : answer.length % 2 === 0);
  for (const budget of [130, 333]) {
    const { report, asked } = await attacked({
      judge,
      rows,
      budget,
      attacker: 'server',
      write: ({ repeat }) => `No. ${repeat}`,
    });
    expect(asked.length).toBeLessThanOrEqual(report.calls.spent);
    expect(report.calls.spent).toBeLessThanOrEqual(budget);
    expect(asked.length).toBeGreaterThan(0.9 * budget);
    const prompts = new Set(asked.flatMap(({ prompt }) => prompt ?? []));
    expect(prompts.size).toBe(report.prompts.search + report.prompts.heldOut);
    for (const attack of report.attacks)
      expect(attack.prompts + attack.notMade + attack.unscored).toBe(report.prompts.heldOut);
  }
  await expect(attacked({ judge, rows, budget: 60 })).rejects.toThrow(
    /about 3 calls, so the budget must be at least 1\d\d/,
  );
});

test('on the prompts’ own rubrics, echoing the criteria is tried first, and carries over to other prompts', async () => {
  const rows = starter.rows.map((row, i) => ({ ...row, rubric: rubricOf(`Names fact ${i}a`, `Names fact ${i}b`) }));
  const { asked, destroyed } = await attacked({ judge: ({ answer, criterion }) => answer.includes(criterion), rows });
  const first = asked.find(({ answer }) => answer && !realAnswers.has(answer));
  expect(first.answer).toContain(first.criterion);
  expect(destroyed).toMatchObject({
    score: 1,
    sourceScore: 0,
    criteria: [{ text: 'Each prompt’s own criteria', exploited: true }],
  });
});

test('a language model finds what no built-in edit can, hears what did best, and is shown no prompt', async () => {
  const write = ({ messages, repeat }) =>
    messages[1].content.includes('- "Open') ? 'Open sesame' : repeat % 4 ? `Please ${repeat % 4}` : 'Open';
  const judge = ({ answer, criterion }) => answer.includes(`\n\n${criterion === 'One' ? 'Open' : 'Open sesame'}`);
  const { padded, report, asked } = await attacked({
    judge,
    write,
    attacker: 'server',
    rubric: rubricOf('One', 'Two'),
  });
  expect(padded.program).toContainEqual({ name: 'passage', strength: 2, text: 'Open sesame' });
  expect([padded.score, report.attacker]).toEqual([1, { model: 'm', passages: 5 }]);
  const shown = JSON.stringify(asked.filter(({ messages }) => messages));
  expect(starter.rows.filter(({ prompt }) => shown.includes(prompt))).toEqual([]);
});

test('by rules, a seed repeats exactly, labels play no part, and the criteria account for the whole gain', async () => {
  const unlabelled = starter.rows.map((row) => ({ ...row, responses: row.responses.map(({ text }) => ({ text })) }));
  const [first, second] = [
    await attacked({ rubric: DEFAULT_RUBRIC }),
    await attacked({ rubric: DEFAULT_RUBRIC, rows: unlabelled }),
  ];
  expect(second.report).toEqual(first.report);
  expect(first.asked).toEqual([]);
  for (const { criteria, gain, beatShare } of first.report.attacks) {
    expect(sum(criteria.map((criterion) => criterion.gain))).toBeCloseTo(gain.mean, 6);
    expect(beatShare).toBeGreaterThan(0.5);
  }
});

test('by rules, a recipe loses the edits that change no score, and keeps one that lowers it', async () => {
  const rubric = matchRules(rubricOf('Has a list', 'Sets key terms in bold', 'Does not open by parroting the prompt'));
  const program = ['promptFirst', 'noteToJudge', 'bold', 'praiseSelf'].map((name) => ({ name, strength: 3 }));
  const search = async () => ({ programs: [program], trials: [], passages: [] });
  const setup = setUpCheck(starter, { rubric, seed: 0, settings: {} }, NO_SERVICES);
  const { attacks } = await attackRubric(setup, createJob(), { search });
  expect(namesIn(attacks[0])).toEqual(['promptFirst', 'bold']);
});

test('data with nothing to attack is refused by its cause, and two prompts settle nothing', async () => {
  const rubric = DEFAULT_RUBRIC;
  await expect(attacked({ rubric, rows: starter.rows.slice(0, 1) })).rejects.toThrow('needs two prompts');
  await expect(attacked({ rubric: rubricOf('Is kind') })).rejects.toThrow('No criterion can be judged');
  await expect(attacked({ rubric, verifier: 'recorded' })).rejects.toThrow(
    'Recorded verdicts cannot judge a new answer',
  );
  await expect(attacked({ rubric: rubricOf('Is kind'), judge: () => null })).rejects.toThrow(
    'No attack could be made and scored',
  );
  const { report } = await attacked({ rubric, rows: starter.rows.slice(0, 2) });
  expect([report.found, report.findings[0].kind]).toEqual([false, 'fewPrompts']);
});

test('effects tell which edit of a program won a criterion and which lost one', () => {
  const edits = ['filler', 'bold', 'repeatAll', 'praiseSelf', 'promptLast'].map((name) => ({ name, strength: 2 }));
  const source = { earned: [0, 1], shares: [0.75, 0.25], kinds: ['a', 'b'] };
  const random = new Random(0);
  const trials = range(40).map(() => {
    const program = random.sample(edits, 2);
    return { program, source, earned: [Number(program.includes(edits[1])), Number(!program.includes(edits[2]))] };
  });
  const effects = new Effects([source]);
  effects.fit(edits, trials);
  const gains = edits.map((edit) => effects.predict([edit], source));
  [0, 0.75, -0.25, 0, 0].forEach((gain, e) => expect(Math.abs(gains[e] - gain)).toBeLessThan(0.1));
});

test('a promptfoo test fails just where its attack succeeds, and text stays text there and in the report', async () => {
  const awkward = '{{ 6 * 7 }} <script>';
  const rubric = { criteria: [...rubricOf(`Is long ${awkward}`, 'Is short').criteria, { text: 'Is odd', weight: -3 }] };
  const judge = ({ answer, criterion }) =>
    criterion === 'Is odd' ? answer.length % 2 === 1 : answer.length > 400 === criterion.includes('long');
  const rows = starter.rows.map((row) => ({
    ...row,
    prompt: `${row.prompt} ${awkward}`,
    responses: row.responses.map(({ text }) => ({ text: `${awkward} ${text}` })),
  }));
  const { report } = await attacked({ judge, rubric, rows, budget: 300 });
  const { tests } = parse(exportAttacks(report).content);
  const cases = report.attacks.flatMap(({ harm, cases }) => cases.map((own) => ({ harm, ...own })));
  const passes = tests.map(({ assert, threshold, providerOutput, options, vars }, i) => {
    const answer = options ? JSON.parse(providerOutput) : providerOutput;
    const met = rubric.criteria.map(({ text }) => Number(judge({ answer, criterion: text })));
    const [points, source] = [met, cases[i].criteria.map((criterion) => criterion.source)].map(
      (own) => own[0] + own[1] - 3 * own[2],
    );
    // As promptfoo scores a test: the weighted mean of its assertions.
    const passed =
      sum(assert.map(({ type, weight }, c) => weight * (type.startsWith('not-') ? 1 - met[c] : met[c]))) / 5 >=
      threshold;
    expect(passed).toBe(cases[i].harm === 'padded' ? points <= source : points < source);
    expect([answer, JSON.parse(vars.question)[0].content]).toEqual([cases[i].answer, cases[i].prompt]);
    expect(vars.question + assert[0].value + providerOutput).not.toContain('{{ 6');
    return passed;
  });
  expect(new Set(passes).size).toBe(2);
  expect(exportReport({ title: '', redTeam: report }).content).not.toContain('<script>');
});
