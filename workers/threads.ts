import { MOST_THREADS } from '../src/compute/threads/host';

/** A first visit to a static host, a hard reload and plain HTTP are not isolated, and so cannot share memory. */
export const THREAD_COUNT = self.crossOriginIsolated ? Math.min(navigator.hardwareConcurrency, MOST_THREADS) : 1;
