import fc from 'fast-check';
import { expect, test } from 'vitest';
import { paced, TARGET_MS } from './pace';

/** A device with `lanes` threads at a time, each of whose steps takes `stepMs`, after 2 ms of overhead. */
async function timesOn(threads, steps, stepMs, lanes, see = (slice) => slice) {
  const times = [];
  await paced(threads, steps, async (slice) => {
    const [first, end, from, to] = see(slice);
    times.push(2 + Math.ceil((end - first) / lanes) * (to - from) * stepMs);
    return times.at(-1);
  });
  return times;
}

test('each thread takes each step once, in order', async () => {
  const sizes = [
    fc.integer({ min: 0, max: 20_000 }),
    fc.integer({ min: 0, max: 30 }),
    fc.integer({ min: 0, max: 300 }),
  ];
  await fc.assert(
    fc.asyncProperty(...sizes, async (threads, steps, stepMs) => {
      const taken = new Int32Array(threads);
      await timesOn(threads, steps, stepMs, 2000, (slice) => {
        for (let thread = slice[0]; thread < slice[1]; thread++)
          taken[thread] = taken[thread] === slice[2] ? slice[3] : -1;
        return slice;
      });
      return taken.every((count) => count === steps);
    }),
  );
});

test('a slow device is never busy for long, and a fast one gets few dispatches', async () => {
  // In one dispatch, the slow one would be busy for 8 seconds.
  expect(Math.max(...(await timesOn(2048, 1600, 5, 2048)))).toBeLessThanOrEqual(1.05 * TARGET_MS);
  expect(Math.max(...(await timesOn(400_000, 1, 5, 256)))).toBeLessThanOrEqual(1.1 * TARGET_MS);
  expect(await timesOn(2048, 1600, 0.02, 2048)).toHaveLength(7);
});
