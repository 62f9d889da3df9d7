import tgpu, { d, type TgpuBindGroupLayout, type TgpuLayoutEntry } from 'typegpu';
import { byteSize } from '../core/format';
import { Refusal } from '../core/refusal';
import type { Backend } from './backend';
import type { GuardedDevice } from './device';
import { paced, type Slice } from './pace';

type KernelArray = Float32Array<ArrayBuffer> | Int32Array<ArrayBuffer>;
type KernelArrays<Arrays> = Record<keyof Arrays, KernelArray>;

type Work = (thread: number, step: number) => void;

/** Gives the work of one step of one thread. `io.$` is typed arrays on the CPU, and storage buffers in WGSL. */
export type KernelSource<Arrays> = (io: { $: Arrays }) => Work;

/** One source file, imported twice: as it is for WGSL, and with `?cpu` for plain JavaScript. */
export interface Kernel<Arrays> {
  gpu: KernelSource<Arrays>;
  cpu: KernelSource<Arrays>;
  /** The arrays that the kernel changes. */
  writes: (keyof Arrays & string)[];
}

// Threads here are long and few, so small workgroups spread them over more of the GPU.
const WORKGROUP_SIZE = 32;

/** Runs `threads` threads, each through `steps` steps in turn, and leaves their results in `arrays`. */
export async function runKernel<Arrays extends KernelArrays<Arrays>>(
  { gpu }: Backend,
  kernel: Kernel<Arrays>,
  arrays: Arrays,
  threads: number,
  steps = 1,
): Promise<void> {
  if (gpu) return gpu.checked(() => runOnGpu(gpu, kernel, arrays, threads, steps));
  const io = { $: arrays };
  const closure = closures.get(kernel) ?? { io, work: kernel.cpu(io) };
  closures.set(kernel, closure);
  closure.io.$ = arrays;
  for (let thread = 0; thread < threads; thread++) for (let step = 0; step < steps; step++) closure.work(thread, step);
}

// The JavaScript engine inlines a closure's helpers only while there is a single copy of it.
const closures = new WeakMap<object, { io: { $: unknown }; work: Work }>();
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
  const io = layout as unknown as { $: Arrays & { slice: Int32Array } };
  const work = kernel.gpu(io);
  const main = tgpu.computeFn({ in: { id: d.builtin.globalInvocationId }, workgroupSize: [WORKGROUP_SIZE] })((
    input,
  ) => {
    'use gpu';
    const thread = io.$.slice[0] + d.i32(input.id.x);
    if (thread < io.$.slice[1]) for (let step = io.$.slice[2]; step < io.$.slice[3]; step++) work(thread, step);
  });
  const root = tgpu.initFromDevice({ device });
  const pipeline = root.unwrap(root.createComputePipeline({ compute: main }));
  compiled.set(kernel, pipeline);
  return pipeline;
}

/** The arrays stay on the GPU between dispatches, and are read back once. */
async function runOnGpu<Arrays extends KernelArrays<Arrays>>(
  gpu: GuardedDevice,
  kernel: Kernel<Arrays>,
  arrays: Arrays,
  threads: number,
  steps: number,
): Promise<void> {
  const { device } = gpu;
  const bound = Object.entries<KernelArray>({ ...arrays, slice: new Int32Array(4) });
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

  const entries = [...buffers.values()].map((buffer, binding) => ({ binding, resource: { buffer } }));
  const bindGroup = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  const readBacks = kernel.writes.map((name) => ({
    name,
    staging: device.createBuffer({ size: arrays[name].byteLength, usage: COPY_DST | MAP_READ }),
  }));

  async function dispatch(slice: Slice): Promise<number> {
    const started = performance.now();
    device.queue.writeBuffer(buffers.get('slice') as GPUBuffer, 0, Int32Array.from(slice));
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindGroup);
    pass.dispatchWorkgroups(Math.ceil((slice[1] - slice[0]) / WORKGROUP_SIZE));
    pass.end();
    device.queue.submit([encoder.finish()]);
    await device.queue.onSubmittedWorkDone();
    return performance.now() - started;
  }

  async function read(): Promise<void> {
    const encoder = device.createCommandEncoder();
    for (const { name, staging } of readBacks)
      encoder.copyBufferToBuffer(buffers.get(name) as GPUBuffer, 0, staging, 0, staging.size);
    device.queue.submit([encoder.finish()]);
    await Promise.all(readBacks.map(({ staging }) => staging.mapAsync(GPUMapMode.READ)));
    for (const { name, staging } of readBacks) {
      const { buffer, byteOffset, byteLength } = arrays[name];
      new Uint8Array(buffer, byteOffset, byteLength).set(new Uint8Array(staging.getMappedRange()));
    }
  }

  try {
    await paced(threads, steps, (slice) => gpu.checked(() => dispatch(slice)));
    await gpu.checked(read);
  } finally {
    for (const buffer of [...buffers.values(), ...readBacks.map(({ staging }) => staging)]) buffer.destroy();
  }
}
