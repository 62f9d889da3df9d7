import tgpu, { d, type TgpuBindGroupLayout, type TgpuLayoutEntry } from 'typegpu';
import { byteSize } from '../core/format';
import { Refusal } from '../core/refusal';
import type { Backend } from './backend';

type KernelArray = Float32Array<ArrayBuffer> | Int32Array<ArrayBuffer>;
type KernelArrays<Arrays> = Record<keyof Arrays, KernelArray>;

/** Gives the work of one thread. `io.$` is typed arrays on the CPU, and storage buffers in WGSL. */
export type KernelSource<Arrays> = (io: { $: Arrays }) => (thread: number) => void;

/** One source file, imported twice: as it is for WGSL, and with `?cpu` for plain JavaScript. */
export interface Kernel<Arrays> {
  gpu: KernelSource<Arrays>;
  cpu: KernelSource<Arrays>;
  /** The arrays that the kernel changes. */
  writes: (keyof Arrays & string)[];
}

// Threads here are long and few, so small workgroups spread them over more of the GPU.
const WORKGROUP_SIZE = 32;

/** Runs `threads` threads, in one dispatch on WebGPU, and leaves their results in `arrays`. */
export async function runKernel<Arrays extends KernelArrays<Arrays>>(
  { gpu }: Backend,
  kernel: Kernel<Arrays>,
  arrays: Arrays,
  threads: number,
): Promise<void> {
  if (gpu) return gpu.checked(() => dispatch(gpu.device, kernel, arrays, threads));
  const io = { $: arrays };
  const closure = closures.get(kernel) ?? { io, work: kernel.cpu(io) };
  closures.set(kernel, closure);
  closure.io.$ = arrays;
  for (let thread = 0; thread < threads; thread++) closure.work(thread);
}

// The JavaScript engine inlines a closure's helpers only while there is a single copy of it.
const closures = new WeakMap<object, { io: { $: unknown }; work: (thread: number) => void }>();
const pipelines = new WeakMap<GPUDevice, WeakMap<object, GPUComputePipeline>>();

function compile<Arrays extends KernelArrays<Arrays>>(
  device: GPUDevice,
  kernel: Kernel<Arrays>,
  arrays: [string, KernelArray][],
): GPUComputePipeline {
  const compiled = pipelines.get(device) ?? new WeakMap<object, GPUComputePipeline>();
  pipelines.set(device, compiled);
  const known = compiled.get(kernel);
  if (known) return known;

  const entries = arrays.map(([name, array]): [string, TgpuLayoutEntry] => [
    name,
    {
      storage: d.arrayOf(array instanceof Int32Array ? d.i32 : d.f32),
      access: kernel.writes.some((written) => written === name) ? 'mutable' : 'readonly',
      visibility: ['compute'],
    },
  ]);
  const layout: TgpuBindGroupLayout = tgpu.bindGroupLayout(Object.fromEntries(entries));
  const io = layout as unknown as { $: Arrays & { threads: Int32Array } };
  const work = kernel.gpu(io);
  const main = tgpu.computeFn({ in: { id: d.builtin.globalInvocationId }, workgroupSize: [WORKGROUP_SIZE] })((
    input,
  ) => {
    'use gpu';
    const thread = d.i32(input.id.x);
    if (thread < io.$.threads[0]) work(thread);
  });
  const root = tgpu.initFromDevice({ device });
  const pipeline = root.unwrap(root.createComputePipeline({ compute: main }));
  compiled.set(kernel, pipeline);
  return pipeline;
}

async function dispatch<Arrays extends KernelArrays<Arrays>>(
  device: GPUDevice,
  kernel: Kernel<Arrays>,
  arrays: Arrays,
  threads: number,
): Promise<void> {
  const bound = Object.entries<KernelArray>({ ...arrays, threads: Int32Array.of(threads) });
  bound.sort(([a], [b]) => a.localeCompare(b));
  const largest = Math.max(...bound.map(([, array]) => array.byteLength));
  if (largest > device.limits.maxStorageBufferBindingSize) {
    throw new Refusal(`This needs a ${byteSize(largest)} buffer, more than the GPU allows; use the CPU back end.`);
  }

  const pipeline = compile(device, kernel, bound);
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const buffers = new Map<string, GPUBuffer>();
  for (const [name, array] of bound) {
    const buffer = device.createBuffer({ size: array.byteLength, usage: STORAGE | COPY_SRC | COPY_DST });
    device.queue.writeBuffer(buffer, 0, array.buffer, array.byteOffset, array.byteLength);
    buffers.set(name, buffer);
  }

  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  const entries = [...buffers.values()].map((buffer, binding) => ({ binding, resource: { buffer } }));
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(Math.ceil(threads / WORKGROUP_SIZE));
  pass.end();
  const readBacks = kernel.writes.map((name) => {
    const staging = device.createBuffer({ size: arrays[name].byteLength, usage: COPY_DST | MAP_READ });
    encoder.copyBufferToBuffer(buffers.get(name) as GPUBuffer, 0, staging, 0, staging.size);
    return { staging, array: arrays[name] };
  });
  device.queue.submit([encoder.finish()]);

  try {
    await Promise.all(readBacks.map(({ staging }) => staging.mapAsync(GPUMapMode.READ)));
    for (const { staging, array } of readBacks) {
      new Uint8Array(array.buffer, array.byteOffset, array.byteLength).set(new Uint8Array(staging.getMappedRange()));
    }
  } finally {
    for (const buffer of [...buffers.values(), ...readBacks.map(({ staging }) => staging)]) buffer.destroy();
  }
}
