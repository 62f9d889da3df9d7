import * as tf from './tf';
import { currentTeam, type SharedOperation } from './threads/team';

/** The WebAssembly product works on this many columns at a time. */
const COLUMNS_AT_ONCE = 8;

/** `values` is [inputs, outputs] or, if `transposed`, [outputs, inputs]. Each thread gets some of the outputs. */
function sharedProduct(values: Float32Array, inputs: number, transposed: boolean): SharedOperation {
  const outputs = values.length / inputs;
  function columns(from: number, to: number): Float32Array<ArrayBuffer> {
    if (transposed) return values.slice(from * inputs, to * inputs);
    const part = new Float32Array(inputs * (to - from));
    for (let row = 0; row < inputs; row++)
      part.set(values.subarray(row * outputs + from, row * outputs + to), row * (to - from));
    return part;
  }
  return currentTeam().divide(outputs, COLUMNS_AT_ONCE, (first, end) => ({
    kind: 'product',
    values: columns(first, end),
    transposed,
    inputs,
    first,
    outputs,
  }));
}

/** A large matrix that is never trained, held in the layout that the back end multiplies fastest. */
export class FrozenMatrix {
  private readonly outputs: number;
  /** [inputs, outputs] */
  private readonly forward: tf.Tensor | SharedOperation;
  /** [outputs, inputs]. The GPU reads the other one transposed. */
  private readonly backward?: SharedOperation;

  /** `values` is [outputs, inputs], as PyTorch stores it. Gradients can pass only through one that is `differentiable`. */
  constructor(
    values: Float32Array,
    private readonly inputs: number,
    differentiable: boolean,
  ) {
    const outputs = (this.outputs = values.length / inputs);
    if (tf.getBackend() === 'webgpu') {
      this.forward = tf.tidy(() => tf.transpose(tf.tensor2d(values, [outputs, inputs])));
      return;
    }
    this.forward = sharedProduct(values, inputs, true);
    try {
      if (differentiable) this.backward = sharedProduct(values, outputs, false);
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** [rows, inputs] → [rows, outputs] */
  apply(x: tf.Tensor): tf.Tensor {
    const { forward, outputs } = this;
    return tf.customGrad(() => ({
      value: forward instanceof tf.Tensor ? tf.matMul(x, forward) : forward.apply([x.shape[0], outputs], x),
      gradFunc: (dy: tf.Tensor) => this.applyTransposed(dy),
    }))(x);
  }

  /** [rows, outputs] → [rows, inputs] */
  applyTransposed(dy: tf.Tensor): tf.Tensor {
    if (this.forward instanceof tf.Tensor) return tf.matMul(dy, this.forward, false, true);
    if (!this.backward) throw new Error('This matrix was not made differentiable.');
    return this.backward.apply([dy.shape[0], this.inputs], dy);
  }

  dispose(): void {
    this.forward.dispose();
    this.backward?.dispose();
  }
}
