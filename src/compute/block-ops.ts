import { runShader } from './shader';
import * as tf from './tf';
import { computeOnCpu } from './wasm';

/** The parts of a decoder block between its matrix products. */
export interface BlockOps {
  /** RMS normalisation of each row. [rows, width] and [width] */
  norm(x: tf.Tensor, gain: tf.Tensor, epsilon: number): tf.Tensor;
  /** SwiGLU. [rows, gate then up] → [rows, half as wide] */
  gate(x: tf.Tensor): tf.Tensor;
  /** Rotary positions. `x` is [rows, heads × size]; `cos` and `sin` are [rows, 1, size], the first half of `sin` negated. */
  rotate(x: tf.Tensor, cos: tf.Tensor, sin: tf.Tensor): tf.Tensor;
}

/** These have gradients. */
export const COMPOSED: BlockOps = {
  norm: (x, gain, epsilon) => tf.mul(tf.mul(x, tf.rsqrt(tf.add(tf.mean(tf.mul(x, x), 1, true), epsilon))), gain),
  gate(x) {
    const [gate, up] = tf.split(x, 2, 1);
    return tf.mul(tf.mul(gate, tf.sigmoid(gate)), up);
  },
  rotate(x, cos, sin) {
    const size = cos.shape[2] as number;
    const heads = tf.reshape(x, [x.shape[0], -1, size]);
    const [first, second] = tf.split(tf.reshape(x, [-1, size]), 2, 1);
    const swapped = tf.reshape(tf.concat([second, first], 1), heads.shape);
    return tf.reshape(tf.add(tf.mul(heads, cos), tf.mul(swapped, sin)), x.shape);
  },
};

const NORM_LANES = 32;

/** One dispatch each, in place of five or six. While sampling, a GPU waits on dispatches and not on arithmetic. */
const FUSED_ON_GPU: BlockOps = {
  norm: (X, Gain, epsilon) =>
    runShader({
      inputs: { X, Gain },
      shape: X.shape,
      threads: X.shape[0] * NORM_LANES,
      code: `
        let width = uniforms.gainShape;
        let start = index / ${NORM_LANES} * width;
        var squares = 0.0;
        for (var i = 0; i < width; i++) { squares += X[start + i] * X[start + i]; }
        let scale = inverseSqrt(squares / f32(width) + ${epsilon.toExponential()});
        for (var i = index % ${NORM_LANES}; i < width; i += ${NORM_LANES}) { result[start + i] = X[start + i] * scale * Gain[i]; }`,
    }),
  gate: (X) =>
    runShader({
      inputs: { X },
      shape: [X.shape[0], (X.shape[1] as number) / 2],
      code: `
        let width = uniforms.outShape.y;
        let at = index + index / width * width;
        result[index] = X[at] / (1.0 + exp(min(-X[at], 80.0))) * X[at + width];`,
    }),
  rotate: (X, Cos, Sin) =>
    runShader({
      inputs: { X, Cos, Sin },
      shape: X.shape,
      code: `
        let size = uniforms.cosShape.z;
        let i = index % size;
        let at = index / uniforms.xShape.y * size + i;
        result[index] = X[index] * Cos[at] + X[index - i + (i + size / 2) % size] * Sin[at];`,
    }),
};

/** One pass over the values each, with no tensors in between. */
const FUSED_ON_CPU: BlockOps = {
  norm: (x, gain, epsilon) =>
    computeOnCpu(x.shape, [x, gain], (result, values, gains) => {
      const width = gains.length;
      for (let start = 0; start < values.length; start += width) {
        let squares = 0;
        for (let i = start; i < start + width; i++) squares += values[i] * values[i];
        const scale = 1 / Math.sqrt(squares / width + epsilon);
        for (let i = 0; i < width; i++) result[start + i] = values[start + i] * scale * gains[i];
      }
    }),
  // TensorFlow.js's sigmoid is vectorised, which JavaScript would not be.
  gate: COMPOSED.gate,
  rotate: (x, cos, sin) =>
    computeOnCpu(x.shape, [x, cos, sin], (result, values, cosines, sines) => {
      const [width, size] = [x.shape[1], cos.shape[2]] as number[];
      const half = size >> 1;
      for (let head = 0; head < values.length; head += size) {
        const angles = Math.floor(head / width) * size;
        for (let i = 0, j = half; i < half; i++, j++) {
          result[head + i] = values[head + i] * cosines[angles + i] + values[head + j] * sines[angles + i];
          result[head + j] = values[head + j] * cosines[angles + j] + values[head + i] * sines[angles + j];
        }
      }
    }),
};

/** The fastest on this back end, for work that needs no gradient. */
export const forwardOps = (): BlockOps => (tf.getBackend() === 'webgpu' ? FUSED_ON_GPU : FUSED_ON_CPU);
