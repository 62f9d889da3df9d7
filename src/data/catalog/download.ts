import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { count, counted } from '../../core/format';
import type { Job } from '../../core/job';
import { messageOf, Refusal } from '../../core/refusal';
import { fileName, setBytes, type CatalogFile, type CatalogSet } from './catalog';
import { receive } from './receive';

/** Verified files by their SHA-256. */
export interface FileCache {
  get(checksum: string): Promise<Blob | undefined>;
  put(checksum: string, file: Blob): Promise<void>;
}

/** What a front end hands in so that the lab can reach public data. */
export interface DataHost {
  open(path: string, signal: AbortSignal): Promise<Response>;
  cache: FileCache;
  /** How to supply a file by hand in this front end, as the end of a sentence. */
  remedy: string;
}

export interface LoadedSet {
  /** In the catalogue's order, each verified. */
  files: Blob[];
  /** Why the files will have to be fetched again next time, if so. */
  cacheProblem?: string;
}

const HASHED_BYTES = 2 ** 20;

export async function checksumOf(file: Blob): Promise<string> {
  // Not crypto.subtle: a page on a classroom network has no HTTPS, and so no access to it.
  const hash = sha256.create();
  for (let at = 0; at < file.size; at += HASHED_BYTES)
    hash.update(new Uint8Array(await file.slice(at, at + HASHED_BYTES).arrayBuffer()));
  return bytesToHex(hash.digest());
}

async function fromCache(file: CatalogFile, cache: FileCache): Promise<Blob | undefined> {
  try {
    const blob = await cache.get(file.sha256);
    return blob && (await checksumOf(blob)) === file.sha256 ? blob : undefined;
  } catch {
    // A cache that cannot be read is an empty one; a failure to write to it is reported by `gather`.
    return undefined;
  }
}

/** The whole set if the cache holds it intact. Makes no request. */
export async function cachedSet(set: CatalogSet, cache: FileCache): Promise<LoadedSet | undefined> {
  const files = await Promise.all(set.files.map((file) => fromCache(file, cache)));
  return files.every((file) => file !== undefined) ? { files } : undefined;
}

async function gather(
  set: CatalogSet,
  cache: FileCache,
  obtain: (file: CatalogFile, bytesBefore: number) => Promise<Blob>,
): Promise<LoadedSet> {
  const loaded: LoadedSet = { files: [] };
  let bytesBefore = 0;
  for (const file of set.files) {
    let blob = await fromCache(file, cache);
    if (!blob) {
      blob = await obtain(file, bytesBefore);
      await cache.put(file.sha256, blob).catch((error: unknown) => (loaded.cacheProblem = messageOf(error)));
    }
    loaded.files.push(blob);
    bytesBefore += file.bytes;
  }
  return loaded;
}

/** Fetches what the cache lacks. A file is cached only after its checksum has matched. */
export function downloadSet(set: CatalogSet, host: DataHost, job: Job): Promise<LoadedSet> {
  const total = setBytes(set);
  return gather(set, host.cache, async (file, bytesBefore) => {
    try {
      return await download(file, host, job.signal, (bytes) => job.report({ done: bytesBefore + bytes, total }));
    } catch (error) {
      job.signal.throwIfAborted();
      throw new Refusal(`Could not fetch ${fileName(file)} (${messageOf(error)}); try again, or ${host.remedy}.`);
    }
  });
}

async function download(
  file: CatalogFile,
  host: DataHost,
  signal: AbortSignal,
  report: (bytes: number) => Promise<void>,
): Promise<Blob> {
  const blob = await receive((stop) => host.open(file.path, stop), signal, file.bytes, report);
  if (blob.size < file.bytes) throw new Error(`it ended after ${count(blob.size)} of ${counted(file.bytes, 'byte')}`);
  if ((await checksumOf(blob)) !== file.sha256) throw new Error('its checksum does not match');
  return blob;
}

/** Takes files that someone supplied by hand. They are known by their content, whatever they are named. */
export async function acceptFiles(set: CatalogSet, offered: File[], cache: FileCache): Promise<LoadedSet> {
  const byChecksum = new Map<string, Blob>();
  for (const blob of offered) {
    const sized = set.files.filter((file) => file.bytes === blob.size);
    // Copied, since a File only points at the disk and fails once that file is moved.
    const copy = sized.length > 0 ? new Blob([await blob.arrayBuffer()]) : undefined;
    const checksum = copy && (await checksumOf(copy));
    if (!copy || !checksum || !sized.some((file) => file.sha256 === checksum)) {
      const cause = copy ? 'its checksum differs' : `its size, ${counted(blob.size, 'byte')}, differs`;
      throw new Refusal(
        `${blob.name} is not the published ${set.title} file: ${cause}. ` +
          'Seeds pick rows by position, so use the raw download, not a copy that was edited or saved again.',
      );
    }
    byChecksum.set(checksum, copy);
  }
  return gather(set, cache, async (file) => {
    const blob = byChecksum.get(file.sha256);
    if (!blob)
      throw new Refusal(
        `${set.title} also needs ${file.path}; supply all ${counted(set.files.length, 'file')} together.`,
      );
    return blob;
  });
}
