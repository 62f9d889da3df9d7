import * as tf from '../../compute/tf';
import { computeOnCpu, heapView } from '../../compute/wasm';

const [BETA1, BETA2, EPSILON] = [0.9, 0.999, 1e-8];

/** All flat, and of one size. */
export type AdamState = [weights: tf.Tensor, mean: tf.Tensor, square: tf.Tensor];

/** `size` is the learning rate with Adam's correction for its start. The result's tensors are all new. */
type Update = (state: AdamState, gradient: tf.Tensor, size: number) => AdamState;

export const composedUpdate: Update = ([weights, mean, square], gradient, size) => {
  const nextMean = tf.add(tf.mul(mean, BETA1), tf.mul(gradient, 1 - BETA1));
  const nextSquare = tf.add(tf.mul(square, BETA2), tf.mul(tf.square(gradient), 1 - BETA2));
  const change = tf.div(tf.mul(nextMean, size), tf.add(tf.sqrt(nextSquare), EPSILON));
  return [tf.sub(weights, change), nextMean, nextSquare];
};

/** One pass in place of twelve kernels. It rounds after each operation as they do, so the two agree to the bit. */
export const fusedUpdate: Update = (state, gradient, size) => {
  const { fround } = Math;
  const [beta1, rest1, beta2, rest2, epsilon, step] = [BETA1, 1 - BETA1, BETA2, 1 - BETA2, EPSILON, size].map(fround);
  const next = state.map(({ shape }) => computeOnCpu(shape, [], () => {})) as AdamState;
  const [weights, mean, square, nextWeights, nextMean, nextSquare, slopes] = [...state, ...next, gradient].map(
    heapView,
  );
  for (let i = 0; i < slopes.length; i++) {
    nextMean[i] = fround(mean[i] * beta1) + fround(slopes[i] * rest1);
    nextSquare[i] = fround(square[i] * beta2) + fround(fround(slopes[i] * slopes[i]) * rest2);
    nextWeights[i] =
      weights[i] - fround(fround(nextMean[i] * step) / fround(fround(Math.sqrt(nextSquare[i])) + epsilon));
  }
  return next;
};

/** The state after step number `steps`, from 1. */
export function adamStep(state: AdamState, gradient: tf.Tensor, rate: number, steps: number): AdamState {
  const size = (rate * Math.sqrt(1 - BETA2 ** steps)) / (1 - BETA1 ** steps);
  return (tf.getBackend() === 'webgpu' ? composedUpdate : fusedUpdate)(state, gradient, size);
}
