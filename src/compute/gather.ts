import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import * as tf from './tf';

const WORKGROUP = 64;

// Each output sums its own contributions in order. The built-in scatter adds atomically, in an order that varies.
tf.registerKernel({
  kernelName: 'OrderedScatter',
  backendName: 'webgpu',
  kernelFunc({ inputs, attrs, backend }) {
    const size = attrs?.size as number;
    const program = {
      shaderKey: 'OrderedScatter',
      variableNames: ['Indices', 'Updates'],
      outputShape: [size],
      size: true,
      workgroupSize: [WORKGROUP, 1, 1] as [number, number, number],
      dispatchLayout: { x: [0] },
      dispatch: [Math.ceil(size / WORKGROUP), 1, 1] as [number, number, number],
      getUserCode: () => `
        fn main(index: i32) {
          if (index >= uniforms.size) { return; }
          var total = 0.0;
          for (var i = 0; i < uniforms.indicesShape; i++) {
            if (Indices[i] == index) { total += Updates[i]; }
          }
          setOutputAtIndex(index, total);
        }`,
    };
    return (backend as WebGPUBackend).runWebGPUProgram(
      program,
      [inputs.indices, inputs.updates] as tf.TensorInfo[],
      'float32',
    );
  },
});

/**
 * The entries of `values` at flat `indices`, [n]. The gradient of `tf.gather` is missing on WebAssembly and does not
 * repeat exactly on WebGPU, so this brings its own.
 */
export function gatherFlat(values: tf.Tensor, indices: tf.Tensor1D): tf.Tensor {
  const { size } = values;
  const scatter = (updates: tf.Tensor, [at]: tf.Tensor[]): tf.Tensor =>
    tf.getBackend() === 'webgpu'
      ? tf.engine().runKernel<tf.Tensor>('OrderedScatter', { indices: at, updates }, { size })
      : tf.scatterND(tf.reshape(at, [-1, 1]), updates, [size]);
  return tf.customGrad((flat, save) => {
    (save as tf.GradSaveFunc)([indices]);
    return { value: tf.gather(flat as tf.Tensor, indices), gradFunc: scatter };
  })(tf.reshape(values, [size]));
}
