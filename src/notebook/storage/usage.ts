import { sum } from '../../core/statistics';
import { listNotebooks, under, withDatabase, type NotebookRow } from './database';

export interface ImportedFile {
  checksum: string;
  name: string;
  bytes: number;
  /** The titles of the notebooks that need it. */
  neededBy: string[];
}

/** About what a value takes on disk. */
function sizeOf(value: unknown): number {
  if (ArrayBuffer.isView(value)) return value.byteLength;
  if (typeof value === 'string') return value.length;
  if (typeof value !== 'object' || value === null) return 8;
  return sum(Object.values(value).map(sizeOf));
}

function runBytes(id: string): Promise<number> {
  return withDatabase(async (database) => {
    let bytes = 0;
    for (const name of ['results', 'attachments'] as const)
      for await (const { value } of database.transaction(name).store.iterate(under(id))) bytes += sizeOf(value);
    return bytes;
  });
}

export async function notebookUsage(): Promise<{ runs: (NotebookRow & { bytes: number })[]; files: ImportedFile[] }> {
  const rows = await listNotebooks();
  const [checksums, blobs] = await withDatabase((database) => {
    const { store } = database.transaction('files');
    return Promise.all([store.getAllKeys(), store.getAll()]);
  });
  return {
    runs: await Promise.all(rows.map(async (row) => ({ ...row, bytes: await runBytes(row.id) }))),
    files: checksums.map((checksum, i) => ({
      checksum,
      name: (blobs[i] as Partial<File>).name ?? `Imported data ${checksum.slice(0, 8)}`,
      bytes: blobs[i].size,
      neededBy: rows.filter(({ files }) => files.includes(checksum)).map(({ doc }) => doc.title),
    })),
  };
}

/** `agrees` is asked if a notebook needs the file, by the list as it is now and not as it was shown. */
export async function freeFile(checksum: string, agrees: (neededBy: string[]) => boolean): Promise<void> {
  const neededBy = (await listNotebooks()).filter(({ files }) => files.includes(checksum)).map(({ doc }) => doc.title);
  if (neededBy.length === 0 || agrees(neededBy)) await withDatabase((database) => database.delete('files', checksum));
}
