import { Refusal } from '../core/refusal';
import * as tf from './tf';

// For L = ½‖xW‖², ∂L/∂W = xᵀxW. The entries are small whole numbers, exact in any float format.
const X = [
  [1, 2],
  [3, 4],
];
const W = [
  [1, -1],
  [0, 2],
];
const GRADIENT = [10, 18, 14, 26];

/** Some drivers get a forward pass right and return zeros for its gradient, so check one that is known. */
export async function selfTest(): Promise<void> {
  const gradient = tf.tidy(() => {
    const loss = (w: tf.Tensor): tf.Tensor => tf.mul(0.5, tf.sum(tf.square(tf.matMul(X, w))));
    return tf.grad(loss)(tf.tensor2d(W));
  });
  const values = await gradient.data().finally(() => gradient.dispose());
  if (!GRADIENT.every((expected, i) => Math.abs(values[i] - expected) < 1e-3)) {
    throw new Refusal(`The self-test expected the gradient ${GRADIENT.join(', ')} and got ${values.join(', ')}.`);
  }
}
