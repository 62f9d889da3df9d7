/** What the threads of a team have in common. */
export interface Shared {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  /** The job in hand: three counters, its routine, its number of tasks, and its arguments. */
  job: Int32Array;
}

export const JOB_SIZE = 16;

/** How a front end lends its cores. */
export interface Threads {
  count: number;
  /** Starts a thread that calls `joinTeam(shared).help()`. */
  startHelper(shared: Shared): void;
}

/** A pass reads every weight once, so memory soon limits it, and not the cores. */
export const MOST_THREADS = 8;

export interface Member {
  /** Calls a routine as `(task, ...values)` for each task, and returns when all are done. One thread may call this. */
  lead(routine: number, tasks: number, values: number[]): void;
  /** Takes tasks for as long as the thread lives. */
  help(): never;
}

/**
 * Threads claim tasks one at a time, so a helper that is slow or has not started delays nothing but the task that it
 * holds. Under Node this function's text is a helper's whole script, so it may use nothing from outside itself.
 */
export function joinTeam({ module, memory, job }: Shared): Member {
  const [UNCLAIMED, UNFINISHED, FAILED, ROUTINE, TASKS, VALUES] = [0, 1, 2, 3, 4, 5];
  /** About 0.2 ms. Most gaps between jobs are shorter, and waking from sleep takes as long as a small job. */
  const SPINS = 20_000;
  const routines = Object.values(new WebAssembly.Instance(module, { env: { memory } }).exports) as CallableFunction[];
  const given = Array.from({ length: 1 + job.length - VALUES }, () => 0);

  function awaitChange(counter: number, from: number): void {
    for (let spin = 0; spin < SPINS; spin++) if (Atomics.load(job, counter) !== from) return;
    Atomics.wait(job, counter, from);
  }

  function takeTasks(): void {
    for (let left; (left = Atomics.load(job, UNCLAIMED)) > 0;) {
      if (Atomics.compareExchange(job, UNCLAIMED, left, left - 1) !== left) continue;
      // Only now may the job be read, since it cannot change while a task is unfinished.
      try {
        for (let i = 1; i < given.length; i++) given[i] = job[VALUES + i - 1];
        given[0] = job[TASKS] - left;
        routines[job[ROUTINE]](...given);
      } catch {
        Atomics.store(job, FAILED, 1);
      }
      if (Atomics.sub(job, UNFINISHED, 1) === 1) Atomics.notify(job, UNFINISHED);
    }
  }

  return {
    lead(routine, tasks, values) {
      job.set([tasks, 0, routine, tasks, ...values], UNFINISHED);
      Atomics.store(job, UNCLAIMED, tasks);
      if (tasks > 1) Atomics.notify(job, UNCLAIMED, tasks - 1);
      takeTasks();
      for (let left; (left = Atomics.load(job, UNFINISHED)) > 0;) awaitChange(UNFINISHED, left);
      if (job[FAILED]) throw new Error('A WebAssembly kernel failed.');
    },
    help() {
      for (;;) {
        takeTasks();
        awaitChange(UNCLAIMED, 0);
      }
    },
  };
}
