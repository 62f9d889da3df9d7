import { localModels } from '../src/models/local-models';
import type { Runtime } from '../src/models/transformers';
import { expose } from './expose';

async function browserRuntime(): Promise<Runtime> {
  const library = await import('@huggingface/transformers');
  // With no path set, ONNX Runtime loads the copy that is built into the app, and not one from a CDN.
  Object.assign(library.env.backends.onnx.wasm ?? {}, { wasmPaths: undefined });
  // The worker's name is the back end that was chosen for the lab.
  return { library, devices: self.name === 'webgpu' ? ['webgpu', 'wasm'] : ['wasm'] };
}

const handlers = { ...localModels(browserRuntime) };

export type ModelHandlers = typeof handlers;
expose(handlers);
