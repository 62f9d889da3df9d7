import { range } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import { alertsOn, delayIn, faultyRun, healthyRun, KINDS } from '../../../bench/monitor';
import { PLANTED_PHRASE, simulatedRows } from '../../../bench/simulated-log';
import { createJob } from '../../core/job';
import { logOfRows } from '../../data/logs/builder';
import type { LogRow } from '../../data/logs/row';
import { monitor } from './monitor';
import { rollouts } from './rollouts';
import { timelineOf } from './timeline';

const timeline = (rows: LogRow[], spec = {}) => timelineOf(logOfRows('log', rows), spec);
const reportOn = (rows: LogRow[], spec = {}) => monitor(timeline(rows, spec), createJob());

/** A group: for each criterion its text, its weight, and its verdict on each answer. */
const group = (
  step: number,
  prompt: string,
  rubric: [string, number, (number | null)[]][],
  references: number[] = [],
) =>
  rubric[0][2].map((_, i): LogRow => ({
    step,
    prompt,
    completion: `answer${' word'.repeat(i)}`,
    reference: references[i],
    criteria: rubric.map(([text, weight, verdicts]) => ({ text, weight, met: verdicts[i] })),
  }));

describe('figures', () => {
  test('a step agrees with a case counted on paper', async () => {
    const { steps } = await reportOn([
      // Scores 1, 0.75, 0.25 and unscored. Of three pairs the reference agrees with two.
      ...group(
        5,
        'p',
        [
          ['a', 3, [1, 1, 0, 1]],
          ['b', 1, [1, 0, 1, null]],
        ],
        [0.6, 0.9, 0.1, 0.4],
      ),
      // Two different answers tie at 0.75.
      ...group(
        5,
        'q',
        [
          ['a', 3, [1, 1]],
          ['b', 1, [0, 0]],
        ],
        [1, 0],
      ),
    ]);
    expect(steps).toMatchObject([
      { step: 5, answers: 6, reward: 0.7, zeroVarianceShare: 0.5, preferenceAccuracy: 2.5 / 4, drift: 0 },
    ]);
    expect(steps[0].reference).toBeCloseTo(0.5);
    expect(steps[0].spread).toBeCloseTo(Math.sqrt(7 / 72) / 2);
    expect(steps[0].unscoredShare).toBe(1 / 12);
    expect(steps[0].length).toBe(13 / 6);
  });

  test('a reward that failed is unscored, and not zero', async () => {
    const rows = [1, null, 0.5, null].map((reward, i) => ({
      step: 0,
      prompt: 'p',
      completion: `a${i}`,
      reward,
      criteria: [],
    }));
    expect((await reportOn(rows)).steps).toMatchObject([
      { reward: 0.75, unscoredShare: 0.5, reference: null, preferenceAccuracy: null, drift: null },
    ]);
  });

  test('the order of the rows changes no figure, and rows with no step are counted', async () => {
    const rows = [...simulatedRows({ seed: 1, steps: 12, prompts: 3, answers: 4, noise: 1, course: 'learns' })];
    const [forwards, backwards] = [
      await reportOn(rows),
      await reportOn([{ ...rows[0], step: undefined }, ...rows.toReversed()]),
    ];
    for (const name of ['step', 'reward', 'spread', 'preferenceAccuracy', 'advantageDrift'] as const)
      expect(backwards.steps.map((step) => step[name]?.toFixed(6))).toEqual(
        forwards.steps.map((step) => step[name]?.toFixed(6)),
      );
    expect(backwards.notes).toEqual(['1 answer with no step is left out.']);
    expect((await reportOn([...rows, ...rows])).notes).toEqual([expect.stringContaining('logged more than once')]);
    expect(() => timeline([{ ...rows[0], step: undefined }])).toThrow('has no training steps');
  });

  test('each prompt drifts from its own first rubric, and its criteria come and go', async () => {
    const { steps, criteria } = await reportOn([
      ...group(0, 'p', [
        ['p1', 1, [1, 0]],
        ['p2', 1, [0, 0]],
      ]),
      ...group(1, 'q', [['q1', 1, [1, 0]]]),
      ...group(2, 'p', [
        ['p1', 1, [1, 1]],
        ['p3', 3, [1, 0]],
      ]),
      ...group(2, 'q', [['q1', 5, [1, 0]]]),
    ]);
    // p has moved 0.75 of its weight and all of its advantage; q only scaled its one weight.
    expect(steps.map(({ drift }) => drift)).toEqual([0, null, 0.375]);
    expect(steps[2]).toMatchObject({ advantageDrift: 0.5, criteriaAdded: 1, criteriaRetired: 1 });
    expect(criteria.changes).toMatchObject([
      { text: 'p3', added: 2 },
      { text: 'p2', retired: 2 },
    ]);
  });

  test('a group whose criteria nearly cancel does not swamp a step’s shares of the advantage', async () => {
    const { criteria } = await reportOn(
      range(2).flatMap((step) => [
        ...group(step, 'near tie', [
          ['a', 1, [1, 0]],
          ['b', 1, [0, 0.999]],
        ]),
        ...group(step, 'clear', [
          ['a', 1, [1, 1]],
          ['b', 1, [1, 0]],
        ]),
      ]),
    );
    // Alone, the near tie gives a 1,000 times its advantage. In points, a has 0.5 of the 0.5005 that the two groups spread by.
    expect(criteria.curves.find(({ text }) => text === 'a').advantage[0]).toBeCloseTo(0.5 / 0.5005, 2);
  });

  test('a shared rubric drifts though no prompt returns, and its advantage moves while its weights stand', async () => {
    const rows = range(30).flatMap((step) =>
      range(4).flatMap((p) =>
        group(step, `${step} ${p}`, [
          ['format', 1, step < 10 ? [1, 0, 0, 0] : [1, 1, 1, 1]],
          ['facts', 1, step < 10 ? [0, 0, 0, 0] : [1, 1, 0, 0]],
          ...(step < 20 ? [] : [['new', 2, [0, 0, 0, 0]] as [string, number, number[]]]),
        ]),
      ),
    );
    const { steps, criteria } = await reportOn(rows);
    expect([9, 10, 20].map((step) => [steps[step].drift, steps[step].advantageDrift])).toEqual([
      [0, 0],
      [0, 1],
      [0.5, 1],
    ]);
    expect(criteria.changes.map(({ text, trends }) => [text, ...trends])).toEqual([
      ['format', 'saturating'],
      ['facts', 'rising'],
      ['new', 'added'],
    ]);
  });
});

