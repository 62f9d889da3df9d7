import { PackedMatrix } from './simd/matrix';
import * as tf from './tf';
import { computeOnCpu, cpuKernels } from './wasm';

/** A large matrix that is never trained, held in the layout that the back end multiplies fastest. */
export class FrozenMatrix {
  /** [inputs, outputs] */
  private readonly forward: tf.Tensor2D | PackedMatrix;
  /** [outputs, inputs]. The GPU reads the other one transposed. */
  private readonly backward?: PackedMatrix;

  /** `values` is [outputs, inputs], as PyTorch stores it. Gradients can pass only through one that is `differentiable`. */
  constructor(values: Float32Array, inputs: number, differentiable: boolean) {
    const outputs = values.length / inputs;
    if (tf.getBackend() === 'webgpu') {
      this.forward = tf.tidy(() => tf.transpose(tf.tensor2d(values, [outputs, inputs])));
      return;
    }
    this.forward = new PackedMatrix(cpuKernels(), values, inputs, outputs, false);
    try {
      if (differentiable) this.backward = new PackedMatrix(cpuKernels(), values, outputs, inputs, true);
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** [rows, inputs] → [rows, outputs] */
  apply(x: tf.Tensor): tf.Tensor {
    return tf.customGrad((input) => ({
      value: multiply(input as tf.Tensor, this.forward),
      gradFunc: (dy: tf.Tensor) => this.applyTransposed(dy),
    }))(x);
  }

  /** [rows, outputs] → [rows, inputs] */
  applyTransposed(dy: tf.Tensor): tf.Tensor {
    if (!(this.forward instanceof PackedMatrix)) return tf.matMul(dy, this.forward, false, true);
    if (!this.backward) throw new Error('This matrix was not made differentiable.');
    return multiply(dy, this.backward);
  }

  dispose(): void {
    this.forward.dispose();
    this.backward?.dispose();
  }
}

function multiply(x: tf.Tensor, matrix: tf.Tensor2D | PackedMatrix): tf.Tensor {
  if (!(matrix instanceof PackedMatrix)) return tf.matMul(x, matrix);
  return computeOnCpu([x.shape[0], matrix.outputs], [x], (result, values) => matrix.multiply(values, result));
}
