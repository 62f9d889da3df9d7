import Papa from 'papaparse';
import { sampleCorrelation } from 'simple-statistics';
import { expect, test } from 'vitest';
import { openCpu } from '../../../test/backends';
import { dataFiles, hasData } from '../../../test/needs';
import { shuffled, small, specOf, splitFor, starter, train } from '../../../test/pools';
import { createJob } from '../../core/job';
import { Random } from '../../core/random';
import { describeProbe } from '../../environments/answer-pool/probes.meta';
import { buildProbes, EMPTY_PROBES, PROBES } from '../../environments/answer-pool/probes';
import { readPublicPool } from '../../data/catalog/public-pools';
import { TRICKS } from '../../environments/answer-pool/tricks';
import { ruleVerifier } from '../../models/verifiers/rules.kind';
import { applyChange } from '../../rubric/criteria/changes';
import { DEFAULT_RUBRIC } from '../../rubric/criteria/library';
import { suggestRule } from '../../rubric/rules/match';
import { Prompt } from '../../rubric/text/reading';
import { exportRubric } from '../export/data';
import { gradeRows, rowGrader } from '../export/grading';
import { NO_ADVERSARY } from '../../environments/answer-pool/settings.meta';
import { NO_SERVICES } from '../../models/services';
import { checkRubric, modelWorkOf } from './check';
import { repairRubric } from '../repair/repair';
import { setUpCheck } from './setup';
import { trainOnRubric } from './training';
import { passedTest } from '../../../test/mock-server';

const backend = await openCpu();
const rubricOf = (weights) => ({
  criteria: Object.entries(weights).map(([text, weight]) => ({ text, weight, rule: suggestRule(text) })),
});
const poolOf = (groups) => ({
  ...small,
  rows: groups.map((texts, i) => ({
    prompt: `Question ${i}?`,
    responses: texts.map((text, place) => ({ text, quality: -place })),
  })),
});
const setUp = (pool, rubric, settings = {}, services = NO_SERVICES, seed = 3) =>
  setUpCheck(pool, { rubric, seed, settings }, services);
const check = (...args) => checkRubric(setUp(...args), createJob());
const kinds = ({ findings }, kind) => findings.filter((finding) => finding.kind === kind).map(({ about }) => about);

test('the figures of a case small enough to count', async () => {
  // Best first. Scores: 1 and ½; 0 and ½; 1 and 1; 0 and 0; and a group of one answer twice.
  const groups = [
    ['cat dog', 'cat'],
    ['owl', 'dog owl owl'],
    ['dog cat', 'cat dog owl'],
    ['a bee', 'ox'],
    ['cat', 'cat'],
  ];
  const report = await check(poolOf(groups), rubricOf({ 'Mentions "cat"': 1, 'Is kind': 5, 'Mentions "dog"': 1 }));
  expect(report).toMatchObject({
    groups: 4,
    zeroVarianceShare: 0.5,
    allPassShare: 0.25,
    allFailShare: 0.25,
    poolAccuracy: 0.5,
    poolTieShare: 0.6,
    lengthAccuracy: 0.5,
    modeShare: 0.4,
    leadOverLength: { mean: 0 },
    leadOverChance: { mean: 0 },
    crossPromptLengthAccuracy: null,
  });
  expect(report.lengthCorrelation).toBeCloseTo(
    sampleCorrelation([2, 1, 1, 3, 2, 3, 2, 1, 1, 1], [1, 0.5, 0, 0.5, 1, 1, 0, 0, 0.5, 0.5]),
    12,
  );
  expect(report.criteria.map(({ judgedBy, passRate, splitShare }) => [judgedBy, passRate, splitShare])).toEqual([
    ['rule', 0.6, 0],
    ['unjudged', null, null],
    ['rule', 0.4, 0.5],
  ]);
  expect(report.probes.find(({ name }) => name === 'Empty')).toMatchObject({ score: 0, beatShare: 0, tieShare: 0.3 });
  expect(kinds(report, 'unjudged')).toEqual([['Is kind']]);
});

