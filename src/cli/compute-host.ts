import { fileURLToPath } from 'node:url';
import type { Backend, ComputeHost } from '../compute/backend';
import type { BackendChoice, Workload } from '../core/backends';
import { Refusal } from '../core/refusal';
import { diskFiles } from './disk-stores';
import { nodeThreads } from './threads';

/** WebGPU under Node is Dawn, from the optional `webgpu` package. */
export async function nodeGpu(): Promise<GPU> {
  const dawn = await import('webgpu').catch(() => {
    throw new Refusal('The optional package "webgpu" is not installed or does not load here (npm install webgpu).');
  });
  const gpu = dawn.create([]);
  // TensorFlow.js looks for these globals. They also keep Dawn's instance from being collected while in use.
  Object.assign(globalThis, dawn.globals);
  Object.defineProperty(globalThis, 'navigator', { value: { gpu, userAgent: '' }, configurable: true });
  return gpu;
}

export const locateWasm = (url: string): string => fileURLToPath(new URL(`.${url}`, import.meta.url));

const host: ComputeHost = {
  gpu: nodeGpu,
  time: async (backend, workload) => (await import('../benchmark/workloads')).timeWorkload(backend, workload),
  trials: diskFiles('trials-v1'),
  locateWasm,
};

export async function startNodeBackend(choice: BackendChoice, workload?: Workload): Promise<Backend> {
  return (await import('../compute/backend')).openBackend(choice, { ...host, threads: nodeThreads() }, workload);
}

/** Also says on standard error which it is, and why. */
export async function openNodeBackend(choice: BackendChoice, workload?: Workload): Promise<Backend> {
  const backend = await startNodeBackend(choice, workload);
  console.error(`Back end: ${backend.name}. ${backend.reason}`);
  return backend;
}
