import { version } from '../../package.json';
import type { Backend } from '../compute/backend';
import type { BackendName } from '../core/backends';
import { createJob, type Job } from '../core/job';
import type { Metrics } from '../core/run';
import { summarisePool, type Pool, type PoolSummary } from '../data/pool';
import { splitPool, type Split } from '../data/split';
import { settingsOf, type RunSpec } from './players';
import { PoolRun } from './pool-run';
import type { Services } from './services';

export interface SeedRun {
  seed: number;
  /** Round 0 is before training. */
  rounds: Metrics[];
  /** The last round's criteria, each with its mean share of a rubric. */
  criteria: Record<string, number>;
}

export interface RunReport extends Omit<RunSpec, 'seed'> {
  format: 'rubric-lab-run';
  formatVersion: 1;
  appVersion: string;
  backend: BackendName;
  seconds: number;
  data: PoolSummary;
  /** The names of the real models used, by role. Never an address or a key. */
  models?: Record<string, string | undefined>;
  runs: SeedRun[];
}

/** One run to its last round. Progress is in rounds. */
export async function runToEnd(
  backend: Backend,
  split: Split,
  spec: RunSpec,
  job: Job,
  services?: Services,
): Promise<SeedRun> {
  const total = settingsOf(spec).rounds;
  const run = await PoolRun.open(backend, split, spec, undefined, services);
  try {
    const result: SeedRun = { seed: spec.seed, rounds: [], criteria: {} };
    for (let done = 0; done <= total; done++) {
      const { record } = await run.finishRound(() => job.report({ done: done - 1, total }));
      result.rounds.push({ round: record.round, ...record.metrics });
      result.criteria = Object.fromEntries(record.criteria);
    }
    return result;
  } finally {
    run.dispose();
  }
}

export async function runSeeds(
  backend: Backend,
  pool: Pool,
  spec: Omit<RunSpec, 'seed'>,
  seeds: number[],
  job: Job,
  services?: Services,
): Promise<RunReport> {
  const started = performance.now();
  const settings = settingsOf(spec);
  const runs: SeedRun[] = [];
  for (const seed of seeds) {
    // A model's own count of verdicts or sentences says more than a share of the run would.
    const part = (share: number): Job =>
      createJob(
        (own) =>
          job.report(own.label ? own : { done: runs.length + (share * own.done) / own.total, total: seeds.length }),
        job.signal,
      );
    runs.push(
      await runToEnd(backend, await splitPool(pool, seed, settings, part(0)), { ...spec, seed }, part(1), services),
    );
  }
  return {
    format: 'rubric-lab-run',
    formatVersion: 1,
    appVersion: version,
    backend: backend.name,
    seconds: (performance.now() - started) / 1000,
    ...spec,
    settings,
    data: summarisePool(pool),
    runs,
  };
}
