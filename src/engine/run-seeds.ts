import { mapValues, omit, range } from 'es-toolkit';
import { version } from '../../package.json';
import type { ScoringView } from '../core/agent-views';
import type { BackendName } from '../core/backends';
import { createJob, partOf, type Job } from '../core/job';
import { encodeArrays } from '../core/json-arrays';
import { Refusal } from '../core/refusal';
import { metricsByRound, RUN_VERSION, type Metrics, type RoundRecord } from '../core/run';
import { spread } from '../core/spread';
import type { Pool } from '../data/pool';
import { summariseData, type Data, type DataSummary } from '../data/sources';
import { PoolEnvironment } from '../environments/answer-pool/environment';
import { against } from '../environments/answer-pool/phases';
import type { POOL_SETTINGS } from '../environments/answer-pool/settings.meta';
import { onPool } from '../methods/list';
import { checkData } from '../methods/list.meta';
import { modelsNeeded } from '../models/kinds.meta';
import { weightsOnly } from '../models/optim/network';
import type { RunPlan, RunSpec } from './plan';
import { Run, type Checkpoint, type Host } from './run';

/** What training left, for `export` and `reward-server`. */
export interface TrainedModels {
  /** Without Adam's moments. */
  checkpoint: Checkpoint;
  /** For each round. */
  prompts: RoundRecord['prompts'][];
}

export interface SeedRun {
  seed: number;
  /** Round 0 is before training. */
  rounds: Metrics[];
  /** The last round's criteria, each with its mean share of a rubric. */
  criteria: Record<string, number>;
  /** Of a language policy: every round whole, with its answers to the first few test prompts. */
  records?: RoundRecord[];
  /** On each target: the rounds of a fresh policy under the frozen reward. */
  transfers?: { data: string; rounds: Metrics[] }[];
  /** Of trajectories from elsewhere: the rubrics, every score and the pairs. */
  scoring?: Omit<ScoringView, 'trajectories'>;
  /** The `TrainedModels`, with each array of weights in base64. */
  trained?: object;
}

export interface RunReport extends Omit<RunSpec, 'seed' | 'edits' | 'ids'> {
  format: 'rubric-lab-run';
  formatVersion: typeof RUN_VERSION;
  appVersion: string;
  backend: BackendName;
  seconds: number;
  data: DataSummary;
  /** The names of the real models used, by role, and under `judging` any options of the judge. Never an address or a key. */
  models?: Record<string, string | undefined>;
  runs: SeedRun[];
}

/** A run so far. */
export interface Played {
  records: RoundRecord[];
  checkpoint: Checkpoint;
}

/** Where a front end keeps each round, so that a run that was stopped can go on. */
export interface Journal {
  resume(plan: RunPlan): Promise<Played | undefined>;
  keep(plan: RunPlan, played: Played): Promise<void>;
}

export interface Study {
  data: Data;
  /** Data sets on which the trained reward, frozen, judges answers and teaches a fresh policy. */
  targets?: Pool[];
  journal?: Journal;
  /** Whether each seed's result holds its weights. */
  weights?: boolean;
}

/** A fresh policy on other data, under the run's reward, frozen. */
async function transfer(host: Host, run: Run, target: Pool, job: Job): Promise<Metrics[]> {
  const { reward } = run.environmentAs(PoolEnvironment).models;
  const method = { ...run.plan.method, weights: undefined };
  const code = onPool<typeof POOL_SETTINGS>((context) => against(context, reward));
  const plan = { ...run.plan, method, code, ids: run.state.ids };
  // The host's readings may be of the study's data alone.
  const taught = await Run.open({ ...host, readings: undefined }, { ...target, kind: 'pool' }, plan, partOf(job, 0, 0));
  return metricsByRound(await taught.use(() => taught.play(job)));
}

/** One seed to its last round, and then on to each target. Trajectories are only scored, which makes one round. */
export async function runSeed(host: Host, study: Study, plan: RunPlan, job: Job): Promise<SeedRun> {
  const { targets = [], journal } = study;
  const { seed, rubric, method, code } = plan;
  const data = checkData(plan.name, study.data);
  if (data.kind !== 'pool' && (targets.length > 0 || rubric))
    throw new Refusal(
      `${method.title} judges steps, so it takes ${rubric ? 'no rubric for answers' : 'no part in a transfer'}.`,
    );
  if (data.kind === 'trajectories' && code.score) {
    const { metrics, ...scoring } = await code.score(data, { plan, services: host.services, job });
    return { seed, rounds: [{ round: 0, ...metrics }], criteria: {}, scoring: omit(scoring, ['trajectories']) };
  }

  const share = 1 / (1 + targets.length);
  const past = await journal?.resume(plan);
  const records = [...(past?.records ?? [])];
  return (await Run.open(host, data, plan, partOf(job, 0, 0), past?.checkpoint)).use(async (run) => {
    await run.play(partOf(job, 0, share), undefined, ({ record, checkpoint }) => {
      records.push(record);
      return journal?.keep(plan, { records, checkpoint });
    });
    const checkpoint = run.last as Checkpoint;
    const result: SeedRun = {
      seed,
      rounds: metricsByRound(records),
      criteria: Object.fromEntries(records[checkpoint.round].criteria),
      ...(records[0].samples && { records }),
    };
    for (const [i, target] of targets.entries()) {
      const rounds = await transfer(host, run, target, partOf(job, (i + 1) * share, share));
      (result.transfers ??= []).push({ data: target.title, rounds });
    }
    if (study.weights)
      result.trained = encodeArrays({
        checkpoint: { ...checkpoint, networks: mapValues(checkpoint.networks, weightsOnly) },
        prompts: records.map(({ prompts }) => prompts),
      } satisfies TrainedModels);
    return result;
  });
}

const OVERLAPPING_SEEDS = 8;

/** Whether its seeds need no pretrained model and keep no journal, and so can run side by side. */
export const isSelfContained = ({ journal }: Study, { settings }: RunPlan): boolean =>
  !journal && !Object.values(modelsNeeded(settings)).some(Boolean);

export type SeedTrainer = (seed: number, job: Job) => Promise<SeedRun>;

function inThisThread(host: Host, study: Study, plan: RunPlan): SeedTrainer[] {
  // On a GPU a small network mostly waits for its read-back, so the steps of several seeds share that wait.
  const overlap = host.backend.gpu && study.data.kind === 'pool' && isSelfContained(study, plan);
  return range(overlap ? OVERLAPPING_SEEDS : 1).map(() => (seed, job) => runSeed(host, study, { ...plan, seed }, job));
}

/** The plan, with each of `seeds` in place of its own. */
export async function runSeeds(
  host: Host,
  study: Study,
  plan: RunPlan,
  seeds: number[],
  job: Job,
  trainers = inThisThread(host, study, plan),
): Promise<RunReport> {
  const [{ backend }, started] = [host, performance.now()];
  const runs = await spread(
    trainers,
    seeds,
    (train, seed, report) => train(seed, createJob(report, job.signal)),
    partOf(job, 0, 1).report,
  );
  return {
    format: 'rubric-lab-run',
    formatVersion: RUN_VERSION,
    appVersion: version,
    backend: backend.name,
    seconds: (performance.now() - started) / 1000,
    method: plan.name,
    settings: plan.settings,
    rubric: plan.rubric,
    data: summariseData(study.data),
    runs,
  };
}
