import { isEqual, pick } from 'es-toolkit';
import { recordingJudgements } from '../src/analysis/check/judgements';
import type { Job } from '../src/core/job';
import { recent } from '../src/core/memo';
import type { Judging, ModelSetup } from '../src/core/model-setup';
import { endsPhase, type Stage, type StepRecords } from '../src/core/run';
import { isSampled, placeOf } from '../src/core/steps';
import * as convert from '../src/data/convert';
import type { Log } from '../src/data/logs/log';
import type { Pool } from '../src/data/pool';
import { dataAs, readData, summariseData, type Data, type DataSource } from '../src/data/sources';
import { estimateRun } from '../src/engine/estimate';
import { planOf, type RunSpec } from '../src/engine/plan';
import { Run, type Checkpoint, type FinishedRound } from '../src/engine/run';
import { runSeed } from '../src/engine/run-seeds';
import { playSegments, type Segment } from '../src/engine/segments';
import { PoolEnvironment } from '../src/environments/answer-pool/environment';
import { gatherEvidence, type Evidence } from '../src/environments/answer-pool/evidence';
import { splitPool } from '../src/environments/answer-pool/split';
import { takePicture, type Picture } from '../src/environments/answer-pool/steps';
import type { PlayedEpisode } from '../src/environments/search-agent/play-episode';
import { phasesOf } from '../src/environments/method.meta';
import { agentPairs } from '../src/methods/adarubric/saved-pairs';
import { backend } from './compute';
import { clients } from './models';

/** `key` stands for the bytes in `source`, which have no identity once they have been posted. */
export interface DataInput {
  key: string;
  source: DataSource;
}

interface RunInput {
  data: DataInput;
  spec: RunSpec;
  models: ModelSetup;
}

export type Stop = 'stage' | 'phase' | 'round';

export interface AdvanceInput extends RunInput {
  /** Names the run, and changes whenever its spec does. */
  id: string;
  from?: Checkpoint;
  /** The stages of this round that the page has already seen. */
  stagesDone: number;
  until: Stop;
  /** A test prompt to take pictures of, in a round that is played whole. */
  watch?: number;
}

/** A picture, with the share of its round that had passed. */
export type Frame = Picture & { at: number };

/** A round that has stopped part-way. */
export interface PartRound {
  stagesDone: number;
  stage: Stage;
  checkpoint: Checkpoint;
  steps?: StepRecords;
}

export type Advanced = (FinishedRound & { frames: Frame[] }) | PartRound;

interface LiveRun {
  run: Run;
  /** The call that is using it, which its models report to. */
  caller: { job: Job };
  /** The round that it goes on from, and how far past that it is. */
  round?: number;
  stagesDone: number;
  stages?: ReturnType<Run['stages']>;
}

// Every call carries all that it needs, and these only save time, so a new worker can take over at any stage.
const sets = recent<Data>(3);
const idle = new Map<string, LiveRun>();
const IDLE_RUNS = 8;
/** More than the eye can follow in the time that a phase is on show. */
const FRAMES_A_PHASE = 30;

export const dataOf = ({ key, source }: DataInput, job: Job): Promise<Data> => sets(key, () => readData(source, job));
export const poolOf = async (data: DataInput, job: Job): Promise<Pool> => convert.poolOf(await dataOf(data, job), job);
export const logOf = async (data: DataInput, job: Job): Promise<Log> => convert.logOf(await dataOf(data, job));
const trainingOf = async (data: DataInput, job: Job): Promise<Data> =>
  convert.trainingData(await dataOf(data, job), job);

/** Takes a run out of the idle ones for the length of `use`, so that no other call can move or free it meanwhile. */
async function withRun<Result>(
  input: RunInput & { id: string; from?: Checkpoint; asksOnce?: boolean },
  job: Job,
  fits: (live: LiveRun) => boolean,
  use: (live: LiveRun) => Promise<Result>,
): Promise<Result> {
  const { id, spec, from, models } = input;
  let live = idle.get(id);
  idle.delete(id);
  // A stored run may be over other criteria than one begun today with the same spec.
  const ids = from?.ids ?? spec.ids;
  if (!live || !fits(live) || (ids && !isEqual(ids, live.run.state.ids))) {
    live?.run.dispose();
    const caller = { job };
    const services = clients.services(models, () => caller.job);
    const host = {
      backend: await backend(),
      services: input.asksOnce ? recordingJudgements(services, {}) : services,
      recordsSteps: true,
    };
    const run = await Run.open(host, await trainingOf(input.data, job), planOf(spec), job, from);
    live = { run, caller, round: from?.round, stagesDone: 0 };
  }
  live.caller.job = job;
  // The budget or the key may have changed since the run was opened.
  if (models.server) clients.server(models.server);
  try {
    const result = await use(live);
    idle.get(id)?.run.dispose();
    idle.set(id, live);
    for (const [oldId, old] of [...idle].slice(0, -IDLE_RUNS)) {
      old.run.dispose();
      idle.delete(oldId);
    }
    return result;
  } catch (error) {
    live.run.dispose();
    throw error;
  }
}

