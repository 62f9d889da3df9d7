import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { joinTeam, MOST_THREADS, type Threads } from '../compute/simd/team';
import { Refusal } from '../core/refusal';

function threadCount(): number {
  const asked = process.env.RUBRIC_LAB_THREADS;
  if (!asked) return Math.min(availableParallelism(), MOST_THREADS);
  if (!/^[1-9]\d?$/.test(asked)) throw new Refusal(`RUBRIC_LAB_THREADS takes a number from 1 to 99, not "${asked}".`);
  return Number(asked);
}

export function nodeThreads(count = threadCount()): Threads {
  const script = `(${joinTeam})(require('node:worker_threads').workerData).help()`;
  // Without `execArgv` it would inherit flags, such as --input-type, that change how its script is read.
  return { count, startHelper: (workerData) => new Worker(script, { eval: true, execArgv: [], workerData }).unref() };
}
