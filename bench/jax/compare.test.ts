import { expect, test } from 'vitest';
import { openCpu } from '../../test/backends';
import { compareWithJax } from './compare';

test('the policy learns what the same step in jax-js learns', async () => {
  const [ours, ...peers] = await compareWithJax(await openCpu(), { seeds: 3, steps: 2 });
  expect(peers.map(({ quality }) => quality)).toEqual(Array(2).fill(expect.closeTo(ours.quality, 5)));
  const [untrained] = await compareWithJax(await openCpu(), { seeds: 3, steps: 0 });
  expect(ours.quality - untrained.quality).toBeGreaterThan(0.005);
});
