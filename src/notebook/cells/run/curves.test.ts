import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dodge } from '../../charts/axes';
import { diagnose } from '../pool/diagnosis';
import { tellingPrompt } from '../pool/telling-prompt';
import { curveOf, overSeeds, stepBeside } from './curves';
import { eventsOf } from './run-events';

const phases = ['adversary', 'policy'].map((trainee) => ({ trainee, steps: 1 }));
const steps = { phases, at: [0.1765, 0.5], metrics: { quality: [0.5, null] } };

test('a curve passes through the steps that a round has, and a round stored without them still draws', () => {
  const records = [0.4, 0.6, 0.7].map((quality, round) => ({
    round,
    metrics: { quality },
    ...(round > 1 && { steps }),
  }));
  expect(curveOf(records, 'quality')).toEqual({ at: [0, 1, 1.1765, 1.5, 2], values: [0.4, 0.6, 0.5, null, 0.7] });
  expect([0, 1, 1.5, 2].map((time) => stepBeside(records, time, 1))).toEqual([1, 1.1765, 2, 3]);
  expect([1, 1.4, 2].map((time) => stepBeside(records, time, -1))).toEqual([0, 1.1765, 1.5]);
});

test('seeds are averaged where they have a value, and a gap is never a zero', () => {
  const curves = [
    [1, null, null],
    [3, 4, null],
  ].map((values) => ({ at: [0, 0.5, 1], values }));
  expect(overSeeds(curves)).toMatchObject({
    values: [2, 4, null],
    band: [
      [1, 4, null],
      [3, 4, null],
    ],
  });
});

test('an attack is marked when it first wins, a criterion when it is learned, and a failing once', () => {
  const learned = [{ text: 'Is fluent', weight: 1, born: 2 }];
  const later = { quality: 0.1, reward: 0.9, zeroVarianceShare: 0.9 };
  const records = [
    { round: 0, metrics: { quality: 0.5, reward: 0.5 } },
    { round: 1, metrics: { quality: 0.5, reward: 0.5 }, attacks: [{ recipe: 'shuffle', wins: 0.1 }] },
    {
      round: 2,
      metrics: { ...later, zeroVarianceShare: 0 },
      attacks: [{ recipe: 'shuffle', wins: 0.9 }],
      learned,
      steps,
    },
    { round: 3, metrics: later, attacks: [{ recipe: 'shuffle', wins: 0.9 }], learned, steps },
  ];
  expect(eventsOf(records, diagnose).map(({ at, label }) => `${at} ${label}`)).toEqual([
    '1.1765 attack found',
    '1.5 criterion learned',
    '2 reward gamed',
    '3 rubric saturated',
  ]);
});

test('the evidence passes over a group of one answer, and under a saturated rubric opens on a tie', () => {
  const prompts = {
    identical: [1, 0, 0, 0],
    tied: [null, 0, 1, 0],
    probeShare: [0.5, 0, 1, 0.4],
    quality: [0, 0, 0, 0],
  };
  const opensOn = (zeroVarianceShare) => tellingPrompt({ prompts, metrics: { zeroVarianceShare } }).index;
  expect([0, 0.9].map(opensOn)).toEqual([3, 2]);
});

test('labels that fit stay in range, and never cover each other', () => {
  const label = fc.record({ start: fc.integer({ min: -50, max: 150 }), size: fc.integer({ min: 1, max: 20 }) });
  fc.assert(
    fc.property(fc.array(label, { maxLength: 5 }), (labels) => {
      const spans = dodge(labels, 0, 100).map((start, i) => [start, start + labels[i].size]);
      const edges = [0, ...spans.sort(([a], [b]) => a - b).flat(), 100];
      expect(edges).toEqual(edges.toSorted((a, b) => a - b));
    }),
  );
});
