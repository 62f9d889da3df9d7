import { uniq } from 'es-toolkit';
import { count } from '../../core/format';
import { Refusal } from '../../core/refusal';

/** What a reader needs of a file. A File is one; a front end may hand in another that can be read while it grows. */
export interface FileBytes {
  /** With its path inside the folder that was chosen. */
  name: string;
  size: number;
  slice(start: number, end: number): Pick<Blob, 'arrayBuffer'>;
  /** All of it, where that can be had without a copy. */
  asFile?(): Promise<File>;
  /** Its SHA-256 in hex, where the platform has a faster way than a script's. */
  checksum?(): Promise<string>;
}

export async function bytesOf(file: FileBytes, start: number, end: number): Promise<Uint8Array<ArrayBuffer>> {
  try {
    return new Uint8Array(await file.slice(start, Math.min(end, file.size)).arrayBuffer());
  } catch (error) {
    // A browser reads a file only as it was when it was chosen.
    if (!(error instanceof DOMException) || !/^Not(?:Readable|Found)Error$/.test(error.name)) throw error;
    throw new Refusal(
      `${file.name} has been moved or changed since it was chosen; choose it again. For a log that is still being written, use "lab monitor --follow".`,
      { cause: error },
    );
  }
}

/** It gives a new array each time, with fewer bytes than were asked for only at the end. */
export type ReadBytes = (start: number, end: number) => Promise<Uint8Array>;

export async function asFile(file: FileBytes): Promise<File> {
  if (file instanceof File) return file;
  return file.asFile?.() ?? new File([await bytesOf(file, 0, file.size)], file.name);
}

/** Of a file in a folder, by its path there. A run's folder also holds weights, pictures and hidden files. */
export function mayHoldData(path: string): boolean {
  return /\.(?:jsonl?|ndjson|parquet|[ct]sv|xlsx|html?|eval)(?:\.gz)?$/i.test(path) && !/(?:^|\/)\./.test(path);
}

export const NO_DATA_FILES =
  'The folder holds no JSON, JSONL, Parquet, CSV, TSV, xlsx or HTML file, and no Inspect log.';

/** A lone file's name, the folder that holds them all, or their number. */
export function titleOf(files: Pick<FileBytes, 'name'>[]): string {
  if (files.length === 1) return files[0].name;
  const [folder, ...others] = uniq(files.map(({ name }) => /^(.*?)\//.exec(name)?.[1]));
  return folder && others.length === 0 ? folder : `${count(files.length)} files`;
}
