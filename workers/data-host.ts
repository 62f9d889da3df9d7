import { createStore, get, set } from 'idb-keyval';
import type { DataHost, FileCache } from '../src/data/download';

const files = createStore('rubric-lab-data-v1', 'files');

export const browserCache: FileCache = {
  get: async (checksum) => get<Blob>(checksum, files),
  put: async (checksum, file) => set(checksum, file, files),
};

/** `configUrl` is the site's lab.config.json, which says where public data is. */
export function browserDataHost(configUrl: string): DataHost {
  return {
    cache: browserCache,
    remedy: 'get the file another way and drop it here',
    async open(path, signal) {
      const { dataBase } = (await (await fetch(configUrl, { signal })).json()) as { dataBase: string };
      // The HTTP cache would keep a corrupt copy too, and hand it back on the next try.
      return fetch(new URL(path, new URL(dataBase, configUrl)), { signal, cache: 'no-store', credentials: 'omit' });
    },
  };
}
