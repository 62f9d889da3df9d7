import { createJob, type Job } from '../src/core/job';
import { recent } from '../src/core/memo';
import type { Stage } from '../src/core/run';
import { summarisePool, type Pool } from '../src/data/pool';
import { readPool, type PoolSource } from '../src/data/sources';
import { splitPool, type Split } from '../src/data/split';
import { gatherEvidence, type Evidence } from '../src/lab/evidence';
import { settingsOf, type RunSpec } from '../src/lab/players';
import { PoolRun, type Checkpoint, type FinishedRound } from '../src/lab/pool-run';
import { backend } from './compute';

/** `key` stands for the bytes in `source`, which have no identity once they have been posted. */
export interface DataInput {
  key: string;
  source: PoolSource;
}

interface RunInput {
  data: DataInput;
  spec: RunSpec;
}

export type Stop = 'stage' | 'phase' | 'round';

export interface AdvanceInput extends RunInput {
  /** Names the run, and changes whenever its spec does. */
  id: string;
  from?: Checkpoint;
  /** The stages of this round that the page has already seen. */
  stagesDone: number;
  until: Stop;
}

/** A round that has stopped part-way. */
export interface PartRound {
  stagesDone: number;
  stage: Stage;
  checkpoint: Checkpoint;
}

interface LiveRun {
  run: PoolRun;
  /** The round that it goes on from, and how far past that it is. */
  round?: number;
  stagesDone: number;
  stages?: ReturnType<PoolRun['round']>;
}

// Every call carries all that it needs, and these only save time, so a new worker can take over at any stage.
const pools = recent<Pool>(2);
const splits = recent<Split>(4);
const idle = new Map<string, LiveRun>();
const IDLE_RUNS = 8;

const poolOf = ({ key, source }: DataInput, job: Job): Promise<Pool> => pools(key, () => readPool(source, job));

function splitOf({ data, spec }: RunInput, job: Job): Promise<Split> {
  const settings = settingsOf(spec);
  return splits([data.key, spec.seed, settings.probes, settings.tricks].join(), async () =>
    splitPool(await poolOf(data, job), spec.seed, settings, job),
  );
}

/** Takes a run out of the idle ones for the length of `use`, so that no other call can move or free it meanwhile. */
async function withRun<Result>(
  id: string,
  fits: (live: LiveRun) => boolean,
  open: () => Promise<LiveRun>,
  use: (live: LiveRun) => Promise<Result>,
): Promise<Result> {
  let live = idle.get(id);
  idle.delete(id);
  if (!live || !fits(live)) {
    live?.run.dispose();
    live = await open();
  }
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

async function open(input: RunInput, job: Job, from?: Checkpoint): Promise<LiveRun> {
  const run = await PoolRun.open(await backend(), await splitOf(input, job), input.spec, from);
  return { run, round: from?.round, stagesDone: 0 };
}

function advance(input: AdvanceInput, job: Job): Promise<FinishedRound | PartRound> {
  const { id, from, stagesDone, until } = input;
  const fits = (live: LiveRun): boolean => live.round === from?.round && live.stagesDone <= stagesDone;
  return withRun(
    id,
    fits,
    () => open(input, job, from),
    async (live) => {
      live.stages ??= live.run.round();
      for (;;) {
        const next = await live.stages.next();
        if (next.done) {
          Object.assign(live, { round: next.value.record.round, stagesDone: 0, stages: undefined });
          return next.value;
        }
        const stage = next.value;
        const phaseOver = stage.name === 'update' && stage.step === stage.steps;
        if (++live.stagesDone > stagesDone && (until === 'stage' || (until === 'phase' && phaseOver))) {
          return {
            stage,
            stagesDone: live.stagesDone,
            checkpoint: { ...(from as Checkpoint), networks: await live.run.players.save() },
          };
        }
        await job.report({ done: stage.step, total: stage.steps, stage });
      }
    },
  );
}

/** The evidence for one test prompt under a checkpoint. */
function evidence(input: RunInput & { id: string; checkpoint: Checkpoint; prompt: number }): Promise<Evidence> {
  const job = createJob();
  return withRun(
    `${input.id} evidence`,
    () => true,
    () => open(input, job),
    async ({ run: { players } }) => {
      players.load(input.checkpoint.networks);
      return gatherEvidence(players, await splitOf(input, job), input.prompt);
    },
  );
}

export const poolHandlers = {
  poolSummary: async (data: DataInput, job: Job) => summarisePool(await poolOf(data, job)),
  testPrompts: async (input: RunInput, job: Job) =>
    (await splitOf(input, job)).test.map(({ pool }) => pool.prompt.text.slice(0, 120)),
  advance,
  evidence,
};
