import { openAsBlob } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { byteSize } from '../core/format';
import { Refusal } from '../core/refusal';
import { setBytes, type CatalogSet } from '../data/catalog/catalog';
import { acceptFiles, cachedSet, downloadSet, type FileCache, type LoadedSet } from '../data/catalog/download';
import { diskFiles } from './disk-stores';
import { withProgress } from './output';
import { dataSource, isFolder, openSourceFile } from './source';

/** Files that are on this disk already need no second copy. */
const NO_CACHE: FileCache = { get: async () => undefined, put: async () => {} };

export async function openFile(path: string): Promise<File> {
  const found = await stat(path).catch(() => undefined);
  if (!found) throw new Refusal(`There is no file ${path}.`);
  if (!found.isFile()) throw new Refusal(`${path} is not a file.`);
  return new File([await openAsBlob(path)], basename(path));
}

async function fetchSet(set: CatalogSet): Promise<LoadedSet> {
  const local = isFolder(dataSource());
  const cache = local ? NO_CACHE : diskFiles('data-v1');
  const cached = await cachedSet(set, cache);
  if (cached) return cached;
  if (!local) console.error(`Downloading ${set.title} (${byteSize(setBytes(set))}, ${set.licence}). ${set.credit}`);
  const remedy = 'point RUBRIC_LAB_DATA at a folder that holds a good copy (see docs/data.md)';
  return withProgress(set.title, (job) => downloadSet(set, { open: openSourceFile, cache, remedy }, job));
}

/** A public set's verified files: from `path` if one is given, or else from the source. */
export async function loadSet(set: CatalogSet, path?: string): Promise<Blob[]> {
  const loaded = path ? await acceptFiles(set, [await openFile(path)], NO_CACHE) : await fetchSet(set);
  if (loaded.cacheProblem) console.error(`The download could not be cached: ${loaded.cacheProblem}`);
  return loaded.files;
}
