import { range, sumBy } from 'es-toolkit';
import { availableParallelism, totalmem } from 'node:os';
import { Worker } from 'node:worker_threads';
import { Connection, type WorkerLike } from '../../workers/connection';
import type { Job } from '../core/job';
import { Refusal } from '../core/refusal';
import type { RunPlan } from '../engine/plan';
import type { Host } from '../engine/run';
import { isSelfContained, runSeeds, type RunReport, type SeedTrainer, type Study } from '../engine/run-seeds';
import type { SeedHandlers } from './seed-worker';

/** Training makes much short-lived garbage. With Node's default of 48 MB, too much of it lives to be copied. */
const YOUNG_GENERATION_MB = 192;
/** Each thread reads the data for itself, and needs about this many bytes: to start, and for a character of an answer. */
const MEMORY = { thread: 600e6, character: 50, agent: 1e9 };

/** One for each core, as far as half of the memory allows. */
function defaultThreads({ data, targets = [] }: Study): number {
  const needed =
    data.kind === 'pool'
      ? MEMORY.character *
        sumBy([data, ...targets], ({ rows }) =>
          sumBy(rows, ({ responses }) => sumBy(responses, ({ text }) => text.length)),
        )
      : MEMORY.agent;
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return Math.min(availableParallelism(), Math.floor(memory / 2 / (MEMORY.thread + needed)));
}

function connect(study: Study): Connection<SeedHandlers> {
  const thread = new Worker(new URL('./seed-worker.js', import.meta.url), {
    workerData: study,
    // The caller's own flags, such as --input-type, need not suit a file.
    execArgv: [],
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
  });
  const worker: WorkerLike = {
    postMessage: (message) => thread.postMessage(message),
    terminate: () => void thread.terminate(),
    onmessage: null,
    onerror: null,
  };
  thread.on('message', (data) => worker.onmessage?.(new MessageEvent('message', { data })));
  thread.on('error', ({ message }) => worker.onerror?.({ message } as ErrorEvent));
  return new Connection(worker, () => {});
}

/** As `runSeeds`, on several threads where the seeds need nothing of this one. */
export async function runSeedsInThreads(
  host: Host,
  study: Study,
  plan: RunPlan,
  seeds: number[],
  job: Job,
  threads = Math.max(1, defaultThreads(study)),
): Promise<RunReport> {
  if (!Number.isInteger(threads) || threads < 1) throw new Refusal('threads must be a whole number, 1 or more.');
  const size = Math.min(threads, seeds.length);
  if (size === 1 || host.backend.gpu || !isSelfContained(study, plan)) return runSeeds(host, study, plan, seeds, job);
  const connections = range(size).map(() => connect(study));
  const { name: method, settings, rubric, edits, ids } = plan;
  const trainers = connections.map(
    (connection): SeedTrainer =>
      (seed, { signal, report }) =>
        connection.call(
          'runSeed',
          { method, settings, rubric, edits, ids, seed },
          // An abort reaches the call through its signal.
          { signal, onProgress: (progress) => void report(progress).catch(() => {}) },
        ),
  );
  try {
    return await runSeeds(host, study, plan, seeds, job, trainers);
  } finally {
    for (const connection of connections) connection.die('Its runs have ended.');
  }
}
