import type { Letter } from './member';

/** A pass reads every weight once, so memory soon limits it, and not the cores. */
export const MOST_THREADS = 8;

export interface Helper {
  postMessage(letter: Letter, transfer: ArrayBuffer[]): void;
}

/** How a front end lends its cores. */
export interface Threads {
  count: number;
  /** Resolves once a new thread has started WebAssembly and passes its messages to `helper()`. */
  startHelper(): Promise<Helper>;
}
