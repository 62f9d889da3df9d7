import { count, megabytes } from '../../core/format';
import type { Job } from '../../core/job';
import { isFields, parseExactJson } from '../../core/json';
import { LIMITS } from '../../core/limits';
import { unfenced } from '../../core/pasted';
import { messageOf } from '../../core/refusal';
import { delimitedRecords, sheetRecords } from './table';

export interface SourceRecord {
  /** The line of a JSONL file, the row of a table, or the place in a list; from 1. */
  row: number;
  /** The share of the file that lies before it. */
  done: number;
  /** Throws the reason why this one record cannot be read. */
  parse(): unknown;
}

/** A file as records, whatever its format. `records` starts from the first each time. */
export interface Records {
  format: string;
  records(): Iterable<SourceRecord> | AsyncIterable<SourceRecord>;
  notes: string[];
}

class TooLarge extends Error {}

function checkSize(bytes: number): void {
  if (bytes > LIMITS.fileBytes) throw new TooLarge(`it is larger than the limit of ${megabytes(LIMITS.fileBytes)}`);
}

/** Runs a library's decoder, whose errors do not say what kind of file it was given. */
async function decoding<Result>(kind: string, job: Job, decode: () => Promise<Result>): Promise<Result> {
  try {
    return await decode();
  } catch (error) {
    job.signal.throwIfAborted();
    if (error instanceof TooLarge) throw new Error(`once unpacked, ${error.message}`, { cause: error });
    throw new Error(`it cannot be read as ${kind} (${messageOf(error).split('\n')[0]})`, { cause: error });
  }
}

async function gunzip(file: Blob, job: Job): Promise<Blob> {
  const parts: Uint8Array<ArrayBuffer>[] = [];
  let bytes = 0;
  const write = async (part: Uint8Array<ArrayBuffer>): Promise<void> => {
    checkSize((bytes += part.length));
    parts.push(part);
    await job.report({ done: 0, total: 1 });
  };
  await file.stream().pipeThrough(new DecompressionStream('gzip')).pipeTo(new WritableStream({ write }));
  return new Blob(parts);
}

async function parquetRecords(blob: Blob, job: Job): Promise<Records> {
  const [{ parquetMetadata, parquetReadObjects, toJson }, { compressors }, { checkPages }] = await Promise.all([
    import('hyparquet'),
    import('hyparquet-compressors'),
    import('./parquet-pages'),
  ]);
  const file = await blob.arrayBuffer();
  const metadata = parquetMetadata(file);
  const sizes = metadata.row_groups.map(({ num_rows }) => Number(num_rows));
  checkSize(checkPages(file, metadata));
  const total = sizes.reduce((rows, size) => rows + size, 0);
  if (total > LIMITS.rows) throw new TooLarge(`it has more than the limit of ${count(LIMITS.rows)} rows`);

  async function* records(): AsyncGenerator<SourceRecord> {
    let row = 0;
    for (const size of sizes) {
      const range = { rowStart: row, rowEnd: row + size };
      const group = await decoding('Parquet', job, () => parquetReadObjects({ file, metadata, compressors, ...range }));
      for (const value of group) yield { done: row / total, row: ++row, parse: () => toJson(value) as unknown };
    }
  }
  return { format: 'Parquet', records, notes: [] };
}

const NOT_UTF8 = 'Some characters read as �, as happens when a file is not saved as UTF-8.';
const PIECE_BYTES = 2 ** 20;

/** Reads a piece at a time, so that the text is never held whole. U+2028 ends no line: it may stand inside a string. */
function lineRecords(file: Blob): Records {
  const notes: string[] = [];
  async function* records(): AsyncGenerator<SourceRecord> {
    const decoder = new TextDecoder();
    let [row, open, afterReturn] = [0, '', false];
    for (let at = 0; at < file.size; at += PIECE_BYTES) {
      const stream = at + PIECE_BYTES < file.size;
      const piece = decoder.decode(await file.slice(at, at + PIECE_BYTES).arrayBuffer(), { stream });
      if (piece.includes('\ufffd')) notes[0] = NOT_UTF8;
      const lines = (afterReturn && piece.startsWith('\n') ? piece.slice(1) : piece).split(/\r\n?|\n/);
      lines[0] = open + lines[0];
      [open, afterReturn] = [stream ? (lines.pop() ?? '') : '', piece.endsWith('\r')];
      for (const line of lines) {
        row++;
        if (line.trim()) yield { row, done: at / file.size, parse: () => parseExactJson(line) };
      }
    }
  }
  return { format: 'JSONL', records, notes };
}

