import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { nodeGpu } from '../src/cli/compute-host';
import { nodeThreads } from '../src/cli/threads';
import { openBackend } from '../src/compute/backend';
import { available } from './needs';

let gpu;
export const testHost = { gpu: () => (gpu ??= nodeGpu()), locateWasm: (url) => resolve(`.${url}`) };
export const openCpu = () => openBackend('cpu', testHost);
/** A helper thread cannot run from source, so this needs the command line's build. */
export const builtThreads = (count: number) => nodeThreads(count, pathToFileURL('dist/cli/').href);
export const openThreaded = (threads = builtThreads(2)) => openBackend('cpu', { ...testHost, threads });
export const openGpu = () => openBackend('webgpu', testHost);

export async function hasNodeGpu(what: string) {
  const adapter = await testHost.gpu().then(
    (gpu) => gpu.requestAdapter(),
    () => null,
  );
  return available(what, 'a WebGPU adapter under Node', adapter !== null);
}
