import { range } from 'es-toolkit';
import type { Backend } from '../compute/backend';
import type { Throughput, TimedSweep } from '../core/benchmark';
import { createJob, type Job } from '../core/job';
import { Random } from '../core/random';
import { dataAs, readData, type Data } from '../data/sources';
import { Run } from '../engine/run';
import { PoolEnvironment } from '../environments/answer-pool/environment';
import { NO_ADVERSARY, type PoolSettings } from '../environments/answer-pool/settings.meta';
import { splitPool } from '../environments/answer-pool/split';
import { planOf, type RunPlan } from '../engine/plan';
import type { Policy } from '../models/roles';
import type { RunState } from '../models/run-state';
import { NO_SERVICES } from '../models/services';
import { countGpuCalls, type GpuCalls } from './gpu-calls';
import { advantagesOf, checkedTasks, drawBatch, qualityOf, type PolicyWork, type Trainer } from './policy-work';

const WARM_UP_STEPS = 20;
const REPEATS = 3;

/** Signals are fitted on a run's own data, which a peer's step does not have. */
const planFor = (seed: number): RunPlan => planOf({ method: 'oracle', seed, settings: NO_ADVERSARY });

async function workOn(seeds: number, job: Job): Promise<[PolicyWork, Data]> {
  const data = dataAs(await readData({ name: 'starter' }, job), ['pool']);
  const tasks = (await splitPool(data, planFor(0), job)).train.map(({ task }) => task);
  return [{ tasks, settings: planFor(0).settings as PoolSettings, seeds: range(seeds) }, data];
}

/** Every seed trains on the work's tasks, so it is opened on no more data than a run needs. */
async function withPolicy<Result>(
  backend: Backend,
  data: Data,
  seed: number,
  use: (policy: Policy, state: RunState) => Promise<Result>,
): Promise<Result> {
  const few = dataAs(data, ['pool']);
  const run = await Run.open(
    { backend, services: NO_SERVICES },
    { ...few, rows: few.rows.slice(0, 2) },
    planFor(seed),
    createJob(),
  );
  return run.use(() => use(run.environmentAs(PoolEnvironment).models.policy, run.state));
}

async function takeStep(policy: Policy, work: PolicyWork, seed: number, number: number): Promise<void> {
  const { batch, random } = drawBatch(work, seed, number);
  const rollout = await policy.sample(batch, work.settings.groupSize, random);
  await rollout.learn(rollout.outputs.map(({ group }, i) => advantagesOf(batch[i], group.answers)));
}

/** Other implementations of the step, by name. `starts` are each seed's flat weights. */
export type Peers = (work: PolicyWork, starts: Float32Array[]) => Promise<Record<string, Trainer>>;

/** Steps a second over a sweep of seeds: the lab's, then each peer's. Each is its best of three, compiled beforehand. */
export async function timePolicyStep(
  backend: Backend,
  { seeds, steps }: TimedSweep,
  job: Job,
  peers?: Peers,
): Promise<Throughput[]> {
  const [work, data] = await workOn(seeds, job);
  const ours: Trainer = (count) =>
    Promise.all(
      work.seeds.map((seed) =>
        withPolicy(backend, data, seed, async (policy) => {
          for (let number = 1; number <= count; number++) await takeStep(policy, work, seed, number);
          return (await policy.sample(checkedTasks(work), 1, new Random(0))).distributions ?? [];
        }),
      ),
    );
  const starts = await Promise.all(
    work.seeds.map((seed) =>
      withPolicy(backend, data, seed, async (_, state) =>
        Float32Array.from(
          Object.values((await state.save()).networks.policy.tensors).flatMap(({ values }) => [...values]),
        ),
      ),
    ),
  );
  const trainers = Object.entries({ 'Rubric Lab': ours, ...(await peers?.(work, starts)) });
  const best = trainers.map(([name]) => ({ name, stepsASecond: 0, quality: 0 }));
  for (const [, train] of trainers) await train(Math.min(steps, WARM_UP_STEPS));
  for (const repeat of range(REPEATS))
    for (const [i, [, train]] of trainers.entries()) {
      await job.report({ done: repeat * trainers.length + i, total: REPEATS * trainers.length });
      const started = performance.now();
      const trained = await train(steps);
      best[i].stepsASecond = Math.max(best[i].stepsASecond, (1000 * seeds * steps) / (performance.now() - started));
      best[i].quality = qualityOf(work, trained);
    }
  return best;
}

/** What one policy step asks of WebGPU. */
export async function countPolicyStep(backend: Backend, job: Job): Promise<GpuCalls> {
  const [work, data] = await workOn(1, job);
  return withPolicy(backend, data, 0, async (policy, state) => {
    await takeStep(policy, work, 0, 1);
    const { counts, stop } = countGpuCalls();
    await takeStep(policy, work, 0, 2).finally(stop);
    // Dawn can crash a process that ends with work still queued.
    await state.save();
    return counts;
  });
}
