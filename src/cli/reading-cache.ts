import { createHash } from 'node:crypto';
import { mkdir, open, readdir, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { joinArrays, splitArrays, type Texts } from '../environments/answer-pool/readings';
import { cacheFolder, READINGS } from './disk-stores';
import { replaceFile } from './replace-file';

/** A file is some five times as large as its texts. */
const FILES_KEPT = 3;
const CHECKSUM_BYTES = 32;

const bytesOf = ({ buffer, byteOffset, byteLength }: Int32Array): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);
const checksumOf = (values: Int32Array): Buffer => createHash('sha256').update(bytesOf(values)).digest();
const sharedArray = (size: number): Int32Array => new Int32Array(new SharedArrayBuffer(4 * size));

/** Another build, or another version of Unicode's rules, may read the same texts otherwise. */
function pathOf({ rows, gradeReasoning }: Texts): string {
  const hash = createHash('sha256').update(
    JSON.stringify([import.meta.env.SOURCE_CHECKSUM, process.versions.icu, process.versions.v8, gradeReasoning]),
  );
  for (const { prompt, answers } of rows) {
    const texts = [prompt, ...answers];
    hash.update(JSON.stringify(texts.map(({ length }) => length))).update(texts.join(''), 'utf16le');
  }
  return join(cacheFolder(READINGS), hash.digest('hex'));
}

/** In memory that threads share. A file that is missing, unreadable or damaged is as good as none. */
export async function cachedBlocks(texts: Texts): Promise<Int32Array[] | undefined> {
  const path = pathOf(texts);
  const file = await open(path).catch(() => undefined);
  try {
    if (!file) return undefined;
    const [checksum, joined] = [
      Buffer.alloc(CHECKSUM_BYTES),
      sharedArray(((await file.stat()).size - CHECKSUM_BYTES) / 4),
    ];
    await file.readv([checksum, bytesOf(joined)]);
    if (!checksum.equals(checksumOf(joined))) return undefined;
    await utimes(path, new Date(), new Date()).catch(() => {});
    return splitArrays(joined);
  } catch {
    return undefined;
  } finally {
    await file?.close();
  }
}

async function write(path: string, joined: Int32Array): Promise<void> {
  const folder = cacheFolder(READINGS);
  // The hashes of a text's words give the text away.
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await replaceFile(path, [checksumOf(joined), bytesOf(joined)]);
  const paths = (await readdir(folder)).map((name) => join(folder, name));
  const files = await Promise.all(paths.map(async (path) => ({ path, used: (await stat(path)).mtimeMs })));
  for (const { path } of files.sort((a, b) => b.used - a.used).slice(FILES_KEPT)) await rm(path, { force: true });
}

/** Moves the blocks into memory that threads share, and begins to write them. `written` never fails. */
export function cacheBlocks(texts: Texts, blocks: Int32Array[]): { shared: Int32Array[]; written: Promise<void> } {
  const joined = joinArrays(blocks, sharedArray);
  const written = write(pathOf(texts), joined).catch(({ message }: Error) =>
    console.error(`The reading of the data could not be cached: ${message}`),
  );
  return { shared: splitArrays(joined), written };
}
