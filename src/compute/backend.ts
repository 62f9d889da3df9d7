import type { BackendChoice, BackendInfo } from '../core/backends';
import { messageOf, Refusal } from '../core/refusal';
import { GuardedDevice, requestDevice } from './device';
import { selfTest } from './self-test';
import * as tf from './tf';
import { startWasm, type WasmLocator } from './wasm';

/** What a face hands in so that the lab can compute. */
export interface ComputeHost {
  /** Throws a Refusal that says why, where there is no WebGPU. */
  gpu(): Promise<GPU>;
  locateWasm?: WasmLocator;
  /** Hears of a device that fails after it has passed the self-test. */
  onFailure?(failure: Refusal): void;
}

export interface Backend extends BackendInfo {
  /** Present exactly when the name is `webgpu`. */
  gpu?: GuardedDevice;
}

/** Chooses and starts the one back end that this thread computes on. */
export async function openBackend(choice: BackendChoice, host: ComputeHost): Promise<Backend> {
  if (choice === 'cpu') return openCpu(host, 'You chose the CPU.');
  try {
    return await openWebGpu(choice, host);
  } catch (error) {
    if (choice === 'webgpu') throw new Refusal(`WebGPU cannot be used. ${messageOf(error)}`);
    return openCpu(host, messageOf(error));
  }
}

async function openCpu(host: ComputeHost, reason: string): Promise<Backend> {
  await startWasm(host.locateWasm);
  await selfTest();
  return { name: 'cpu', reason };
}

async function openWebGpu(choice: BackendChoice, host: ComputeHost): Promise<Backend> {
  const adapter = await (await host.gpu()).requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) throw new Refusal('WebGPU found no graphics adapter.');
  const { vendor, architecture, isFallbackAdapter } = adapter.info;
  const adapterName = `${vendor} ${architecture}`.trim() || 'unnamed';
  if (isFallbackAdapter && choice === 'auto') {
    throw new Refusal(`The only WebGPU adapter (${adapterName}) is software, which is slower than the CPU back end.`);
  }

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

  const kind = `${isFallbackAdapter ? 'software' : 'hardware'} adapter (${adapterName})`;
  return {
    name: 'webgpu',
    reason: choice === 'auto' ? `Found a ${kind}.` : `You chose WebGPU, on a ${kind}.`,
    device: adapterName,
    gpu,
  };
}