/** Keys under which tools wrap a list of rows. */
const WRAPPERS = ['data', 'rows', 'items', 'records', 'examples', 'train'];

function itemsOf(value: unknown): { items: unknown[]; notes: string[] } {
  // A bare list of messages is one conversation.
  if (Array.isArray(value))
    return { items: isFields(value[0]) && 'role' in value[0] && 'content' in value[0] ? [value] : value, notes: [] };
  const lists =
    isFields(value) && !('prompt' in value)
      ? Object.entries(value).filter((entry): entry is [string, unknown[]] => Array.isArray(entry[1]))
      : [];
  const [name, items = [value]] = lists.find(([key]) => WRAPPERS.includes(key)) ?? [];
  const others = name
    ? lists.filter(([key]) => key !== name).map(([key, own]) => `“${key}” (${count(own.length)})`)
    : [];
  return {
    items,
    notes: others.length > 0 ? [`Only the list “${name}” was read, and not ${others.slice(0, 5).join(', ')}.`] : [],
  };
}

function jsonRecords(content: string): Records {
  let whole: ReturnType<typeof itemsOf>;
  try {
    whole = itemsOf(parseExactJson(content));
  } catch (error) {
    // What opens a list or an object and leaves it open at the end of the line is one value, and a broken one.
    const start = content.slice(0, 1e6).trimStart();
    if (/^\{\s*\n/.test(start) || (start[0] === '[' && !/^.*\][ \t\r]*\n\s*\[/.test(start))) throw error;
    return lineRecords(new Blob([content]));
  }
  const { items, notes } = whole;
  function* records(): Generator<SourceRecord> {
    for (const [i, item] of items.entries()) yield { row: i + 1, done: i / items.length, parse: () => item };
  }
  return { format: 'JSON', records, notes };
}

function textRecords(content: string, name: string): Records {
  const head = content.slice(0, 65_536);
  if (head.includes('\0') && !/^\s*\{"/.test(head)) throw new Error('it is not UTF-8 text');
  const json = /\.[ct]sv$/i.test(name)
    ? /^\s*(?:\{\s*"|\[\s*\{)/.test(head)
    : /\.(?:json|jsonl|ndjson)$/i.test(name) || /^\s*\[|^\{/.test(head) || /^ {0,8}\{\s?"/m.test(head);
  const records = json ? jsonRecords(content) : delimitedRecords(content);
  if (content.includes('\ufffd') && records.format !== 'JSONL') records.notes.push(NOT_UTF8);
  return records;
}

/** A binary format is known by its first bytes, and text by its name or else by how it begins. */
export async function openRecords(file: Blob, name: string, job: Job, packed = false): Promise<Records> {
  checkSize(file.size);
  const magic = String.fromCharCode(...new Uint8Array(await file.slice(0, 4).arrayBuffer()));
  if (magic.startsWith('\x1f\x8b') && !packed) {
    const inner = await openRecords(
      await decoding('gzip', job, () => gunzip(file, job)),
      name.replace(/\.gz$/i, ''),
      job,
      true,
    );
    return { ...inner, format: `gzipped ${inner.format}` };
  }
  if (magic === 'PAR1') return decoding('Parquet', job, () => parquetRecords(file, job));
  if (magic === 'PK\x03\x04') return decoding('xlsx', job, () => sheetRecords(file, checkSize));
  if (magic === '\xd0\xcf\x11\xe0') throw new Error('it is an old or locked Excel file; save it as xlsx or CSV');
  if (/^\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*\{/.test(await file.slice(0, PIECE_BYTES).text())) return lineRecords(file);
  return textRecords(unfenced(await file.text()), name);
}
