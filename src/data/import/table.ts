import { range } from 'es-toolkit';
import { counted, opening } from '../../core/format';
import { distinctNames, plainKey } from '../../core/json';
import { isTotalRow } from '../../core/pasted';
import { sum } from '../../core/statistics';
import { countedNotes, listed } from '../notes';
import { namesFor, NONE, type ColumnMap } from './columns';
import { filled, findHeader, HEAD_ROWS, type Grid } from './header';
import { parseLiteral } from './python';
import type { Records, SourceRecord } from './source-records';

export interface Sheet {
  name: string;
  grid: Grid;
  /** The reason for each row that cannot be trusted, by its place. */
  broken?: Map<number, string>;
}

/** Chat messages are saved in a cell as JSON, or as Python prints them. */
const MESSAGES = /^\s*\[\s*\{\s*["'](?:role|content|from|value)["']\s*:/;

function headerPlace(grid: Grid, given?: string): number {
  if (!given) return findHeader(grid);
  if (plainKey(given) === NONE || given === '0') return -1;
  if (!/^\d+$/.test(given) || filled(grid[Number(given) - 1] ?? []) === 0)
    throw new Error(`header takes “${NONE}” or the number of a row that is not empty, not “${given}”`);
  return Number(given) - 1;
}

/** A sheet with a column for the prompt, or else the one with the most text: a summary has little. */
function likeliestSheet(sheets: Sheet[]): Sheet {
  const ranked = sheets.map((sheet) => {
    const names = (sheet.grid[findHeader(sheet.grid)] ?? []).map(plainKey);
    const has = (role: 'prompt' | 'answer' | 'chosen' | 'a'): boolean => namesFor(role).some((n) => names.includes(n));
    const known = Number(has('prompt') && (has('answer') || has('chosen') || has('a')));
    return { sheet, known, text: sum(sheet.grid.map((cells) => cells.join('').length)) };
  });
  return ranked.sort((a, b) => b.known - a.known || b.text - a.text)[0].sheet;
}

function chooseSheet(sheets: Sheet[], given?: string): Sheet {
  if (!given) return sheets.length > 1 ? likeliestSheet(sheets) : sheets[0];
  const sheet =
    sheets.find(({ name }) => name === given) ??
    sheets.find(({ name }) => plainKey(name) === plainKey(given)) ??
    sheets[Number(given) - 1];
  if (sheet) return sheet;
  const names = sheets.map(({ name }) => name).filter(Boolean);
  throw new Error(`it has no sheet “${given}”${names.length > 0 ? `; its sheets are ${listed(names)}` : ''}`);
}

/** Rows are numbered as a spreadsheet shows them. */
export function tableRecords(format: string, sheets: Sheet[], map: ColumnMap): Records {
  const sheet = chooseSheet(sheets, map.sheet);
  const { grid, broken } = sheet;
  const at = headerPlace(grid, map.header);
  const header = grid[at] ?? [];
  const width = at < 0 ? Math.max(0, ...grid.slice(0, 2 * HEAD_ROWS).map(({ length }) => length)) : header.length;
  const written = range(width).map((i) => plainKey(header[i] ?? '') || `column_${i + 1}`);
  const names = distinctNames(written);

  const last = grid.findLastIndex(filled);
  const total = last > at && isTotalRow(grid[last]) ? last : -1;
  const isHeader = (cells: string[]): boolean => at >= 0 && header.every((name, column) => name === cells[column]);

  function* records(): Generator<SourceRecord> {
    for (let i = at + 1; i < grid.length; i++) {
      const cells = grid[i];
      if (filled(cells) === 0 || isHeader(cells)) continue;
      const parse = (): unknown => {
        if (i === total) throw new Error('it is a total of the rows above');
        if (broken?.has(i)) throw new Error(broken.get(i));
        if (filled(cells.slice(width)) > 0)
          throw new Error(
            `it has ${counted(cells.length, 'cell')} under ${width} names; quote text that holds the separator`,
          );
        return Object.fromEntries(
          cells.slice(0, width).map((cell, k) => [names[k], (MESSAGES.test(cell) && parseLiteral(cell)) || cell]),
        );
      };
      yield { row: i + 1, done: i / grid.length, parse };
    }
  }

  const others = sheets.filter((other) => other !== sheet && other.grid.some(filled)).map(({ name }) => `“${name}”`);
  const renamed = names.filter((name, i) => name !== written[i]);
  const body = grid.slice(at + 1);
  const isShort = (cells: string[], i: number): boolean =>
    cells.length <= header.findLastIndex(Boolean) && filled(cells) > 0 && !broken?.has(at + 1 + i);
  const notes = [
    ...(others.length > 0 ? [`The sheet “${sheet.name}” was read, and not ${listed(others)}.`] : []),
    ...(renamed.length > 0 ? [`Columns that repeat a name, numbered: ${listed(renamed)}.`] : []),
    ...countedNotes([
      [grid.slice(0, Math.max(0, at)).filter(filled).length, 'Rows above the header, left out'],
      [body.filter(isHeader).length, 'Rows that repeat the header, left out'],
      [body.filter(isShort).length, 'Rows with fewer cells than the header'],
    ]),
  ];
  const top = grid
    .slice(0, Math.max(HEAD_ROWS, at + 1))
    .flatMap((cells, i) => (filled(cells) > 0 ? { row: i + 1, text: opening(cells.join(' · '), 80) } : []));
  const table = {
    sheets: sheets.map(({ name }) => name),
    sheet: sheet.name,
    top,
    header: at < 0 ? NONE : String(at + 1),
    names: Object.fromEntries(
      names.map((name, i) => [name, name === plainKey(header[i] ?? '') ? header[i].trim() : name]),
    ),
  };
  return { format, records, notes, table };
}

export async function workbookSheets(file: Blob, checkSize: (bytes: number) => void): Promise<Sheet[]> {
  const [{ unzipSync }, { default: readSheets }] = await Promise.all([
    import('fflate'),
    import('read-excel-file/universal'),
  ]);
  const bytes = await file.arrayBuffer();
  let unpacked = 0;
  unzipSync(new Uint8Array(bytes), { filter: ({ originalSize }) => (checkSize((unpacked += originalSize)), false) });
  const sheets = await readSheets(bytes, { trim: false });
  if (sheets.length === 0) throw new Error('it has no sheet');
  return sheets.map(({ sheet, data }) => ({
    name: sheet,
    grid: data.map((row) => row.map((cell) => (cell instanceof Date ? cell.toISOString() : String(cell ?? '')))),
  }));
}
