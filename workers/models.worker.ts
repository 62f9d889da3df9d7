import mjs from 'onnxruntime-web/ort-wasm-simd-threaded.mjs?url';
import wasm from 'onnxruntime-web/ort-wasm-simd-threaded.wasm?url';
import { localModels } from '../src/models/llm/local-models';
import type { Runtime } from '../src/models/llm/transformers';
import { expose } from './expose';
import { THREAD_COUNT } from './threads';

async function browserRuntime(): Promise<Runtime> {
  const library = await import('@huggingface/transformers');
  const device = self.name as Runtime['device'];
  // Either way ONNX Runtime comes with the app, and not from a CDN. With no path set it takes its WebGPU build, which
  // lacks some of the CPU's kernels for quantised models, and crashes Safari before version 26.
  const onCpu = { wasmPaths: { mjs, wasm }, numThreads: THREAD_COUNT };
  const onGpu = { wasmPaths: undefined, numThreads: 1 };
  Object.assign(library.env.backends.onnx.wasm ?? {}, device === 'wasm' ? onCpu : onGpu);
  return { library, device };
}

const handlers = { ...localModels(browserRuntime) };

export type ModelHandlers = typeof handlers;
expose(handlers);
