import envPaths from 'env-paths';
import { appendFileSync, createReadStream, existsSync, mkdirSync, openAsBlob } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { ReadableStream } from 'node:stream/web';
import { recent } from '../core/memo';
import type { ModelHost } from '../data/model-files/model-files';
import type { ResultStore } from '../models/llm/result-cache';
import { replaceFile } from './replace-file';

export const [RESULTS, READINGS] = ['results-v1', 'readings-v1'];

export const cacheFolder = (name: string): string => join(envPaths('rubric-lab', { suffix: '' }).cache, name);

export function diskFiles(name: string): ModelHost['store'] {
  const folder = cacheFolder(name);
  const pathOf = (key: string): string => join(folder, encodeURIComponent(key));
  return {
    get: async (key) => openAsBlob(pathOf(key)),
    remove: (key) => rm(pathOf(key), { force: true }),
    async put(key, file) {
      await mkdir(folder, { recursive: true });
      await replaceFile(pathOf(key), file.stream() as ReadableStream);
    },
  };
}

/** A shelf is a log with a line an entry, so that several commands can add to it at once. */
export function diskResults(): ResultStore {
  const folder = cacheFolder(RESULTS);
  const pathOf = (shelf: string): string => join(folder, `${shelf}.tsv`);
  const loaded = recent<Map<string, string>>(8);
  const entriesOf = (shelf: string): Promise<Map<string, string>> =>
    loaded(shelf, async () => {
      const entries = new Map<string, string>();
      if (!existsSync(pathOf(shelf))) return entries;
      for await (const line of createInterface(createReadStream(pathOf(shelf)))) {
        // The closing mark shows that the write was not interrupted.
        const [key, value, mark] = line.split('\t');
        if (mark === '.') entries.set(key, value);
      }
      return entries;
    });
  return {
    async get(shelf, keys) {
      const entries = await entriesOf(shelf);
      return keys.map((key) => entries.get(key));
    },
    async put(shelf, added) {
      const entries = await entriesOf(shelf);
      for (const [key, value] of added) entries.set(key, value);
      mkdirSync(folder, { recursive: true });
      appendFileSync(pathOf(shelf), added.map(([key, value]) => `\n${key}\t${value}\t.`).join(''));
    },
  };
}
