import { expect, test } from 'vitest';
import { hasNodeGpu, openCpu, openGpu, testHost } from '../../test/backends';
import { openBackend } from '../compute/backend';
import * as tf from '../compute/tf';
import { WORKLOADS } from '../core/backends';
import { createJob } from '../core/job';
import { starterPool } from '../data/starter/compose';
import { planOf } from '../engine/plan';
import { runSeeds } from '../engine/run-seeds';
import { NO_SERVICES } from '../models/services';
import { countPolicyStep } from './policy-step';
import { timeWorkload } from './workloads';

const gpu = await hasNodeGpu('What a policy step asks of WebGPU');

test.runIf(gpu)('a policy step on WebGPU takes at most 40 dispatches and one read-back', async () => {
  const { dispatches, readBacks } = await countPolicyStep(await openGpu(), createJob());
  expect([dispatches > 10 && dispatches <= 40, readBacks]).toEqual([true, 1]);
});

test.runIf(gpu)('seeds that overlap on WebGPU end exactly as they do alone', async () => {
  const [backend, data] = [await openGpu(), { ...(await starterPool()), kind: 'pool' }];
  data.rows = data.rows.slice(0, 5);
  const sweep = async (seeds) =>
    (
      await runSeeds(
        { backend, services: NO_SERVICES },
        { data },
        planOf({ method: 'fixed', settings: { rounds: 1, steps: 2 } }),
        seeds,
        createJob(),
      )
    ).runs;
  expect(await sweep([0, 1])).toEqual([...(await sweep([0])), ...(await sweep([1]))]);
});

test.runIf(gpu)('automatic times the work that it chooses for on the CPU and on WebGPU, once', async () => {
  const hardware = async () => {
    const adapter = await (await testHost.gpu()).requestAdapter();
    return {
      requestAdapter: async () =>
        Object.defineProperty(adapter, 'info', { value: { vendor: 'fast', architecture: 'card' } }),
    };
  };
  const [kept, asked] = [new Map(), []];
  const times = { cpu: { compact: 1, large: 90, manySeeds: 5 }, webgpu: { compact: 3, large: 95, manySeeds: 2 } };
  const host = {
    ...testHost,
    gpu: hardware,
    time: async ({ name }, workload) => (asked.push(`${workload} ${name}`), times[name][workload]),
    trials: { get: async (key) => kept.get(key), put: async (key, blob) => void kept.set(key, blob) },
  };
  expect(await openBackend('auto', host)).toMatchObject({ name: 'cpu', large: 'webgpu' });
  expect(await openBackend('auto', host, 'large')).toMatchObject({ name: 'cpu', large: 'cpu' });
  expect(await openBackend('auto', host)).toMatchObject({ name: 'cpu', large: 'cpu' });
  expect(await openBackend('auto', host, 'manySeeds')).toMatchObject({ name: 'webgpu', device: 'fast card' });
  expect(asked).toEqual(['compact', 'large', 'manySeeds'].flatMap((work) => [`${work} cpu`, `${work} webgpu`]));
});

test.each(Object.keys(WORKLOADS))('the work "%s" can be timed, and leaves no tensor behind', async (workload) => {
  const backend = await openCpu();
  const before = tf.memory().numTensors;
  expect(await timeWorkload(backend, workload)).toBeGreaterThan(0);
  expect(tf.memory().numTensors).toBe(before);
});
