import Papa from 'papaparse';
import { plainKey } from '../../core/json';
import { isTotalRow } from '../../core/pasted';
import { namesFor, ROLE_NAMES } from './columns';
import type { Records, SourceRecord } from './records';

type Grid = string[][];

const KNOWN_NAMES = new Set(ROLE_NAMES.flatMap(namesFor));
const DELIMITERS = [',', '\t', ';', '|'];
/** A header is looked for this far down, since titles may stand above it. */
const HEAD_ROWS = 20;

const filled = (cells: string[]): number => cells.filter((cell) => cell.trim()).length;

/** The row with the most names that are known. Failing that, the first that is as wide as most of the rows below it. */
function findHeader(grid: Grid): { at: number; merit: number } {
  const head = grid.slice(0, 2 * HEAD_ROWS);
  const merits = head.slice(0, HEAD_ROWS).map((cells, at) => {
    const known = new Set(cells.map(plainKey).filter((name) => KNOWN_NAMES.has(name))).size;
    const below = head.slice(at + 1).filter(filled);
    const fitting = below.filter((own) => own.length === cells.length && filled(own) <= filled(cells) + 1).length;
    const fits = filled(cells) > 1 && 2 * fitting >= below.length;
    // One known name counts only at the top: lower down it may be a value, such as "user".
    return (known > 1 || at === 0 ? known : 0) + (fits ? 1.5 : 0) + (filled(cells) > 0 ? 0.1 : 0);
  });
  const merit = Math.max(0, ...merits);
  return { at: Math.max(0, merits.indexOf(merit)), merit };
}

const LISTS = new Set([...namesFor('answer'), ...namesFor('score')].filter((name) => name.endsWith('s')));

/** A cell holds text, but chat messages, rubrics and lists of answers are saved in one as JSON. */
function decoded(cell: string, column: string): unknown {
  const list = LISTS.has(column) && cell.startsWith('[');
  if (KNOWN_NAMES.has(column) && (/^(?:\[\s*)?\{'(?:role|content|from)':/.test(cell) || (list && cell[1] === "'")))
    throw new Error(`${column}: it holds a Python list written as text; save the table as JSONL or Parquet`);
  if (!list && !/^\s*(?:\[\s*)?\{\s*"(?:role|content|from|criteri(?:on|a)|points|text)"/.test(cell)) return cell;
  try {
    return JSON.parse(cell);
  } catch {
    return cell;
  }
}

/** Rows are numbered as a spreadsheet shows them. `broken` has the reason for each row that cannot be trusted. */
function recordsOf(format: string, grid: Grid, broken = new Map<number, string>()): Records {
  const { at } = findHeader(grid);
  const header = grid[at] ?? [];
  const names = header.map((name, i) => plainKey(name) || `column_${i + 1}`);
  const twice = names.find((name, i) => KNOWN_NAMES.has(name) && names.indexOf(name) < i);
  if (twice) throw new Error(`two columns are named ${twice}`);

  const last = grid.findLastIndex(filled);
  const total = last > at && isTotalRow(grid[last]) ? last : -1;

  function* records(): Generator<SourceRecord> {
    for (let i = at + 1; i < grid.length; i++) {
      const cells = grid[i];
      if (filled(cells) === 0 || header.every((name, column) => name === cells[column])) continue;
      const parse = (): unknown => {
        if (i === total) throw new Error('it is a total of the rows above');
        if (broken.has(i)) throw new Error(broken.get(i));
        if (filled(cells.slice(names.length)) > 0)
          throw new Error(
            `it has ${cells.length} cells under ${names.length} names; quote text that holds the separator`,
          );
        return Object.fromEntries(
          cells.slice(0, names.length).map((cell, column) => [names[column], decoded(cell, names[column])]),
        );
      };
      yield { row: i + 1, done: i / grid.length, parse };
    }
  }
  const above = grid.slice(0, at).filter(filled).length;
  return { format, records, notes: above > 0 ? [`Rows above the header, left out: ${above}.`] : [] };
}

function best<Item>(items: Item[], gridOf: (item: Item) => Grid): Item {
  const merits = items.map((item) => findHeader(gridOf(item)).merit);
  return items[merits.indexOf(Math.max(...merits))];
}

export function delimitedRecords(content: string): Records {
  const text = content.replace(/\r\n?/g, '\n');
  const head = text.slice(0, 1e6);
  const headBy = (delimiter: string): Grid =>
    Papa.parse<string[]>(head, { delimiter, newline: '\n', preview: 2 * HEAD_ROWS }).data;
  const mark = best(DELIMITERS, headBy);
  const grid = headBy(mark);
  const [, ...names] = grid[findHeader(grid).at] ?? [];
  // A space after a separator is no part of the text. Some writers put one before a quoted cell too, and some do not.
  const spaced = names.length > 0 && names.every((name) => name.startsWith(' '));
  const quotedAfter = (separator: string): number =>
    head.split(`${separator}"`).filter((rest) => /^[^"\s]/.test(rest)).length;
  const delimiter = spaced && quotedAfter(`${mark} `) >= quotedAfter(mark) ? `${mark} ` : mark;
  const transform = spaced && delimiter === mark ? (cell: string): string => cell.replace(/^ /, '') : undefined;
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: '\n', transform });
  const reason = 'a quotation mark is out of place, so the row may have taken in those below it; write one as ""';
  return recordsOf(mark === '\t' ? 'TSV' : 'CSV', data, new Map(errors.map(({ row = -1 }) => [row, reason])));
}

export async function sheetRecords(file: Blob, checkSize: (bytes: number) => void): Promise<Records> {
  const [{ unzipSync }, { default: readSheets }] = await Promise.all([
    import('fflate'),
    import('read-excel-file/universal'),
  ]);
  const bytes = await file.arrayBuffer();
  let unpacked = 0;
  unzipSync(new Uint8Array(bytes), { filter: ({ originalSize }) => (checkSize((unpacked += originalSize)), false) });
  const sheets = (await readSheets(bytes, { trim: false })).map(({ sheet, data }) => ({
    sheet,
    grid: data.map((row) => row.map((cell) => (cell instanceof Date ? cell.toISOString() : String(cell ?? '')))),
  }));
  const { sheet, grid } = best(sheets, (own) => own.grid);
  const records = recordsOf('xlsx', grid);
  if (sheets.length > 1) records.notes.push(`Of ${sheets.length} sheets, only “${sheet}” was read.`);
  return records;
}
