import type { Job } from '../src/core/job';
import type { ModelChoice, ServerSetup } from '../src/core/model-setup';
import { messageOf } from '../src/core/refusal';
import type { ModelDevice } from '../src/data/model-files/fit';
import { ModelClients } from '../src/models/services';
import type { LocalModels } from '../src/models/llm/local-models';
import { servedModels, testJudges } from '../src/models/llm/server/connection-test';
import { backend } from './compute';
import { Connection } from './connection';
import type { ModelHandlers } from './models.worker';
import type { InputOf, OutputOf } from './protocol';
import { browserResults } from './stores';

let connection: Connection<ModelHandlers> | undefined;
/** Why models no longer run on WebGPU. */
let gpuProblem: string | undefined;
let removals = 0;

const nextDevice = async (): Promise<'webgpu' | 'wasm'> =>
  (await backend()).large === 'webgpu' && !gpuProblem ? 'webgpu' : 'wasm';

/**
 * transformers.js has a worker of its own, on one device. After one failure the library fails every later call, so a
 * failure ends the worker. What failed on WebGPU is tried again in a fresh one, on WebAssembly.
 */
async function ask<Name extends keyof ModelHandlers>(
  name: Name,
  input: InputOf<ModelHandlers, Name>,
  signal: AbortSignal,
): Promise<OutputOf<ModelHandlers, Name>> {
  const device = await nextDevice();
  const before = removals;
  const worker = (connection ??= new Connection(
    new Worker(new URL('./models.worker.ts', import.meta.url), /* @vite-ignore */ { type: 'module', name: device }),
    () => (connection = undefined),
  ));
  try {
    return await worker.call(name, input, { signal });
  } catch (error) {
    if (signal.aborted || removals !== before) throw error;
    worker.die(messageOf(error));
    // If WebAssembly fails too, the fault was the model's, and the next one may have the GPU.
    gpuProblem = device === 'webgpu' ? messageOf(error) : undefined;
    if (device === 'wasm') throw error;
    return ask(name, input, signal);
  }
}

const local: LocalModels = {
  device: async (input, { signal }) =>
    (await ask('device', input, signal)) + (gpuProblem ? `; on webgpu, ${gpuProblem}` : ''),
  embed: (input, { signal }) => ask('embed', input, signal),
  read: (input, { signal }) => ask('read', input, signal),
  judge: (input, { signal }) => ask('judge', input, signal),
  complete: (input, { signal }) => ask('complete', input, signal),
};

export const clients = new ModelClients(
  local,
  { fetch: (input, init) => fetch(input, init), origin: location.origin },
  browserResults,
);

export const modelHandlers = {
  /** Where a model would run. Half floats need a GPU that has them. */
  async modelDevice({ precision }: ModelChoice): Promise<ModelDevice> {
    const name = await nextDevice();
    if (name === 'wasm' || precision !== 'q4f16') return { name };
    return { name: (await navigator.gpu.requestAdapter())?.features.has('shader-f16') ? name : 'wasm' };
  },
  loadModel: (input: Parameters<LocalModels['device']>[0], job: Job) => local.device(input, job),
  /** Ending the worker is the only way to be sure of getting a model's memory back. */
  async unloadModels() {
    [removals, gpuProblem] = [removals + 1, undefined];
    connection?.die('The model was removed.');
    await (await import('../src/models/llm/decoder/base')).unloadIdleDecoders();
  },
  serverModels: ({ server, place }: { server: ServerSetup; place: number }, job: Job) =>
    servedModels(clients.judges(server)[place], clients.network, job.signal),
  testServer: (server: ServerSetup, job: Job) => testJudges(clients.judges(server), clients.network, job.signal),
  modelStatus: async (server: ServerSetup) => ({ usage: clients.usageOf(server), storeProblem: clients.storeProblem }),
};