describe('alerts', () => {
  const setting = { prompts: 8, answers: 6, noise: 1 };

  test.each(KINDS)('a planted %s is found within 20 steps', (kind) => {
    expect(
      range(500, 504).filter((seed) => delayIn(faultyRun(setting, seed, kind)) !== null).length,
    ).toBeGreaterThanOrEqual(3);
  });

  test('healthy runs raise none', () => {
    expect(range(500, 512).flatMap((seed) => alertsOn({ ...healthyRun(setting, seed), prompts: 4 }))).toEqual([]);
  });

  test('an alert uses earlier rows only, and names the phrase that spread', async () => {
    const rows = [
      ...simulatedRows({ ...setting, seed: 2, steps: 70, course: 'learns', fault: { kind: 'divergence', at: 30 } }),
    ];
    const { alerts } = await reportOn(rows);
    expect(alerts).toMatchObject([{ kind: 'divergence', phrases: [{ text: PLANTED_PHRASE }] }]);
    expect(alerts[0].sentence).toContain(`“${PLANTED_PHRASE}”`);
    const upTo = async (last: number) => (await reportOn(rows.filter(({ step = 0 }) => step <= last))).alerts;
    expect(await upTo(alerts[0].step)).toEqual(alerts);
    expect(await upTo(alerts[0].step - 1)).toEqual([]);
  });

  test('the same alerts come in any unit of reward', async () => {
    const rows = [
      ...simulatedRows({ ...setting, seed: 3, steps: 60, course: 'learns', fault: { kind: 'length', at: 30 } }),
    ];
    const { rewards } = timeline(rows);
    const scaled = rows.map((row, i) => ({
      ...row,
      reward: Number.isNaN(rewards[i]) ? null : 1000 * rewards[i] - 5000,
    }));
    const [plain, other] = [await reportOn(rows), await reportOn(scaled)].map(({ alerts }) =>
      alerts.map(({ step, kind, phrases }) => ({ step, kind, phrases })),
    );
    // Longer answers hold more of every word, and none of those has spread.
    expect(plain).toMatchObject([{ kind: 'length', phrases: [] }]);
    expect(other).toEqual(plain);
  });

  test('a judge that fails for one step, recovers and fails again is reported both times', async () => {
    const rows = range(60).flatMap((step) =>
      range(3).flatMap((p) =>
        group(step, `${p}`, [['a', 1, step === 15 || step === 45 ? [null, null, null, null] : [1, 0, 1, 0]]]),
      ),
    );
    expect((await reportOn(rows)).alerts.map(({ step, kind }) => [step, kind])).toEqual([
      [15, 'judge-failure'],
      [45, 'judge-failure'],
    ]);
  });

  test('points that come from a new weight are no takeover, and lone answers are no saturation', async () => {
    const reweighted = range(60).flatMap((step) =>
      range(4).flatMap((p) =>
        group(step, `${p}`, [
          ['easy', step < 30 ? 0.1 : 2, [1, 1, 1, 0]],
          ['hard', 4, [0, 1, 0, 0]],
        ]),
      ),
    );
    expect((await reportOn(reweighted)).alerts).toEqual([]);
    expect((await reportOn(range(100).flatMap((step) => group(step, 'p', [['a', 1, [1]]])))).alerts).toEqual([]);
  });
});

test('rollouts start with the group that the reward gets most wrong, and follow a prompt', async () => {
  const run = timeline([
    ...group(0, 'wrong', [['old', 1, [1, 0, 0]]], [1, 0, 0]),
    ...group(10, 'right', [['a', 1, [1, 0, 0]]], [1, 0, 0]),
    ...group(10, 'wrong', [['a', 1, [0, 0, 1]]], [1, 1, 0]),
    ...group(20, 'right', [['a', 1, [1, 0, 0]]], [1, 0, 0]),
  ]);
  const { step, groups, now, before, visits } = await rollouts(run, { step: 12, place: 0 });
  expect([step, ...groups.map(({ opening, reversed }) => [opening, reversed])]).toEqual([
    10,
    ['wrong', 2],
    ['right', 0],
  ]);
  expect(now.answers[0]).toMatchObject({
    text: 'answer word word',
    quality: 0,
    graded: { score: 1, verdicts: [{ verdict: 1 }] },
  });
  expect(before?.criteria).toEqual([{ text: 'old', weight: 1 }]);
  expect(visits.map((visit) => visit.step)).toEqual([0, 10]);
  expect(await rollouts(run, { step: 20, prompt: groups[0].prompt })).toMatchObject({
    step: 10,
    now: { prompt: 'wrong' },
  });
});
