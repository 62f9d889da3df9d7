import { resolve } from 'node:path';
import { nodeGpu } from '../src/cli/compute-host';
import { openBackend } from '../src/compute/backend';
import { available } from './needs';

let gpu;
export const testHost = { gpu: () => (gpu ??= nodeGpu()), locateWasm: (url) => resolve(`.${url}`) };
export const openCpu = () => openBackend('cpu', testHost);
export const openGpu = () => openBackend('webgpu', testHost);

export async function hasNodeGpu(what: string) {
  const adapter = await testHost.gpu().then(
    (gpu) => gpu.requestAdapter(),
    () => null,
  );
  return available(what, 'a WebGPU adapter under Node', adapter !== null);
}
