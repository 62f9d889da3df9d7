import { once, sumBy } from 'es-toolkit';
import { availableParallelism, totalmem } from 'node:os';
import { Worker } from 'node:worker_threads';
import { Connection, type WorkerLike } from '../../workers/connection';
import type { Job } from '../core/job';
import { Refusal } from '../core/refusal';
import type { RunPlan } from '../engine/plan';
import type { Host } from '../engine/run';
import { isSelfContained, runSeeds, type RunReport, type SeedTrainer, type Study } from '../engine/run-seeds';
import { readInParallel, readRows, type Readings, type RowReader } from '../environments/answer-pool/readings';
import { textsToReadAhead } from '../environments/answer-pool/split';
import { cacheBlocks, cachedBlocks } from './reading-cache';
import type { SeedHandlers } from './seed-worker';

/** Training makes much short-lived garbage. With Node's default of 48 MB, too much of it lives to be copied. */
const YOUNG_GENERATION_MB = 192;
/** Each thread holds the data and its own figures for it, and needs about this many bytes: to start, and for a character of an answer. */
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

function connect(): Connection<SeedHandlers> {
  const thread = new Worker(new URL('./seed-worker.js', import.meta.url), {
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

const trainerOn =
  ({ name: method, settings, rubric, edits, ids }: RunPlan) =>
  (connection: Connection<SeedHandlers>): SeedTrainer =>
  (seed, { signal, report }) =>
    connection.call(
      'runSeed',
      { method, settings, rubric, edits, ids, seed },
      // An abort reaches the call through its signal.
      { signal, onProgress: (progress) => void report(progress).catch(() => {}) },
    );

/** As `runSeeds`. The threads read the data between them, and then train the seeds, if those need nothing of this thread. */
export async function runSeedsInThreads(
  host: Host,
  study: Study,
  plan: RunPlan,
  seeds: number[],
  job: Job,
  threads = Math.max(1, defaultThreads(study)),
): Promise<RunReport> {
  if (!Number.isInteger(threads) || threads < 1) throw new Refusal('threads must be a whole number, 1 or more.');
  const size = host.backend.gpu || !isSelfContained(study, plan) ? 1 : Math.min(threads, seeds.length);
  const connections: Connection<SeedHandlers>[] = [];
  const started = (count: number): typeof connections => {
    while (connections.length < count) connections.push(connect());
    return connections;
  };
  const endFrom = (first: number): void =>
    connections.splice(first).forEach((ended) => ended.die('Its work has ended.'));

  let written: Promise<void> | undefined;
  const readings: Readings = {
    stored: cachedBlocks,
    // Seeds that share this thread ask at once, and all for the same texts.
    read: once(async (texts) => {
      const readers = started(threads > 1 ? threads : 0).map(
        (connection): RowReader =>
          (part) =>
            connection.call('readRows', part),
      );
      const cached = cacheBlocks(texts, await readInParallel(threads > 1 ? readers : [readRows], texts, job));
      endFrom(size > 1 ? size : 0);
      written = cached.written;
      return cached.shared;
    }),
  };

  try {
    if (size === 1) return await runSeeds({ ...host, readings }, study, plan, seeds, job);
    started(size);
    const texts = study.data.kind === 'pool' ? textsToReadAhead(study.data, plan) : undefined;
    const [began, blocks] = [
      performance.now(),
      texts && ((await readings.stored(texts)) ?? (await readings.read(texts))),
    ];
    await Promise.all(connections.map((connection) => connection.call('assign', { study, blocks })));
    const report = await runSeeds(host, study, plan, seeds, job, connections.map(trainerOn(plan)));
    return { ...report, seconds: (performance.now() - began) / 1000 };
  } finally {
    endFrom(0);
    await written;
  }
}
