import { Refusal } from '../core/refusal';
import { sum } from '../core/statistics';
import type { Backend } from './backend';
import { freeIdleBuffers } from './buffers';
import * as tf from './tf';

/** Computes a tensor and brings it to the CPU. Every number leaves the device this way, so no failure passes for a result. */
export async function readBack({ gpu }: Backend, compute: () => tf.Tensor): Promise<Float32Array<ArrayBuffer>> {
  const read = async (): Promise<Float32Array<ArrayBuffer>> => {
    const tensor = tf.tidy(compute);
    return (await tensor.data().finally(() => tensor.dispose())) as Float32Array<ArrayBuffer>;
  };
  const values = await (gpu ? gpu.checked(read) : read());
  if (gpu) freeIdleBuffers();
  if (!Number.isFinite(sum(values))) {
    throw new Refusal(
      'The loss stopped being finite, so the run stopped at its last finished round; lower the learning rates.',
    );
  }
  return values;
}
