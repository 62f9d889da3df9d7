import { byteSize, count } from '../../core/format';
import type { Job } from '../../core/job';
import { LIMITS } from '../../core/limits';
import { unfenced } from '../../core/pasted';
import { messageOf } from '../../core/refusal';
import { readText, textPieces } from '../../core/text-file';
import type { ColumnMap } from './columns';
import { delimitedSheet } from './delimited';
import { rowsOfJson } from './json-rows';
import { parsePythonJson } from './python';
import type { Records, SourceRecord } from './source-records';
import { tableRecords, workbookSheets } from './table';

class TooLarge extends Error {}

function checkSize(bytes: number): void {
  if (bytes > LIMITS.fileBytes) throw new TooLarge(`it is larger than the limit of ${byteSize(LIMITS.fileBytes)}`);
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

/** Reads a piece at a time, so that the text is never held whole. U+2028 ends no line: it may stand inside a string. */
function lineRecords(file: Blob): Records {
  async function* records(): AsyncGenerator<SourceRecord> {
    let [row, open, afterReturn] = [0, '', false];
    const recordOf = (line: string, done: number): SourceRecord => ({ row, done, parse: () => parsePythonJson(line) });
    for await (const { text, done } of textPieces(file)) {
      const lines = (afterReturn && text.startsWith('\n') ? text.slice(1) : text).split(/\r\n?|\n/);
      lines[0] = open + lines[0];
      [open, afterReturn] = [lines.pop() ?? '', text.endsWith('\r')];
      for (const line of lines) {
        row++;
        if (line.trim()) yield recordOf(line, done);
      }
    }
    row++;
    if (open.trim()) yield recordOf(open, 1);
  }
  return { format: 'JSONL', records, notes: [] };
}

function jsonRecords(content: string): Records {
  let whole: unknown;
  try {
    whole = parsePythonJson(content);
  } catch (error) {
    // What opens a list or an object and leaves it open at the end of the line is one value, and a broken one.
    const start = content.slice(0, 1e6).trimStart();
    if (/^\{\s*\n/.test(start) || (start[0] === '[' && !/^.*\][ \t\r]*\n\s*\[/.test(start))) throw error;
    return lineRecords(new Blob([content]));
  }
  const { items, notes } = rowsOfJson(whole);
  function* records(): Generator<SourceRecord> {
    for (const [i, item] of items.entries()) yield { row: i + 1, done: i / items.length, parse: () => item };
  }
  return { format: 'JSON', records, notes };
}

function textRecords(content: string, name: string, map: ColumnMap): Records {
  const head = content.slice(0, 65_536);
  if (head.includes('\0') && !/^\s*\{"/.test(head))
    throw new Error('it holds NUL characters, so it is not UTF-8 text; save it again as UTF-8, without them');
  const json = /\.[ct]sv$/i.test(name)
    ? /^\s*(?:\{\s*"|\[\s*\{)/.test(head)
    : /\.(?:json|jsonl|ndjson)$/i.test(name) || /^\s*\[|^\{/.test(head) || /^ {0,8}\{\s?"/m.test(head);
  if (json) return jsonRecords(content);
  const { format, ...sheet } = delimitedSheet(content);
  return tableRecords(format, [sheet], map);
}

/** A binary format is known by its first bytes, and text by its name or else by how it begins. */
export async function openRecords(
  file: Blob,
  name: string,
  job: Job,
  map: ColumnMap,
  packed = false,
): Promise<Records> {
  checkSize(file.size);
  const magic = String.fromCharCode(...new Uint8Array(await file.slice(0, 4).arrayBuffer()));
  if (magic.startsWith('\x1f\x8b') && !packed) {
    const unpacked = await decoding('gzip', job, () => gunzip(file, job));
    const inner = await openRecords(unpacked, name.replace(/\.gz$/i, ''), job, map, true);
    return { ...inner, format: `gzipped ${inner.format}` };
  }
  if (magic === 'PAR1') return decoding('Parquet', job, () => parquetRecords(file, job));
  if (magic === 'PK\x03\x04')
    return tableRecords('xlsx', await decoding('xlsx', job, () => workbookSheets(file, checkSize)), map);
  if (magic === '\xd0\xcf\x11\xe0') throw new Error('it is an old or locked Excel file; save it as xlsx or CSV');
  const first = await textPieces(file).next();
  if (!first.done && /^\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*\{/.test(first.value.text)) return lineRecords(file);
  return textRecords(unfenced(await readText(file)), name, map);
}
