import { clamp } from 'es-toolkit';
import { byteSize } from '../../core/format';
import type { Job } from '../../core/job';
import { LIMITS } from '../../core/limits';
import { messageOf, Refusal } from '../../core/refusal';
import type { ColumnMap } from '../import/columns';
import type { FileBytes } from './bytes';
import { openLogFile, type LogFile } from './log-file';
import type { LogPart, LogSource } from './source';

export interface FoundPart {
  part: LogPart;
  layout: string;
  format: string;
}

/** Records sampled from all the files together, and the least and most from one. */
const SAMPLED = [5000, 2, 200];

/** 2.jsonl comes before 10.jsonl. */
const byName = new Intl.Collator('en', { numeric: true });

function firstStep(part: LogPart): number {
  try {
    return ('rowOf' in part && part.rowOf(part.files[0].sample[0]).step) || 0;
  } catch {
    // The row is refused, with its reason, when the file is read.
    return 0;
  }
}

/** Offers the files to each source in turn. The parts come in the order of their first steps, and then of their names. */
export async function findParts(
  files: FileBytes[],
  sources: LogSource[],
  map: ColumnMap,
  job: Job,
  settled = new Map<string, unknown>(),
): Promise<{ parts: FoundPart[]; unread: LogFile[] }> {
  const sampleSize = clamp(Math.ceil(SAMPLED[0] / files.length), SAMPLED[1], SAMPLED[2]);
  let unread: LogFile[] = [];
  let heldBytes = 0;
  for (const file of files.toSorted((a, b) => byName.compare(a.name, b.name))) {
    const willHold = (): void => {
      if ((heldBytes += file.size) > LIMITS.fileBytes)
        throw new Refusal(
          `Only JSONL and Parquet can be streamed, and other files may take ${byteSize(LIMITS.fileBytes)} in all.`,
        );
    };
    unread.push(await openLogFile(file, map, sampleSize, job, willHold));
    await job.report({ done: 0, total: 1 });
  }
  const parts: (FoundPart & { step: number })[] = [];
  for (const { layout, open, lastResort } of sources) {
    if (unread.length === 0 || (lastResort && parts.some(({ part }) => !part.plain))) break;
    let found: LogPart[];
    try {
      found = await open(unread, map, job, settled);
    } catch (error) {
      job.signal.throwIfAborted();
      const what = files.length === 1 ? files[0].name : 'These files';
      throw error instanceof Refusal
        ? error
        : new Refusal(`${what} cannot be used: ${messageOf(error)}.`, { cause: error });
    }
    for (const part of found) {
      const [{ container, name }] = part.files;
      const format = container?.format ?? name.slice(name.lastIndexOf('.') + 1).toUpperCase();
      parts.push({ part, layout, format, step: files.length > 1 ? firstStep(part) : 0 });
    }
    const taken = new Set(found.flatMap((part) => part.files));
    unread = unread.filter((file) => !taken.has(file));
  }
  // Thousands of files stay open, and how each begins is needed no longer.
  for (const { part } of parts) for (const file of part.files) file.head = '';
  return { parts: parts.sort((a, b) => a.step - b.step), unread };
}