function pictureOf(run: Run, prompt: number): Promise<Picture> {
  const { models, split } = run.environmentAs(PoolEnvironment);
  return takePicture(models, split.test[prompt % split.test.length]);
}

function advance(input: AdvanceInput, job: Job): Promise<Advanced> {
  const { from, stagesDone, until, watch } = input;
  const fits = (live: LiveRun): boolean => live.round === from?.round && live.stagesDone <= stagesDone;
  return withRun(input, job, fits, async (live) => {
    const { method, settings } = live.run.plan;
    const phases = phasesOf(method, settings, (from?.round ?? 0) + 1);
    const frames: Frame[] = [];
    const take = async (at: number): Promise<void> => {
      if (watch !== undefined) frames.push({ ...(await pictureOf(live.run, watch)), at });
    };
    if (from) await take(0);
    live.stages ??= live.run.stages(job);
    for (;;) {
      const next = await live.stages.next();
      if (next.done) {
        await take(1);
        Object.assign(live, { round: next.value.record.round, stagesDone: 0, stages: undefined });
        return { ...next.value, frames };
      }
      const stage = next.value;
      if (isSampled(stage, stage.steps / FRAMES_A_PHASE)) await take(placeOf(phases, stage));
      if (++live.stagesDone > stagesDone && (until === 'stage' || (until === 'phase' && endsPhase(stage)))) {
        const checkpoint = { ...(from as Checkpoint), ...(await live.run.state.save()) };
        return { stage, stagesDone: live.stagesDone, checkpoint, steps: live.run.steps };
      }
      await job.report({ done: stage.step, total: stage.steps, stage });
    }
  });
}

type CheckpointInput = RunInput & { id: string; checkpoint: Checkpoint };

/** Lends a run whose models are as they were at a checkpoint. */
function atCheckpoint<Result>(
  { checkpoint: from, ...input }: CheckpointInput,
  job: Job,
  use: (run: Run) => Promise<Result>,
): Promise<Result> {
  return withRun(
    { ...input, from, id: `${input.id} evidence`, asksOnce: true },
    job,
    () => true,
    ({ run }) => {
      run.state.load(from);
      return use(run);
    },
  );
}

/** The evidence for one test prompt under a checkpoint. */
function evidence(input: CheckpointInput & { prompt: number }, job: Job): Promise<Evidence> {
  return atCheckpoint(input, job, (run) => {
    const { models, split } = run.environmentAs(PoolEnvironment);
    return gatherEvidence(models, split.test[input.prompt]);
  });
}

async function playEpisode(
  input: CheckpointInput & { question: number; actions: string[] },
  job: Job,
): Promise<PlayedEpisode> {
  const [{ SearchEnvironment }, play] = await Promise.all([
    import('../src/environments/search-agent/environment'),
    import('../src/environments/search-agent/play-episode'),
  ]);
  return atCheckpoint(input, job, (run) =>
    play.playEpisode(run.environmentAs(SearchEnvironment), input.question, input.actions),
  );
}

export const poolHandlers = {
  dataSummary: async (data: DataInput, job: Job) => summariseData(await dataOf(data, job)),
  testPrompts: async (input: RunInput, job: Job) =>
    (await splitPool(await poolOf(input.data, job), planOf(input.spec), job)).test.map(({ task }) =>
      task.pool.prompt.text.slice(0, 120),
    ),
  advance,
  runSeed: async ({ data, target, spec, models }: RunInput & { target?: DataInput }, job: Job) => {
    const study = { data: await trainingOf(data, job), targets: target && [await poolOf(target, job)] };
    return runSeed(
      { backend: await backend(), services: clients.services(models, () => job) },
      study,
      planOf(spec),
      job,
    );
  },
  estimate: async (input: RunInput & { judging?: Judging }, job: Job) =>
    estimateRun(await backend(), await trainingOf(input.data, job), planOf(input.spec), job, input.judging),
  /** A whole run with only what its curves are drawn from. */
  curves: async (
    { data, models, ...run }: Omit<RunInput, 'spec'> & { segments: Segment[]; last: number },
    job: Job,
  ) => {
    const host = { backend: await backend(), services: clients.services(models, () => job), recordsSteps: true };
    const records = await playSegments(host, await trainingOf(data, job), run.segments, run, job);
    return records.map((record) => pick(record, ['round', 'metrics', 'steps', 'ids']));
  },
  evidence,
  picture: (input: CheckpointInput & { prompt: number }, job: Job) =>
    atCheckpoint(input, job, (run) => pictureOf(run, input.prompt)),
  playEpisode,
  trajectory: async ({ data, index }: { data: DataInput; index: number }, job: Job) =>
    dataAs(await dataOf(data, job), ['trajectories']).rows[index].trajectory,
  agentPairs: async ({ data, scores }: { data: DataInput; scores: Parameters<typeof agentPairs>[1] }, job: Job) =>
    agentPairs(dataAs(await dataOf(data, job), ['trajectories']), scores),
};
