import { openBackend, type Backend, type ComputeHost } from '../src/compute/backend';
import type { BackendChoice, BackendInfo, BackendName, Workload } from '../src/core/backends';
import { Refusal } from '../src/core/refusal';
import { post } from './expose';
import { browserTrials } from './stores';
import { THREAD_COUNT } from './threads';

let opened: Promise<Backend> | undefined;

async function browserGpu(): Promise<GPU> {
  if (navigator.gpu) return navigator.gpu;
  throw new Refusal(self.isSecureContext ? 'This browser has no WebGPU.' : 'WebGPU needs HTTPS or localhost.');
}

function startHelper(): Promise<Worker> {
  const worker = new Worker(new URL('./helper.worker.ts', import.meta.url), { type: 'module' });
  return new Promise((resolve, reject) => {
    worker.onmessage = () => resolve(worker);
    worker.onerror = (event) => {
      event.preventDefault();
      reject(new Refusal('a helper thread could not be loaded'));
    };
  });
}

const host: ComputeHost = {
  gpu: browserGpu,
  time: async (backend, workload) => (await import('../src/benchmark/workloads')).timeWorkload(backend, workload),
  trials: browserTrials,
  threads: { count: THREAD_COUNT, startHelper },
  onFailure: ({ message }) => post({ type: 'fatal', message }),
};

/** A worker computes on one back end for life; the page starts another worker to change it. */
export async function start(choice: BackendChoice): Promise<BackendInfo> {
  const { name, large, timed, reason, device } = await (opened ??= openBackend(choice, host));
  return { name, large, timed, reason, device };
}

/** For a worker that is started only to be asked this, since timing changes its back end. */
export const fasterFor = async (workload: Workload): Promise<BackendName> =>
  (await openBackend('auto', host, workload)).name;

export function backend(): Promise<Backend> {
  return opened ?? Promise.reject(new Error('The worker was called before it was started.'));
}
