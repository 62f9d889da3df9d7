/**
 * These let the page use threads from its first load. Unlike the service worker's `require-corp`, `credentialless`
 * lets the connection test work before that worker has started. Safari ignores it, and waits for the worker.
 */
export const ISOLATION_HEADERS = {
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-embedder-policy': 'credentialless',
};
