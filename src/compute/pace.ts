/** The threads from `firstThread` up to `endThread`, each taking the steps from `firstStep` up to `endStep`. */
export type Slice = [firstThread: number, endThread: number, firstStep: number, endStep: number];

/** Windows resets a GPU that is busy for about two seconds, and a screen that shares it stutters long before that. */
export const TARGET_MS = 100;
/** The first dispatch is of one step, for at most this many threads. */
const FIRST_THREADS = 4096;
/** A short dispatch's time is mostly overhead and says little, so the next is never much larger. */
const MOST_GROWTH = 4;
/** Within WebGPU's limit on the workgroups of one dispatch. */
const MOST_THREADS = 2 ** 20;

/**
 * Runs every step of every thread, in order, in dispatches that are each sized by the time of the one before.
 * `dispatch` gives the milliseconds that it took.
 */
export async function paced(
  threads: number,
  steps: number,
  dispatch: (slice: Slice) => Promise<number>,
): Promise<void> {
  // In steps of one thread.
  let size = Math.min(threads, FIRST_THREADS);
  for (let [thread, step] = [0, 0]; step < steps && threads > 0;) {
    const width = Math.min(size, threads - thread, MOST_THREADS);
    const depth = width < threads ? 1 : Math.min(Math.floor(size / threads), steps - step);
    const ms = await dispatch([thread, thread + width, step, step + depth]);
    // Fewer threads than this would leave the GPU idle and be no quicker.
    const least = Math.min(threads, FIRST_THREADS);
    size = Math.max(least, Math.floor(Math.min(MOST_GROWTH * size, (width * depth * TARGET_MS) / ms)));
    thread = (thread + width) % threads;
    if (thread === 0) step += depth;
  }
}
