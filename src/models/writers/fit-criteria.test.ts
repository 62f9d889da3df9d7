import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { Random } from '../../core/random';
import { SIGNALS, TAILS } from '../signals/signals.meta';
import { refitCriteria } from './fit-criteria';

/** Attacks are like real answers, but for one of the `planted` signals, where they are at level 5 or 6. */
function contrasts(seed, planted) {
  const random = new Random(seed);
  const ordinary = () =>
    Uint8Array.from(SIGNALS, () => ((u) => TAILS.filter((tail) => u < tail).length)(random.next()));
  return range(1200).map((i) => {
    const attack = ordinary();
    if (planted.length > 0) attack[planted[i % planted.length]] = 5 + random.below(2);
    return { kind: '', attack, real: ordinary(), rank: random.below(101) };
  });
}
const thresholds = (criteria) => criteria.map(({ signal, level }) => [signal, level]).sort(([a], [b]) => a - b);

test('it finds the planted signals, each at the highest level that catches its attacks', () => {
  expect(thresholds(refitCriteria([], contrasts(1, [2, 17, 30]), 10, 10))).toEqual([
    [2, 5],
    [17, 5],
    [30, 5],
  ]);
});

test('criteria stay as they are while the attacks do, and give way when they change', () => {
  const first = refitCriteria([], contrasts(1, [2, 17]), 10, 10);
  expect(refitCriteria(first, contrasts(2, [2, 17]), 10, 10)).toEqual(first);
  expect(thresholds(refitCriteria(first, contrasts(3, [2, 9]), 10, 10))).toEqual([
    [2, 5],
    [9, 5],
  ]);
});

test('it keeps to the number of births and to the most criteria', () => {
  const data = contrasts(4, [1, 2, 3, 4, 5]);
  expect([refitCriteria([], data, 2, 10).length, refitCriteria([], data, 10, 3).length]).toEqual([2, 3]);
});
