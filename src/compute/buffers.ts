import * as tf from './tf';

interface BufferPool {
  freeBuffers: Map<string, GPUBuffer[]>;
  numFreeBuffers: number;
  numBytesAllocated: number;
  numBytesUsed: number;
}

const MOST_IDLE_BYTES = 256e6;

/**
 * TensorFlow.js keeps every freed WebGPU buffer for another tensor of exactly its size, and never destroys one.
 * Where sizes vary, as sequence lengths do, that would fill the GPU.
 */
export function freeIdleBuffers(most = MOST_IDLE_BYTES): void {
  const pool = (tf.backend() as unknown as { bufferManager: BufferPool }).bufferManager;
  if (pool.numBytesAllocated - pool.numBytesUsed <= most) return;
  // The lists stay, since the pool expects one for each size that is in use.
  for (const buffers of pool.freeBuffers.values()) for (const buffer of buffers.splice(0)) buffer.destroy();
  [pool.numFreeBuffers, pool.numBytesAllocated] = [0, pool.numBytesUsed];
}
