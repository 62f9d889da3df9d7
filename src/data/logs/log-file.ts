import { byteSize } from '../../core/format';
import { createJob, type Job } from '../../core/job';
import { isFields, type Fields } from '../../core/json';
import { LIMITS } from '../../core/limits';
import { messageOf, Refusal } from '../../core/refusal';
import { readText } from '../../core/text-file';
import type { ColumnMap } from '../import/columns';
import { openRecords } from '../import/records';
import type { Records } from '../import/source-records';
import { asFile, bytesOf, type FileBytes } from './bytes';
import { heldContainer, lineContainer, type Container } from './containers';
import { Unpacking } from './gzip';

/** A file as a source sees it. */
export interface LogFile {
  /** With its path inside the folder that was chosen. */
  name: string;
  size: number;
  /** How it begins, as text. It is for recognising a file, and may be garbled. */
  head: string;
  /** Its first records, with their keys as written; a table's are plain. None if it has no `container`. */
  sample: Fields[];
  /** These read all of it, and refuse a file that is too large for that. */
  whole(): Promise<File>;
  text(): Promise<string>;
  records(): Promise<Records>;
  container?: Container;
  /** Why it has no records. */
  problem?: string;
}

const HEAD_BYTES = 1 << 16;

export function holdsLines(name: string, head: string): boolean {
  if (!/^\s*\{/.test(head) || head.includes('\0') || /\r(?!\n|$)/.test(head)) return false;
  return /^\s*\{[^\n]*\}\s*\n\s*\{/.test(head) || (/\.(?:jsonl|ndjson)$/i.test(name) && !/^\s*\{\s*\n/.test(head));
}

/** The container of a file that can be streamed. A binary format is known by its first bytes. */
async function streamed(bytes: FileBytes, opening: Uint8Array, head: string): Promise<Container | undefined> {
  if (head.startsWith('PAR1')) return (await import('./parquet')).parquetContainer(bytes);
  if (opening[0] !== 0x1f || opening[1] !== 0x8b)
    return holdsLines(bytes.name, head) ? lineContainer(bytes, false) : undefined;
  const inner = new TextDecoder().decode(await new Unpacking(bytes, true).read(0, HEAD_BYTES));
  return holdsLines(bytes.name.replace(/\.gz$/i, ''), inner) ? lineContainer(bytes, true) : undefined;
}

/** `willHold` hears of a file that cannot be streamed, before it is read whole. */
export async function openLogFile(
  bytes: FileBytes,
  map: ColumnMap,
  sampleSize: number,
  job: Job,
  willHold: () => void,
): Promise<LogFile> {
  const { name, size } = bytes;
  const opening = await bytesOf(bytes, 0, HEAD_BYTES);
  const head = new TextDecoder().decode(opening);
  const whole = async (): Promise<File> => {
    if (size > LIMITS.fileBytes)
      throw new Error(
        `it is larger than the limit of ${byteSize(LIMITS.fileBytes)}, and only JSONL and Parquet can be streamed`,
      );
    return asFile(bytes);
  };
  // It may be asked for long after this job has ended.
  const records = async (given = createJob()): Promise<Records> => openRecords(await whole(), name, given, map);
  const file = { name, size, head, whole, records, text: async () => readText(await whole()), sample: [] };
  if (/\.html?$/i.test(name)) return { ...file, problem: 'it is a web page, but not a simple-evals report' };
  if (/\.eval$/i.test(name)) return { ...file, problem: 'it is not an Inspect log' };
  try {
    let container = await streamed(bytes, opening, head);
    if (!container) {
      if (size <= LIMITS.fileBytes) willHold();
      const held = await records(job);
      [container, file.records] = [heldContainer(held), async () => held];
    }
    return { ...file, container, sample: (await container.first(sampleSize)).filter(isFields) };
  } catch (error) {
    job.signal.throwIfAborted();
    if (error instanceof Refusal) throw error;
    return { ...file, problem: messageOf(error) };
  }
}
