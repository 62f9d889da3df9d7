import { createHash } from 'node:crypto';
import { open, readdir, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { Refusal } from '../core/refusal';
import { mayHoldData, type FileBytes } from '../data/logs/bytes';
import { openFile } from './data-host';

/** Through one buffer. A stream's pieces would pile up, since nothing here makes the collector run. */
async function checksumAt(path: string): Promise<string> {
  const [hash, piece, handle] = [createHash('sha256'), new Uint8Array(2 ** 20), await open(path)];
  try {
    for (let size; (size = (await handle.read(piece)).bytesRead) > 0;) hash.update(piece.subarray(0, size));
    return hash.digest('hex');
  } finally {
    await handle.close();
  }
}

/** Its first `size` bytes. Node's own Blob of a file cannot be read once the file has grown. */
function diskFile(path: string, name: string, size: number): FileBytes {
  const read = async (start: number, end: number): Promise<ArrayBuffer> => {
    const handle = await open(path);
    try {
      const bytes = new Uint8Array(Math.max(0, Math.min(end, size) - start));
      const { bytesRead } = await handle.read(bytes, 0, bytes.length, start);
      return bytesRead === bytes.length ? bytes.buffer : bytes.buffer.slice(0, bytesRead);
    } finally {
      await handle.close();
    }
  };
  return {
    name,
    size,
    slice: (start, end) => ({ arrayBuffer: () => read(start, end) }),
    asFile: async () => new File([await openFile(path)], name),
    checksum: () => checksumAt(path),
  };
}

async function filesIn(folder: string, name: string): Promise<FileBytes[]> {
  const files: FileBytes[] = [];
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const [path, inner] = [join(folder, entry.name), `${name}/${entry.name}`];
    if (entry.isDirectory() && !entry.name.startsWith('.')) files.push(...(await filesIn(path, inner)));
    else if (mayHoldData(entry.name)) {
      const found = await stat(path).catch(() => undefined);
      if (found?.isFile()) files.push(diskFile(path, inner, found.size));
    }
  }
  return files;
}

/** The files at these paths as they are now, with those that may hold data in any folder among them. */
export async function openPaths(paths: string[]): Promise<FileBytes[]> {
  const files: FileBytes[] = [];
  const distinct = [...new Map(paths.map((path) => [resolve(path), path])).entries()];
  const names = distinct.map(([full]) => basename(full));
  for (const [i, [full, path]] of distinct.entries()) {
    const found = await stat(full).catch(() => undefined);
    if (!found) throw new Refusal(`There is no file ${path}.`);
    const name = names.indexOf(names[i]) === names.lastIndexOf(names[i]) ? names[i] : path;
    if (found.isDirectory()) files.push(...(await filesIn(full, name)));
    else if (found.isFile()) files.push(diskFile(full, name, found.size));
    else throw new Refusal(`${path} is not a file.`);
  }
  return files;
}
