import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { hasNodeGpu, openCpu, openGpu } from '../../test/backends';
import { freeIdleBuffers } from './buffers';
import { readBack } from './read';
import * as tf from './tf';

test('a tensor that WebAssembly has no room for is refused, and the heap is left whole', async () => {
  const cpu = await openCpu();
  const tall = tf.ones([65_535, 1]);
  await expect(readBack(cpu, () => tf.add(tall, tf.ones([1, 16_384])))).rejects.toThrow('out of memory');
  expect([...(await readBack(cpu, () => tf.sum(tall)))]).toEqual([65_535]);
});

test.runIf(await hasNodeGpu('Freeing WebGPU buffers'))(
  'WebGPU buffers of sizes that never return are freed, and tensors in use are not',
  async () => {
    const gpu = await openGpu();
    const kept = tf.add(tf.ones([1000]), 1);
    for (const size of range(20)) await readBack(gpu, () => tf.sum(tf.add(tf.zeros([50_000 + size]), 1)));
    expect(tf.memory().numBytesAllocatedInGPU).toBeGreaterThan(4e6);
    freeIdleBuffers(1e6);
    expect(tf.memory().numBytesAllocatedInGPU).toBeLessThan(1e5);
    expect([...(await readBack(gpu, () => tf.sum(kept)))]).toEqual([2000]);
  },
);
