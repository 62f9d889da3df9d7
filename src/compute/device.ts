import { Refusal } from '../core/refusal';

/**
 * A WebGPU device whose failures cannot pass for results. WebGPU reports a validation error or a lost device
 * on the side and goes on returning zeros, so every read-back goes through `checked`.
 */
export class GuardedDevice {
  private failure?: Refusal;

  constructor(
    readonly device: GPUDevice,
    private readonly onFailure: (failure: Refusal) => void = () => {},
  ) {
    device.addEventListener('uncapturederror', (event) =>
      this.fail(`WebGPU reported an error: ${event.error.message}`),
    );
    void device.lost.then((info) => this.fail(`The WebGPU device was lost (${info.message || info.reason}).`));
  }

  /** Runs `submit`, which queues GPU work at once, and gives its result only if the device raised no error. */
  async checked<T>(submit: () => Promise<T>): Promise<T> {
    if (this.failure) throw this.failure;
    const filters: GPUErrorFilter[] = ['validation', 'out-of-memory', 'internal'];
    filters.forEach((filter) => this.device.pushErrorScope(filter));
    // The scopes close before anything is awaited, so that interleaved callers cannot take each other's errors.
    const work = (async () => submit())();
    const scopes = Promise.all(filters.map(() => this.device.popErrorScope()));
    const [result, errors] = await Promise.allSettled([work, scopes]);
    const error = errors.status === 'fulfilled' ? errors.value.find(Boolean) : undefined;
    if (error) this.fail(`WebGPU reported an error: ${error.message}`);
    if (this.failure) throw this.failure;
    if (result.status === 'rejected') throw result.reason;
    return result.value;
  }

  private fail(message: string): void {
    if (this.failure) return;
    this.failure = new Refusal(message.split('\n')[0]);
    this.onFailure(this.failure);
  }
}

/** Asks for the adapter's own buffer limits: the defaults allow only 128 MiB in a binding. */
export function requestDevice(adapter: GPUAdapter): Promise<GPUDevice> {
  const { maxBufferSize, maxStorageBufferBindingSize, maxStorageBuffersPerShaderStage } = adapter.limits;
  return adapter.requestDevice({
    requiredLimits: { maxBufferSize, maxStorageBufferBindingSize, maxStorageBuffersPerShaderStage },
  });
}
