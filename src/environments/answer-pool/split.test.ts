import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { createJob } from '../../core/job';
import { MOST_SHARED_ANSWERS, splitPool } from './split';

test.each([
  [100, true],
  [MOST_SHARED_ANSWERS + 1, false],
])('seeds on %i answers share their readings: %s', async (answers, shared) => {
  // Only the last two prompts are in the partition, so little is read.
  const rowOf = (prompt, size) => ({ prompt, responses: range(size).map((i) => ({ text: `Answer ${i}.` })) });
  const pool = { rows: [rowOf('A', answers), rowOf('C', 2), rowOf('E', 2)] };
  const settings = { probes: 'off', tricks: 'off', partition: 'reporting', policy: 'pool' };
  const answerOf = async (seed) => {
    const { train, test } = await splitPool(pool, { seed, settings }, createJob());
    return [...train, ...test].find(({ row }) => row === pool.rows[1]).real.answers[0];
  };
  expect((await answerOf(0)) === (await answerOf(1))).toBe(shared);
});
