import type { BackendWasm } from '@tensorflow/tfjs-backend-wasm';
import * as tf from '../tf';
import { heapView } from '../wasm';
import type { Part, ProductShare } from './parts';

/**
 * The WebAssembly product keeps a packed copy of its right operand, and from then on reads only that. Freeing the
 * original halves a model's memory. The tensor is afterwards good for nothing but being a right operand.
 */
function keepOnlyPacked(matrix: tf.Tensor): tf.Tensor {
  tf.matMul(tf.zeros([1, matrix.shape[0]]), matrix);
  const { wasm, dataIdMap } = tf.backend() as BackendWasm;
  const data = dataIdMap.get(matrix.dataId);
  (wasm as unknown as { _free(offset: number): void })._free(data.memoryOffset);
  data.memoryOffset = 0;
  return matrix;
}

export function productPart({ values, transposed, inputs, first, outputs }: ProductShare): Part {
  const columns = values.length / inputs;
  const upright = (): tf.Tensor =>
    transposed ? tf.transpose(tf.tensor2d(values, [columns, inputs])) : tf.tensor2d(values, [inputs, columns]);
  const matrix = tf.tidy(() => keepOnlyPacked(tf.tidy(upright)));
  return multiplier(matrix, first, outputs);
}

// Apart from `productPart`, so that its closures do not keep the unpacked values alive.
function multiplier(matrix: tf.Tensor, first: number, outputs: number): Part {
  const [inputs, columns] = matrix.shape;
  return {
    run: (result, x) =>
      tf.tidy(() => {
        const rows = x.length / inputs;
        const product = heapView(tf.matMul(tf.tensor2d(x, [rows, inputs]), matrix));
        for (let row = 0; row < rows; row++)
          result.set(product.subarray(row * columns, (row + 1) * columns), row * outputs + first);
      }),
    dispose: () => matrix.dispose(),
  };
}
