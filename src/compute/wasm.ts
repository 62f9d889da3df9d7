import { setWasmPaths, type BackendWasm } from '@tensorflow/tfjs-backend-wasm';
import simd from '@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm?url';
import threaded from '@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-threaded-simd.wasm?url';
import plain from '@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm.wasm?url';
import { Refusal } from '../core/refusal';
import * as tf from './tf';

/** Turns the address that the bundler gave a WebAssembly file into one that this host can load. */
export type WasmLocator = (url: string) => string;

export const OUT_OF_MEMORY = 'The CPU back end is out of memory; use a smaller batch, group or model.';

/** A tensor's values where they lie. Making another tensor may grow the heap, and detach this. */
export const heapView = (tensor: tf.Tensor): Float32Array =>
  (tf.backend() as BackendWasm).typedArrayFromHeap(tensor) as Float32Array;

/** A new tensor, which `write` fills from the values of `inputs` where they lie. It has no gradient. */
export function computeOnCpu(
  shape: number[],
  inputs: tf.Tensor[],
  write: (result: Float32Array, ...values: Float32Array[]) => void,
): tf.Tensor {
  const backend = tf.backend() as BackendWasm;
  const output = tf.engine().makeTensorFromTensorInfo(backend.makeOutput(shape, 'float32'));
  write(heapView(output), ...inputs.map(heapView));
  return output;
}

/**
 * Mends two faults of the WebAssembly matrix product. It is fast only without its transpose flags, and every product's
 * gradient sets one. And it caches its right operand by data and not by shape, so a reshaped tensor used there under
 * a second shape gives wrong numbers and overwrites the heap.
 */
function mendMatMul(): void {
  const product = tf.getKernel(tf.BatchMatMul, 'wasm');
  const transpose = tf.getKernel(tf.Transpose, 'wasm');
  const cachedShapes = new WeakMap<object, number[]>();
  tf.unregisterKernel(tf.BatchMatMul, 'wasm');
  tf.registerKernel({
    ...product,
    kernelFunc({ inputs, attrs, backend }) {
      const copies: tf.TensorInfo[] = [];
      const copy = (x: tf.TensorInfo, flipped: unknown): tf.TensorInfo => {
        const perm = x.shape.map((_, axis, { length }) =>
          flipped && axis >= length - 2 ? 2 * length - 3 - axis : axis,
        );
        copies.push(transpose.kernelFunc({ inputs: { x }, attrs: { perm }, backend }) as tf.TensorInfo);
        return copies[copies.length - 1];
      };
      let { a, b } = inputs as Record<string, tf.TensorInfo>;
      if (attrs?.transposeA) a = copy(a, true);
      if (attrs?.transposeB || !tf.util.arraysEqual(cachedShapes.get(b.dataId) ?? b.shape, b.shape))
        b = copy(b, attrs?.transposeB);
      cachedShapes.set(b.dataId, b.shape);
      const result = product.kernelFunc({ inputs: { a, b }, attrs: { transposeA: false, transposeB: false }, backend });
      for (const { dataId } of copies) (backend as tf.KernelBackend).disposeData(dataId);
      return result;
    },
  });
}

/** The back end takes a failed allocation for address 0, and writes the tensor over its own data. */
function guardHeap(backend: BackendWasm): void {
  const wasm = backend.wasm as unknown as { _malloc(bytes: number): number; _free(address: number): void };
  // On its first call, the function replaces itself.
  wasm._free(wasm._malloc(1));
  const allocate = wasm._malloc;
  wasm._malloc = (bytes) => {
    const address = bytes < 2 ** 32 ? allocate(bytes) : 0;
    if (address === 0 && bytes > 0) throw new Refusal(OUT_OF_MEMORY);
    return address;
  };
}

export async function startWasm(locate: WasmLocator = (url) => url): Promise<void> {
  const first = !tf.engine().registry.wasm;
  if (first) {
    setWasmPaths({
      'tfjs-backend-wasm.wasm': locate(plain),
      'tfjs-backend-wasm-simd.wasm': locate(simd),
      'tfjs-backend-wasm-threaded-simd.wasm': locate(threaded),
    });
    mendMatMul();
    // Its own threads would start eight workers wherever the page is isolated. `threads/team.ts` starts ours when needed.
    tf.env().set('WASM_HAS_MULTITHREAD_SUPPORT', false);
  }
  if (!(await tf.setBackend('wasm'))) throw new Refusal('The WebAssembly back end could not be loaded.');
  if (first) guardHeap(tf.backend() as BackendWasm);
}
