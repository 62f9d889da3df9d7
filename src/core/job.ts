import type { Stage } from './run';
import type { Drafts } from './samples';

export interface Progress {
  done: number;
  total: number;
  /** What is being counted, when a model is at work or the data is being read. */
  label?: string;
  /** Where a method is in its loop. */
  stage?: Stage;
  /** Whole each time, since a report may be dropped. */
  drafts?: Drafts;
}

/** Long work reports through this. Awaiting `report` lets the front end hear a cancellation, and throws after one. */
export interface Job {
  signal: AbortSignal;
  report(progress: Progress): Promise<void>;
}

export function createJob(
  onProgress: (progress: Progress) => void | Promise<void> = () => {},
  signal: AbortSignal = new AbortController().signal,
): Job {
  return {
    signal,
    async report(progress) {
      await onProgress(progress);
      signal.throwIfAborted();
    },
  };
}

/** A part of a job, from `start` for `length` of the whole. A model's own count of verdicts says more, and passes as it is. */
export function partOf(job: Job, start: number, length: number): Job {
  return createJob(
    (progress) =>
      job.report(progress.label ? progress : { done: start + (length * progress.done) / progress.total, total: 1 }),
    job.signal,
  );
}
