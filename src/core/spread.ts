import type { Progress } from './job';
import { sum } from './statistics';

type Report = (progress: Progress) => void | Promise<void>;

/**
 * The worker pool of the page, the command line and the library. Each worker takes the next task until none is left, and
 * the results keep the tasks' order, so they do not depend on the pool's size. `report` hears how many tasks are done.
 */
export async function spread<Worker, Task, Result>(
  workers: (Worker | Promise<Worker>)[],
  tasks: Task[],
  run: (worker: Worker, task: Task, report: Report) => Promise<Result>,
  report: Report,
): Promise<Result[]> {
  const results: Result[] = [];
  const shares = workers.map(() => 0);
  let [next, done] = [0, 0];
  const drain = async (started: Worker | Promise<Worker>, place: number): Promise<void> => {
    const worker = await started;
    while (next < tasks.length) {
      const index = next++;
      results[index] = await run(worker, tasks[index], (progress) => {
        // A count of its own, such as of verdicts, says more, and passes as it is.
        if (progress.label) return report(progress);
        shares[place] = Math.max(shares[place], progress.done / progress.total);
        return report({ done: done + sum(shares), total: tasks.length });
      });
      shares[place] = 0;
      done++;
    }
  };
  // After a failure, no further task is begun.
  await Promise.all(workers.map(drain)).finally(() => (next = tasks.length));
  return results;
}