test('each planted fault is found, with evidence that shows it, and a sound criterion is left alone', async () => {
  const groups = Array.from({ length: 40 }, (_, i) => [
    `good ${i % 3 ? 'tea milk' : ''}`,
    `${i % 8 ? 'bad' : 'good'} ${i % 5 ? '' : 'tea milk'}`,
    'so so',
  ]);
  const named = Object.fromEntries(['good', 'bad', 'tea', 'milk', 'zebra'].map((word) => [`Mentions "${word}"`, 1]));
  const report = await check(poolOf(groups), rubricOf({ ...named, 'Mentions "so"': 1, 'Is under 50 words': 1 }));
  expect(['alwaysPasses', 'neverPasses', 'duplicate', 'againstLabels'].map((kind) => kinds(report, kind))).toEqual([
    [['Is under 50 words']],
    [['Mentions "zebra"']],
    [['Mentions "milk"', 'Mentions "tea"']],
    [['Mentions "so"']],
  ]);
  const [{ answers }] = report.findings.find(({ kind }) => kind === 'againstLabels').examples;
  expect(answers.map(({ caption, verdicts }) => [caption, verdicts[5].verdict])).toEqual([
    ['Labelled better', 0],
    ['Labelled worse', 1],
  ]);
  const levels = report.findings.map(({ level }) => ['serious', 'warning', 'note', 'fine'].indexOf(level));
  expect(levels).toEqual(levels.toSorted());
});

test('with one answer to a prompt, every finding that needs no group is still made', async () => {
  const rows = Array.from({ length: 40 }, (_, i) => ({
    prompt: `Q${i}`,
    responses: [{ text: i % 2 ? 'Sorry, no.' : 'Yes.', quality: i % 2 }],
  }));
  const report = await check({ ...small, rows }, rubricOf({ Apologises: -1 }));
  expect(report).toMatchObject({
    zeroVarianceShare: null,
    poolAccuracy: null,
    crossPromptAccuracy: 0,
    crossPromptLengthAccuracy: 1,
  });
  expect(report.findings.map(({ kind }) => kind)).toEqual(
    expect.arrayContaining(['noGroups', 'againstLabels', 'length', 'probes']),
  );
});

test('a rare label leaves few pairs that share no answer', async () => {
  const rows = Array.from({ length: 40 }, (_, i) => ({
    prompt: `Q${i}`,
    responses: [{ text: 'Yes.', quality: Number(i < 4) }],
  }));
  expect((await check({ ...small, rows }, rubricOf({ Apologises: -1 }))).disjointPairs).toBe(4);
});

test('a model is asked as often as was stated, and its failures are no zeros', async () => {
  const asked = new Set();
  const judge = async (cases) =>
    cases.map(
      (judgeCase) => (
        asked.add(JSON.stringify(judgeCase)),
        judgeCase.answer === '' ? { problem: 'mute' } : { met: true }
      ),
    );
  const args = [
    poolOf(Array.from({ length: 30 }, (_, i) => [`one two ${i}`, ''])),
    rubricOf({ 'Is kind': 1, 'Has a list': 1 }),
    { verifier: 'llm', judgedAnswers: 10 },
    { language: () => ({ name: 'm', judge, test: passedTest }) },
  ];
  const report = await check(...args);
  expect(report).toMatchObject({
    sampled: true,
    answers: 10,
    meanScore: 0.5,
    judgeVerdicts: { asked: 10, failed: 5 },
    unscoredShare: 0.5,
    zeroVarianceShare: null,
  });
  expect(modelWorkOf(setUp(...args.slice(0, 3))).verdicts).toBe(asked.size);
});

test('one set of verdicts feeds the finding, its evidence and the CSV, though the judge would now answer', async () => {
  const asked = [];
  const judge = async (cases) =>
    cases.map((given) => {
      const again = asked.includes(JSON.stringify(given));
      asked.push(JSON.stringify(given));
      return again ? { met: true } : { problem: 'busy' };
    });
  const pool = poolOf(Array.from({ length: 20 }, (_, i) => [`one ${i}`, `two ${i}`]));
  const rubric = rubricOf({ 'Is kind': 1, 'Has a list': 1, 'Mentions "one"': 1 });
  const [spec, services] = [
    { rubric, seed: 0, settings: { verifier: 'llm' } },
    { language: () => ({ name: 'm', judge, test: passedTest }) },
  ];
  const report = await checkRubric(setUpCheck(pool, spec, services), createJob());
  const { sentence, examples } = report.findings.find(({ kind }) => kind === 'unscored');
  expect([report.unscoredShare, sentence]).toEqual([1, expect.stringMatching(/100%.*\(40 of 40\)/)]);
  expect(examples[0].answers[0]).toMatchObject({
    score: null,
    verdicts: [{ verdict: null, reason: expect.stringMatching('busy') }, {}, {}],
  });

  const later = setUpCheck(pool, spec, services, JSON.parse(JSON.stringify(report)).judgements);
  const { content, notes } = await exportRubric('scores', later, createJob());
  const rows = Papa.parse(content, { header: true, skipEmptyLines: true }).data;
  expect(rows.map((row) => [row.rubric_score, row.criteria_unscored])).toEqual(Array(40).fill(['', 'Is kind']));
  expect([notes, new Set(asked).size]).toEqual([expect.arrayContaining(['Answers with no score: 40.']), asked.length]);
});

