import { byteSize } from '../../core/format';
import { DEFAULT_MODELS } from '../../core/model-setup';
import { Refusal } from '../../core/refusal';
import { sum } from '../../core/statistics';
import type { ModelPlan } from './model-files';

/** Where ONNX Runtime would run a model. Under Node, `memory` is the machine's, in bytes. */
export type ModelDevice = { name: 'wasm' | 'webgpu' } | { name: 'cpu'; memory: number };

/** WebAssembly's addresses have 32 bits. */
const WASM_MEMORY = 2 ** 32;
/** While it loads, the runtime holds both the file and the tensors that it reads from it. */
const LEAST_COPIES = 2;
/** On WebAssembly it also repacks four-bit matrices and transposes tied embeddings. Measured on a replica of Qwen3's export. */
const FOUR_BIT_COPIES = 4.8;

/** Refuses to download an ONNX export that the device could not load. A GPU does not tell its memory, so that is not checked. */
export function refuseUnfit({ name, precision, files }: ModelPlan, device: ModelDevice): void {
  if (precision === 'safetensors') return;
  // On WebGPU, weights in files of their own go straight to the GPU.
  const held = device.name === 'webgpu' ? /\.onnx$/ : /\.onnx(?:_data|$)/;
  const weights = sum(files.map(({ path, bytes }) => (held.test(path) ? bytes : 0)));
  const needed = weights * (device.name === 'wasm' && precision.startsWith('q4') ? FOUR_BIT_COPIES : LEAST_COPIES);
  const [memory, holder] =
    device.name === 'cpu' ? [device.memory, 'this machine has'] : [WASM_MEMORY, 'WebAssembly allows'];
  if (needed > memory)
    throw new Refusal(
      `${name} at ${precision} would need about ${byteSize(needed)} of memory to load, and ${holder} ${byteSize(memory)}, so it is not downloaded. ` +
        `Choose a smaller precision or model, such as ${DEFAULT_MODELS.llm.name} at ${DEFAULT_MODELS.llm.precision}, or use a server.`,
    );
}
