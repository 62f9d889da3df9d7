import { openBackend, type Backend } from '../src/compute/backend';
import type { BackendChoice, BackendInfo } from '../src/core/backends';
import { Refusal } from '../src/core/refusal';
import { post } from './expose';
import { browserTrials } from './stores';
import { THREAD_COUNT } from './threads';

let opened: Promise<Backend> | undefined;

async function browserGpu(): Promise<GPU> {
  if (navigator.gpu) return navigator.gpu;
  throw new Refusal(self.isSecureContext ? 'This browser has no WebGPU.' : 'WebGPU needs HTTPS or localhost.');
}

/** A worker computes on one back end for life; the page starts another worker to change it. */
export async function start(choice: BackendChoice): Promise<BackendInfo> {
  opened ??= openBackend(choice, {
    gpu: browserGpu,
    trials: browserTrials,
    threads: {
      count: THREAD_COUNT,
      startHelper: (shared) =>
        new Worker(new URL('./helper.worker.ts', import.meta.url), { type: 'module' }).postMessage(shared),
    },
    onFailure: ({ message }) => post({ type: 'fatal', message }),
  });
  const { name, large, reason, device } = await opened;
  return { name, large, reason, device };
}

export function backend(): Promise<Backend> {
  return opened ?? Promise.reject(new Error('The worker was called before it was started.'));
}
