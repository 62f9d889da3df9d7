import { timePolicyStep } from '../../src/benchmark/policy-step';
import type { Backend } from '../../src/compute/backend';
import { TIMED_SWEEP, type Throughput } from '../../src/core/benchmark';
import { createJob } from '../../src/core/job';
import { jaxTrainer } from './policy';

/** The lab's step, then jax-js's one seed at a time, then with vmap over all seeds. */
export async function compareWithJax(backend: Backend, sweep = { ...TIMED_SWEEP, seeds: 32 }): Promise<Throughput[]> {
  if (backend.software) throw new Error('Times on a software adapter say nothing of a GPU.');
  return timePolicyStep(backend, sweep, createJob(), async (work, starts) => ({
    'jax-js, jit': await jaxTrainer(backend.name, work, starts, 1),
    'jax-js, jit and vmap': await jaxTrainer(backend.name, work, starts, work.seeds.length),
  }));
}
