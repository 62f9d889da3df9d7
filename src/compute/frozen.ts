import type { BackendWasm } from '@tensorflow/tfjs-backend-wasm';
import * as tf from './tf';

/**
 * The WebAssembly product keeps a packed copy of its right operand, and from then on reads only that. Freeing the
 * original halves a model's memory. The tensor is afterwards good for nothing but being a right operand.
 */
function keepOnlyPacked(matrix: tf.Tensor2D): tf.Tensor2D {
  tf.tidy(() => void tf.matMul(tf.zeros([1, matrix.shape[0]]), matrix));
  const { wasm, dataIdMap } = tf.backend() as BackendWasm;
  const data = dataIdMap.get(matrix.dataId);
  (wasm as unknown as { _free(offset: number): void })._free(data.memoryOffset);
  data.memoryOffset = 0;
  return matrix;
}

/** A large matrix that is never trained, held in the layout that the back end multiplies fastest. */
export class FrozenMatrix {
  /** [inputs, outputs] */
  private readonly forward: tf.Tensor2D;
  /** [outputs, inputs]. The GPU reads the other one transposed. */
  private readonly backward?: tf.Tensor2D;

  /** `values` is [outputs, inputs], as PyTorch stores it. Gradients can pass only through one that is `differentiable`. */
  constructor(values: Float32Array, inputs: number, differentiable: boolean) {
    const stored = tf.tensor2d(values, [values.length / inputs, inputs]);
    const onCpu = tf.getBackend() === 'wasm';
    this.forward = tf.transpose(stored);
    if (onCpu && differentiable) this.backward = keepOnlyPacked(stored);
    else stored.dispose();
    if (onCpu) keepOnlyPacked(this.forward);
  }

  /** [rows, inputs] → [rows, outputs] */
  apply(x: tf.Tensor): tf.Tensor {
    return tf.customGrad((input) => ({
      value: tf.matMul(input as tf.Tensor, this.forward),
      gradFunc: (dy: tf.Tensor) => this.applyTransposed(dy),
    }))(x);
  }

  /** [rows, outputs] → [rows, inputs] */
  applyTransposed(dy: tf.Tensor): tf.Tensor {
    if (tf.getBackend() === 'webgpu') return tf.matMul(dy, this.forward, false, true);
    if (!this.backward) throw new Error('This matrix was not made differentiable.');
    return tf.matMul(dy, this.backward);
  }

  dispose(): void {
    this.forward.dispose();
    this.backward?.dispose();
  }
}
