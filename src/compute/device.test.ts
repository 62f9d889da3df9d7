import { describe, expect, test, vi } from 'vitest';
import { hasNodeGpu, testHost } from '../../test/backends';
import { openBackend } from './backend';
import { GuardedDevice, requestDevice } from './device';

test('without an adapter, automatic falls back and says why, and forcing WebGPU is refused', async () => {
  const host = { ...testHost, gpu: async () => ({ requestAdapter: async () => null }) };
  expect(await openBackend('auto', host)).toEqual({
    name: 'cpu',
    large: 'cpu',
    reason: 'WebGPU found no graphics adapter.',
  });
  await expect(openBackend('webgpu', host)).rejects.toThrow('WebGPU cannot be used. WebGPU found no graphics adapter.');
});

describe.runIf(await hasNodeGpu('The device guard'))('a guarded WebGPU device', () => {
  const guard = async (onFailure) =>
    new GuardedDevice(await requestDevice(await (await testHost.gpu()).requestAdapter()), onFailure);

  test('withholds the result of work that raised a validation error, and of all later work', async () => {
    const onFailure = vi.fn();
    const gpu = await guard(onFailure);
    expect(await gpu.checked(async () => 1)).toBe(1);
    await expect(gpu.checked(async () => gpu.device.createBuffer({ size: 4, usage: 0 }))).rejects.toThrow(
      'WebGPU reported an error',
    );
    await expect(gpu.checked(async () => 1)).rejects.toThrow('WebGPU reported an error');
    expect(onFailure).toHaveBeenCalledTimes(1);
  });

  test('refuses work once it is lost', async () => {
    const gpu = await guard(() => {});
    gpu.device.destroy();
    await gpu.device.lost;
    await expect(gpu.checked(async () => 1)).rejects.toThrow('device was lost');
  });
});
