import { setTimeout as sleep } from 'node:timers/promises';
import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { spread } from './spread';

test.each([1, 2, 5])(
  '%i workers give the results in the tasks’ order, and each does one task at a time',
  async (size) => {
    const [busy, heard] = [new Set(), []];
    const results = await spread(
      range(size),
      range(7),
      async (worker, task, report) => {
        expect(busy.has(worker)).toBe(false);
        busy.add(worker);
        await sleep((7 * task) % 5);
        await report({ done: 1, total: 2 });
        busy.delete(worker);
        return task * task;
      },
      ({ done, total }) => void heard.push(done / total),
    );
    expect(results).toEqual([0, 1, 4, 9, 16, 25, 36]);
    expect(heard).toEqual(heard.toSorted((a, b) => a - b));
    expect(heard.at(-1)).toBe(6.5 / 7);
  },
);

test('no task is begun after one has failed', async () => {
  const begun = [];
  const run = async (_, task) => {
    begun.push(task);
    if (task === 0) throw new Error('Task 0 failed.');
    await sleep(5);
  };
  await expect(spread(range(2), range(9), run, () => {})).rejects.toThrow('Task 0 failed.');
  await sleep(30);
  expect(begun).toEqual([0, 1]);
});
