import { range } from 'es-toolkit';
import { assemble } from './assembler';
import { Heap } from './heap';
import { ROUTINES } from './routines';
import { JOB_SIZE, joinTeam, type Shared, type Threads } from './team';

export interface Kernels {
  heap: Heap;
  /** Calls a routine as `(task, ...values)` for each task, across the threads, and returns when all are done. */
  run(routine: keyof typeof ROUTINES, tasks: number, values: number[]): void;
}

export function startKernels(threads?: Threads): Kernels {
  const helpers = range((threads?.count ?? 1) - 1);
  const isShared = helpers.length > 0;
  const heap = new Heap(isShared);
  const shared: Shared = {
    module: new WebAssembly.Module(assemble(Object.values(ROUTINES), isShared)),
    memory: heap.memory,
    job: new Int32Array(new (isShared ? SharedArrayBuffer : ArrayBuffer)(4 * JOB_SIZE)),
  };
  helpers.forEach(() => threads?.startHelper(shared));
  const [{ lead }, names] = [joinTeam(shared), Object.keys(ROUTINES)];
  return { heap, run: (routine, tasks, values) => lead(names.indexOf(routine), tasks, values) };
}
