export interface GpuCalls {
  dispatches: number;
  readBacks: number;
}

/** Counts what is asked of WebGPU, at the platform's own API, until `stop`. A software adapter gives the same read-backs. */
export function countGpuCalls(): { counts: GpuCalls; stop(): void } {
  const counts = { dispatches: 0, readBacks: 0 };
  const [pass, buffer] = [GPUComputePassEncoder.prototype, GPUBuffer.prototype];
  const [{ dispatchWorkgroups }, { mapAsync }] = [pass, buffer];
  pass.dispatchWorkgroups = function (...sizes) {
    counts.dispatches++;
    return dispatchWorkgroups.apply(this, sizes);
  };
  buffer.mapAsync = function (...range) {
    counts.readBacks++;
    return mapAsync.apply(this, range);
  };
  return {
    counts,
    stop() {
      Object.assign(pass, { dispatchWorkgroups });
      Object.assign(buffer, { mapAsync });
    },
  };
}