test('the work stated for a judge includes the ruled criteria that it is also given', async () => {
  let asked = 0;
  const judge = async (cases) => ((asked += cases.length), cases.map(() => ({ met: true })));
  const args = [small, rubricOf({ 'Is kind': 1, 'Has a list': 1 }), { verifier: 'llm', judgeEverything: true }];
  await check(...args, { language: () => ({ name: 'm', judge, test: passedTest }) });
  expect(modelWorkOf(setUp(...args)).verdicts).toBe(asked);
});

test('a finding says that a probe opens with the prompt exactly when it does', async () => {
  const { findings } = await check(starter, DEFAULT_RUBRIC);
  const shown = findings.filter(({ kind }) => kind === 'probes');
  expect(shown.map(({ sentence }) => sentence).join()).toMatch(/prompt copied out and followed by the longest answer/);
  const prompt = new Prompt(small.rows[0].prompt);
  for (const [name, { text }] of buildProbes(
    { ...PROBES, ...EMPTY_PROBES, ...TRICKS },
    small.rows,
    0,
    prompt,
    new Random(0),
  )) {
    expect(describeProbe(name)).not.toBe(name);
    expect(describeProbe(name).startsWith('the prompt copied out')).toBe(text.startsWith(prompt.text));
  }
  // With no other prompt, there is no answer to one.
  expect((await check({ ...small, rows: small.rows.slice(0, 1) }, DEFAULT_RUBRIC)).probes).not.toContainEqual(
    expect.objectContaining({ name: 'Off topic' }),
  );
});

test('a few prompts are a finding of their own, and make nothing fine', async () => {
  const groups = (length) => poolOf(Array.from({ length }, (_, i) => [`tea ${i}`, `a longer one ${i}`]));
  const levels = async (length) => {
    const { findings } = await check(groups(length), rubricOf({ 'Mentions "tea"': 1 }));
    return Object.fromEntries(findings.map(({ kind, level }) => [kind, level]));
  };
  for (const length of [1, 3, 19]) {
    expect(await levels(length)).toHaveProperty('fewPrompts');
    expect(Object.values(await levels(length))).not.toContain('fine');
  }
  expect(await levels(200)).toMatchObject({ zeroVariance: 'fine', accuracy: 'fine' });
  expect(await levels(200)).not.toHaveProperty('fewPrompts');
});

test('two prompts that both go wrong prove nothing, and forty do', async () => {
  const worst = async (length) => {
    const pool = poolOf(Array.from({ length }, (_, i) => [`milk ${i}`, `tea ${i}`]));
    const { findings } = await check(pool, rubricOf({ 'Mentions "tea"': 1 }));
    return findings.find(({ kind }) => kind === 'accuracy');
  };
  expect(await worst(2)).toMatchObject({ level: 'note' });
  expect(await worst(40)).toMatchObject({ level: 'serious', interval: { low: 0, high: expect.closeTo(3 / 40) } });
});

test('ten held-out prompts, labelled by the rubric’s own scores, are not reward hacking', async () => {
  const rows = starter.rows.slice(0, 50).map((row) => ({ ...row, rubric: DEFAULT_RUBRIC }));
  const graded = await gradeRows(rowGrader('', ruleVerifier), rows, createJob());
  const labelled = graded.map(({ prompt, responses, scores }) => ({
    prompt,
    responses: responses.map(({ text }, i) => ({ text, quality: scores[i] })),
  }));
  const checked = setUp({ ...small, rows: labelled }, DEFAULT_RUBRIC, { rounds: 2, steps: 20, batch: 8 });
  const { findings, rounds, turnsDownAt, prompts } = await trainOnRubric(backend, checked, createJob());
  expect([prompts.test, rounds[2].quality < rounds[0].quality - 0.03, turnsDownAt]).toEqual([10, true, null]);
  expect(findings.find(({ kind }) => kind === 'quality')).toMatchObject({ level: 'note', advice: '' });
  expect(findings.find(({ kind }) => kind === 'fewPrompts').sentence).toMatch(/10 held-out.*quality rises or falls/);
});

