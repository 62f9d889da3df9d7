import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { MOST_THREADS, type Threads } from '../compute/threads/host';
import { Refusal } from '../core/refusal';

function threadCount(): number {
  const asked = process.env.RUBRIC_LAB_THREADS;
  if (!asked) return Math.min(availableParallelism(), MOST_THREADS);
  if (!/^[1-9]\d?$/.test(asked)) throw new Refusal(`RUBRIC_LAB_THREADS takes a number from 1 to 99, not "${asked}".`);
  return Number(asked);
}

/** `build` is an address in the folder of the built helper. */
export const nodeThreads = (count = threadCount(), build = import.meta.url): Threads => ({
  count,
  async startHelper() {
    // The caller's own flags, such as --input-type, need not suit a file.
    const thread = new Worker(new URL('./helper-worker.js', build), { execArgv: [] });
    await once(thread, 'message');
    thread.unref();
    return thread;
  },
});
