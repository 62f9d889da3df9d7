import { expect, test } from 'vitest';
import { refundChats } from '../../../test/chats';
import { createJob } from '../../core/job';
import { readData } from '../../data/sources';
import { planOf } from '../../engine/plan';
import { scoreTrajectories } from '../../methods/adarubric/score-trajectories';
import { NO_SERVICES } from '../../models/services';
import { reportAgreement } from './agreement';
import { buildQueue, readQueue } from './queue';
import { judgedLog } from './steps';

const chats = refundChats.map((chat, i) => ({ ...chat, id: `try ${i}` }));
const read = (records) =>
  readData(
    { name: 'file', file: new File([records.map((one) => JSON.stringify(one)).join('\n')], 'a.jsonl') },
    createJob(),
  );

/** A careless try's first call fails, and the odd tries are the careless ones. */
const truth = (i, step) => (i % 2 === 1 && step === 0 ? 1 : 5);
const label = (i, step_id, more = {}) => ({
  ...{ trajectory_id: `try ${i}`, judge: 'human', step_id, dimension: 'correct calls', score: truth(i, step_id) },
  ...more,
});
const labels = chats.flatMap((_, i) => label(i, 0));
/** It is wrong on every second step. */
const evaluations = chats.map((_, i) => ({
  trajectory_id: `try ${i}`,
  judge: 'big-model',
  rubric_used: { dimensions: [{ name: 'Correct calls', weight: 3 }, { name: 'Tone' }] },
  step_evaluations: [0, 1].map((step_id) => ({
    step_id,
    dimension_scores: [
      { dimension_name: 'Correct calls', score: step_id === 0 ? truth(i, 0) : 3 },
      { dimension_name: 'Tone', score: 2, confidence: 0.5, rationale: 'Curt.' },
    ],
  })),
}));

test('recorded scores and the rules are compared with people’s labels, by dimension and by step', async () => {
  const log = judgedLog(await read([...labels, ...chats, ...evaluations, label(0, 1), label(2, 1)]));
  const { reference, judges, tags, criteria } = await reportAgreement(log, { settings: {} }, createJob());
  const figures = (rows) =>
    rows.filter(({ judge }) => judge === 'big-model').map(({ n, prompts, exact }) => [n, prompts, exact]);
  expect([reference, figures(judges), figures(criteria)]).toEqual(['human', [[8, 3, 0.75]], [[8, 3, 0.75]]]);
  expect([tags[0].tag, tags[1].tag, ...figures(tags)]).toEqual(['step 1', 'step 2', [6, 3, 1], [2, 2, 0]]);
  expect(judges[1]).toMatchObject({ judge: 'built-in rules', n: 6, withinCriterion: 1 });

  const { items } = await readQueue(buildQueue(log, { settings: {}, scope: {}, judge: 'big-model' }));
  expect(items).toHaveLength(2);
  expect(items[0]).toMatchObject({ answer: expect.stringContaining('Shall I refund'), choices: [1, 2, 3, 4, 5] });
  expect(items[0].prompt).toMatch(/came broken[^]*Step 1, get_order/);
});

test('scores that fit nothing, repeat or are off the scale are counted', async () => {
  const { notes, refused, rows } = await read([
    ...chats,
    ...[label(0, 0), label(0, 0, { score: '2' }), label(0, 40), label(9, 0), label(1, 0, { score: 0 })],
  ]);
  expect(notes.join(' ')).toMatch(/by “human”.*: 1\..*lacks, left out: 2\..*replaces: 1\./);
  expect([rows[0].recorded.scores[0].score, refused[0].reason]).toEqual([2, expect.stringContaining('from 1 to 5')]);
});

test('a judge or a dimension that is typed a little differently is the same one', async () => {
  const slips = [label(1, 0, { judge: 'HUMAN.' }), label(2, 0, { dimension: 'Ｃorrect\u00a0calls,', score: '５' })];
  const { notes } = await read([...chats, label(0, 0), ...slips, label(3, 0, { judge: 'human 2' })]);
  expect(notes).toContain('Step scores by “human”, “human 2” on “correct calls”, kept: 4.');
});

test('people’s labels can come in a spreadsheet beside the trajectories, and not alone', async () => {
  const sheet = new File(
    ['Trajectory ID;Judge;Step ID;Dimension;Score;Confidence\ntry 1;human;0;Tone;2;\ntry 1;human;1;Tone;9;\n'],
    'labels.csv',
  );
  const log = new File([chats.map((chat) => JSON.stringify(chat)).join('\n')], 'tries.jsonl');
  const open = (...files) => readData({ name: 'files', files }, createJob());
  const { rows, refused, notes } = await open(sheet, log, new File(['[]'], 'other.json'));
  expect(rows.map(({ recorded }) => recorded?.scores)).toEqual(
    chats.map((_, i) =>
      i === 1 ? [{ judge: 'human', stepId: 0, dimension: 'Tone', score: 2, confidence: 1 }] : undefined,
    ),
  );
  expect(refused).toEqual([{ row: 3, reason: expect.stringMatching(/labels.csv.*from 1 to 5/) }]);
  expect(notes).toContain('Files not read: other.json.');
  await expect(open(sheet)).rejects.toThrow('step scores and no trajectories');
});

test('AdaRubric aggregates a model’s recorded scores under their own weights, and leaves the rest unscored', async () => {
  const score = async (records) =>
    scoreTrajectories(await read(records), {
      plan: planOf({ method: 'adarubric', seed: 0, settings: { verifier: 'recorded', recency: 0 } }),
      services: NO_SERVICES,
      job: createJob(),
    });
  const { scored, rubrics } = await score([...chats, ...labels, ...evaluations.slice(0, 2)]);
  // ¾ of the mean of 5 and 3, or of 1 and 3, and ¼ of 2.
  expect(scored.map((one) => one.score)).toEqual([3.5, 2, null, null, null, null]);
  expect(rubrics[0]).toMatchObject({ title: 'Scores by “big-model”', origin: 'recorded' });
  await expect(score(chats)).rejects.toThrow('holds no recorded step scores');
});
