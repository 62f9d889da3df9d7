import * as tf from './tf';
import { computeOnCpu } from './wasm';

/** A tensor whose every value `write` sets, without making a tensor meanwhile. On the CPU it writes them where they will lie. */
export function tensorFrom(shape: number[], write: (values: Float32Array) => void): tf.Tensor {
  if (tf.getBackend() !== 'webgpu') return computeOnCpu(shape, [], write);
  const values = new Float32Array(tf.util.sizeFromShape(shape));
  write(values);
  return tf.tensor(values, shape);
}
