import type { Job } from '../src/core/job';
import type { ServerSetup } from '../src/core/model-setup';
import { ModelBench } from '../src/lab/services';
import type { LocalModels } from '../src/models/local-models';
import { testConnection } from '../src/models/server/connection-test';
import { backend } from './compute';
import { Connection } from './connection';
import type { ModelHandlers } from './models.worker';
import { browserResults } from './stores';

let connection: Connection<ModelHandlers> | undefined;

/** transformers.js has a worker of its own, started when it is first needed and again after it dies. */
async function modelsWorker(): Promise<Connection<ModelHandlers>> {
  const { large: name } = await backend();
  connection ??= new Connection(
    new Worker(new URL('./models.worker.ts', import.meta.url), /* @vite-ignore */ { type: 'module', name }),
    () => (connection = undefined),
  );
  return connection;
}

const local: LocalModels = {
  device: async (input, { signal }) => (await modelsWorker()).call('device', input, { signal }),
  embed: async (input, { signal }) => (await modelsWorker()).call('embed', input, { signal }),
  judge: async (input, { signal }) => (await modelsWorker()).call('judge', input, { signal }),
  complete: async (input, { signal }) => (await modelsWorker()).call('complete', input, { signal }),
};

export const bench = new ModelBench(
  local,
  { fetch: (input, init) => fetch(input, init), origin: location.origin },
  browserResults,
);

export const modelHandlers = {
  loadModel: (input: Parameters<LocalModels['device']>[0], job: Job) => local.device(input, job),
  /** Ending the worker is the only way to be sure of getting a model's memory back. */
  async unloadModels() {
    connection?.die('The model was removed.');
    await (await import('../src/models/decoder/base')).unloadIdleDecoders();
  },
  testServer: (server: ServerSetup, job: Job) => testConnection(bench.server(server), bench.network, job.signal),
  modelStatus: async (server: ServerSetup) => ({ usage: bench.usageOf(server), storeProblem: bench.storeProblem }),
};
