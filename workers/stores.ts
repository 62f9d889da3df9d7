import { clear, createStore, del, get, getMany, set, setMany } from 'idb-keyval';
import type { ModelHost } from '../src/data/model-files';
import type { ResultStore } from '../src/models/result-cache';

export function browserFiles(database: string): ModelHost['store'] {
  const files = createStore(database, 'files');
  return {
    get: async (key) => get<Blob>(key, files),
    put: async (key, file) => set(key, file, files),
    remove: async (key) => del(key, files),
  };
}

const results = createStore('rubric-lab-results-v1', 'results');

export const browserResults: ResultStore = {
  get: async (_, keys) => getMany<string>(keys, results),
  put: async (_, entries) => setMany(entries, results),
};

export function clearResults(): Promise<void> {
  return clear(results);
}
