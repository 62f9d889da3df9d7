import { version } from '../../package.json';
import { WORKLOADS, type BackendChoice, type BackendInfo, type BackendName, type Workload } from '../core/backends';
import { messageOf, Refusal } from '../core/refusal';
import { GuardedDevice, requestDevice } from './device';
import { selfTest } from './self-test';
import * as tf from './tf';
import type { Threads } from './threads/host';
import { lendThreads } from './threads/team';
import { startWasm, type WasmLocator } from './wasm';

/** What a front end hands in so that the lab can compute. */
export interface ComputeHost {
  /** Throws a Refusal that says why, where there is no WebGPU. */
  gpu(): Promise<GPU>;
  locateWasm?: WasmLocator;
  /** Absent where threads cannot share memory. */
  threads?: Threads;
  /** Hears of a device that fails after it has passed the self-test. */
  onFailure?(failure: Refusal): void;
  /** Milliseconds for a piece of real work. Without it, `auto` takes any GPU. */
  time?(backend: Backend, workload: Workload): Promise<number>;
  /** Where `auto` keeps what it has measured of each device. */
  trials?: { get(key: string): Promise<Blob | undefined>; put(key: string, trials: Blob): Promise<void> };
}

export interface Backend extends BackendInfo {
  /** Present exactly when the name is `webgpu`. */
  gpu?: GuardedDevice;
}

/** Chooses and starts the one back end that this thread computes on. */
export async function openBackend(
  choice: BackendChoice,
  host: ComputeHost,
  workload: Workload = 'compact',
): Promise<Backend> {
  if (choice === 'cpu') return openCpu(host, 'You chose the CPU.');
  try {
    return await (choice === 'auto' ? openFaster(host, workload) : openWebGpu(await adapterOf(host), host));
  } catch (error) {
    if (choice === 'webgpu') throw new Refusal(`WebGPU cannot be used. ${messageOf(error)}`);
    return openCpu(host, messageOf(error));
  }
}

async function adapterOf(host: ComputeHost): Promise<GPUAdapter> {
  const adapter = await (await host.gpu()).requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) throw new Refusal('WebGPU found no graphics adapter.');
  return adapter;
}

const nameOf = ({ info }: GPUAdapter): string => `${info.vendor} ${info.architecture}`.trim() || 'unnamed';

/** Milliseconds for one kind of work. */
type Trial = Record<BackendName, number>;

const fasterOf = ({ cpu, webgpu }: Trial): BackendName => (webgpu < cpu ? 'webgpu' : 'cpu');

/** A GPU can lose to the CPU where a read-back costs more than the arithmetic. So each kind of work is timed, once a device. */
async function openFaster(host: ComputeHost, workload: Workload): Promise<Backend> {
  const adapter = await adapterOf(host);
  if (adapter.info.isFallbackAdapter)
    throw new Refusal(
      `The only WebGPU adapter (${nameOf(adapter)}) is software, which is slower than the CPU back end.`,
    );

  if (!host.time) return openWebGpu(adapter, host);

  const keyOf = (work: Workload): string =>
    [version, nameOf(adapter), adapter.info.device, adapter.info.description, work].join(' ');
  // A store that fails costs only the timing, which is then done again.
  const kept = async (work: Workload): Promise<Trial | undefined> =>
    host.trials
      ?.get(keyOf(work))
      .then(async (blob) => JSON.parse((await blob?.text()) ?? '') as Trial)
      .catch(() => undefined);
  let trial = await kept(workload);
  let timed: Backend | undefined;
  let chosen = false;
  const quiet = { ...host, onFailure: (failure: Refusal) => chosen && host.onFailure?.(failure) };
  if (!trial) {
    const cpu = await host.time(await openCpu(host, ''), workload);
    timed = await openWebGpu(adapter, quiet);
    trial = { cpu, webgpu: await host.time(timed, workload) };
    await timed.gpu?.checked(selfTest);
    await host.trials?.put(keyOf(workload), new Blob([JSON.stringify(trial)])).catch(() => undefined);
  }

  const reason = `Timed on this device, ${WORKLOADS[workload]} takes ${trial.cpu.toFixed(1)} ms on the CPU and ${trial.webgpu.toFixed(1)} ms on WebGPU (${nameOf(adapter)}).`;
  chosen = fasterOf(trial) === 'webgpu';
  const backend = chosen ? (timed ?? (await openWebGpu(adapter, host))) : await openCpu(host, reason);
  const large = workload === 'large' ? trial : await kept('large');
  return { ...backend, reason, timed: true, large: large ? fasterOf(large) : 'webgpu' };
}

async function openCpu(host: ComputeHost, reason: string): Promise<Backend> {
  await startWasm(host.locateWasm);
  lendThreads(host.threads);
  await selfTest();
  return { name: 'cpu', large: 'cpu', reason };
}

async function openWebGpu(adapter: GPUAdapter, host: ComputeHost): Promise<Backend> {
  let passed = false;
  const gpu = new GuardedDevice(await requestDevice(adapter), (failure) => passed && host.onFailure?.(failure));
  const { WebGPUBackend } = await import('@tensorflow/tfjs-backend-webgpu');
  // The package registers a back end that opens its own device; ours is the guarded one, shared with the kernels.
  if (tf.findBackendFactory('webgpu')) tf.removeBackend('webgpu');
  tf.registerBackend('webgpu', () => new WebGPUBackend(gpu.device, adapter.info));
  // Small operations would otherwise run on the CPU unannounced, and long matrix products would not repeat exactly.
  tf.env().set('WEBGPU_CPU_FORWARD', false);
  tf.env().set('WEBGPU_MATMUL_PROGRAM_TYPE', 3);
  if (!(await tf.setBackend('webgpu'))) throw new Refusal('TensorFlow.js could not start on the WebGPU device.');
  await gpu.checked(selfTest);
  passed = true;

  const [device, software] = [nameOf(adapter), adapter.info.isFallbackAdapter];
  const reason = `You chose WebGPU, on a ${software ? 'software' : 'hardware'} adapter (${device}).`;
  return { name: 'webgpu', large: 'webgpu', reason, device, software, gpu };
}
