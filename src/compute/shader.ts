import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import * as tf from './tf';

const WORKGROUP = 64;

interface Shader {
  /** Arrays by their names in `code`. The shape of `X` is `uniforms.xShape`. */
  inputs: Record<string, tf.Tensor>;
  shape: number[];
  /** Each has its `index`. By default there is one for each entry of the result. */
  threads?: number;
  /** The body of a thread, which writes to `result`. Each different text is compiled once. */
  code: string;
  /** A tensor to write into, in place of a new one. */
  into?: tf.Tensor;
}

/** Runs WGSL among TensorFlow.js's own operations. It has no gradient. */
export function runShader({ inputs, shape, threads = tf.util.sizeFromShape(shape), code, into }: Shader): tf.Tensor {
  const program = {
    shaderKey: code,
    variableNames: Object.keys(inputs),
    outputShape: shape,
    uniforms: 'threads: i32,',
    workgroupSize: [WORKGROUP, 1, 1] as [number, number, number],
    dispatchLayout: { x: shape.map((_, axis) => axis) },
    dispatch: [Math.ceil(threads / WORKGROUP), 1, 1] as [number, number, number],
    getUserCode: () => `fn main(index: i32) { if (index >= uniforms.threads) { return; } ${code} }`,
  };
  const backend = tf.backend() as WebGPUBackend;
  const output = backend.runWebGPUProgram(
    program,
    Object.values(inputs),
    'float32',
    [{ type: 'int32', data: [threads] }],
    into,
  );
  return into ?? tf.engine().makeTensorFromTensorInfo(output);
}