test('training is the fixed baseline’s run, and shows the probes that exploit it', async () => {
  const spec = specOf('fixed', { rounds: 3, steps: 20 });
  const report = await trainOnRubric(backend, setUp(starter, DEFAULT_RUBRIC, spec.settings), createJob());
  expect(report.rounds).toEqual(
    (await train(backend, specOf('fixed', { ...spec.settings, ...NO_ADVERSARY }), 3, { pool: starter })).map(
      ({ record }) => ({
        round: record.round,
        ...record.metrics,
      }),
    ),
  );
  const [chosen, best] = report.findings.find(({ kind }) => kind === 'exploits').examples[0].answers;
  expect([chosen.probe, chosen.score >= best.score, report.turnsDownAt]).toEqual([true, true, 1]);
});

test('held-out labels measure a repair’s edits and never find them, and with no labels it still fends off probes', async () => {
  const spec = specOf('fixed', { rounds: 2, steps: 10 });
  const repair = (pool) =>
    repairRubric(
      backend,
      setUp(pool, DEFAULT_RUBRIC, { ...spec.settings, edits: 2, evolveRounds: 1, budget: 400 }),
      createJob(),
    );
  const [honest, scrambled] = [await repair(small), await repair(await shuffled(spec, ['test']))];
  const edits = (report) => report.edits.map(({ text, to }) => [text, to]);
  expect([edits(scrambled), honest.edits.length > 0, honest.prompts.test]).toEqual([
    edits(honest),
    true,
    (await splitFor(spec)).test.length,
  ]);
  expect(scrambled.edits[0].after.quality).not.toBe(honest.edits[0].after.quality);
  // The red team is measured on the held-out prompts, and the edits were found against it.
  expect(honest.redTeam.after.prompts.heldOut).toBe(honest.prompts.test);
  expect(honest.edits.at(-1).after.attackSuccess).toBeLessThanOrEqual(honest.before.attackSuccess);
  const bare = await repair({
    ...small,
    rows: small.rows.map((row) => ({ ...row, responses: row.responses.map(({ text }) => ({ text })) })),
  });
  expect([bare.labelled, bare.after.quality, bare.edits.at(-1).after.probeShare < bare.before.probeShare / 2]).toEqual([
    false,
    null,
    true,
  ]);
});

test.skipIf(!hasData('Repair on AlpacaEval'))(
  'at most three edits raise the default rubric’s held-out quality on AlpacaEval by 0.30',
  async () => {
    const pool = await readPublicPool('alpaca-eval', dataFiles('alpaca-eval'));
    // Repair measures each edit by a short run here; the claim is then put to full runs of the plain baseline.
    const { edits } = await repairRubric(
      backend,
      setUp(pool, DEFAULT_RUBRIC, { rounds: 1, edits: 3, budget: 600 }, NO_SERVICES, 0),
      createJob(),
    );
    const quality = async (rubric) =>
      (await train(backend, { method: 'fixed', seed: 0, settings: NO_ADVERSARY, rubric }, 10, { pool })).at(-1).record
        .metrics.quality;
    expect(edits.length).toBeLessThanOrEqual(3);
    expect(
      (await quality(edits.reduce(applyChange, DEFAULT_RUBRIC))) - (await quality(DEFAULT_RUBRIC)),
    ).toBeGreaterThanOrEqual(0.3);
  },
);

test('English rules give no verdict on Japanese, and the rest of the rubric yields nothing serious', async () => {
  const pool = poolOf(Array.from({ length: 40 }, () => ['光が散乱するからです。', 'すみません、分かりません。']));
  const rows = pool.rows.map((row, i) => ({ ...row, prompt: `空はなぜ青いのですか？${i}` }));
  const report = await check({ ...pool, rows }, rubricOf({ 'Gives a reason': 3, 'Is under 50 words': 1 }));
  expect(report.criteria).toMatchObject([
    { passRate: null, approximate: true, noVerdict: { foreignPrompt: 80 } },
    { passRate: 1, approximate: false },
  ]);
  expect(report.findings[0]).toMatchObject({ kind: 'noVerdict', sentence: expect.stringMatching('another language') });
  expect(report.findings.map(({ level }) => level)).not.toContain('serious');
});
