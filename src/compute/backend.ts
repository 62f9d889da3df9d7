import { version } from '../../package.json';
import type { BackendChoice, BackendInfo, Workload } from '../core/backends';
import { messageOf, Refusal } from '../core/refusal';
import { GuardedDevice, requestDevice } from './device';
import { selfTest } from './self-test';
import * as tf from './tf';
import { fasterOf, runTrial, type Trials } from './trial';
import { startWasm, type WasmHost } from './wasm';

/** What a front end hands in so that the lab can compute. */
export interface ComputeHost extends WasmHost {
  /** Throws a Refusal that says why, where there is no WebGPU. */
  gpu(): Promise<GPU>;
  /** Hears of a device that fails after it has passed the self-test. */
  onFailure?(failure: Refusal): void;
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

/** A GPU can lose to the CPU on small networks, where a read-back costs more than the arithmetic. So each device is timed, once. */
async function openFaster(host: ComputeHost, workload: Workload): Promise<Backend> {
  const adapter = await adapterOf(host);
  if (adapter.info.isFallbackAdapter)
    throw new Refusal(
      `The only WebGPU adapter (${nameOf(adapter)}) is software, which is slower than the CPU back end.`,
    );

  const key = [version, nameOf(adapter), adapter.info.device, adapter.info.description].join(' ');
  // A store that fails costs only the timing, which is then done again.
  let trials = await host.trials
    ?.get(key)
    .then(async (kept) => JSON.parse((await kept?.text()) ?? '') as Trials)
    .catch(() => undefined);
  let timed: Backend | undefined;
  let chosen = false;
  const quiet = { ...host, onFailure: (failure: Refusal) => chosen && host.onFailure?.(failure) };
  if (!trials) {
    await openCpu(host, '');
    const cpu = await runTrial();
    timed = await openWebGpu(adapter, quiet);
    trials = { cpu, webgpu: await runTrial() };
    await timed.gpu?.checked(selfTest);
    await host.trials?.put(key, new Blob([JSON.stringify(trials)])).catch(() => undefined);
  }

  const [cpu, webgpu] = [trials.cpu, trials.webgpu].map((trial) => `${trial[workload].toFixed(1)} ms`);
  const reason = `Timed on this device, a ${workload === 'compact' ? 'small network' : 'large model'}’s step takes ${cpu} on the CPU and ${webgpu} on WebGPU (${nameOf(adapter)}).`;
  chosen = fasterOf(trials, workload) === 'webgpu';
  const backend = chosen ? (timed ?? (await openWebGpu(adapter, host))) : await openCpu(host, reason);
  return { ...backend, reason, large: fasterOf(trials, 'large') };
}

async function openCpu(host: ComputeHost, reason: string): Promise<Backend> {
  await startWasm(host);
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
