import type { Job, Progress } from '../src/core/job';
import type { Replies } from '../src/core/notebook';

/** A worker's calls by name. Each takes one cloneable input, and a job to report through. */
export type Handlers = Record<string, Handler['handle']>;

interface Handler {
  // As a method, so that each can name its own narrower input.
  handle(input: unknown, job: Job): Promise<unknown>;
}

export type InputOf<H extends Handlers, Name extends keyof H> = Parameters<H[Name]>[0];
export type OutputOf<H extends Handlers, Name extends keyof H> = Awaited<ReturnType<H[Name]>>;

export type ToWorker = { type: 'call'; id: number; name: string; input: unknown } | { type: 'cancel'; id: number };

export type FromWorker =
  /** The worker holds this Web Lock while it lives. Browsers send no event when they end a worker. */
  | { type: 'alive'; lock: string }
  | { type: 'progress'; id: number; progress: Progress }
  | { type: 'result'; id: number; output: unknown }
  | { type: 'error'; id: number; message: string; refused: boolean }
  /** What a judge has said, from the cache or afresh, for the open notebook to keep. */
  | { type: 'replies'; replies: Replies }
  /** Nothing more that this worker computes can be trusted. */
  | { type: 'fatal'; message: string };
