import { opening } from '../../core/format';
import type { Job } from '../../core/job';
import type { Fields } from '../../core/json';
import { messageOf } from '../../core/refusal';
import type { ColumnMap } from './columns';
import { columnsOf, guessMap } from './layouts';
import { layoutFor, sampleOf, withRecords } from './read';
import { valueAt } from './values';

export type PreviewRow = { prompt: string; answers: { text: string; label?: string }[] } | { reason: string };

/** What the column mapper shows. */
export interface FilePreview {
  columns: { name: string; example: string }[];
  /** The map that the rows were read by: the one given, or else a guess. */
  map: ColumnMap;
  rows: PreviewRow[];
  /** Why the map is not enough to read any row. */
  problem?: string;
}

const ROWS = 3;
const CHARACTERS_SHOWN = 240;

export function sampleFile(file: File, job: Job): Promise<Fields[]> {
  return withRecords(file, job, sampleOf);
}

function rowsBy(map: ColumnMap, sample: Fields[]): PreviewRow[] {
  const { read } = layoutFor('', sample, map);
  return sample.slice(0, ROWS).map((record) => {
    try {
      const entry = read(record);
      const verdicts = ['winner' in entry && entry.winner === null ? 'tie' : 'worse', 'better'];
      const answers =
        'responses' in entry
          ? entry.responses.slice(0, ROWS).map(({ text, quality }) => ({ text, label: quality?.toString() }))
          : entry.answers.map((text, side) => ({
              text,
              label: entry.winner === undefined ? undefined : verdicts[Number(entry.winner === side)],
            }));
      return {
        prompt: opening(entry.prompt, CHARACTERS_SHOWN),
        answers: answers.map((own) => ({ ...own, text: opening(own.text, CHARACTERS_SHOWN) })),
      };
    } catch (error) {
      return { reason: messageOf(error) };
    }
  });
}

export function previewOf(sample: Fields[], map = guessMap(sample)): FilePreview {
  const columns = columnsOf(sample).map((name) => {
    const value = sample.map((record) => valueAt(record, name)).find((own) => (own ?? '') !== '') ?? '';
    return { name, example: opening(typeof value === 'object' ? JSON.stringify(value) : String(value), 40) };
  });
  try {
    return { columns, map, rows: rowsBy(map, sample) };
  } catch (error) {
    return { columns, map, rows: [], problem: messageOf(error) };
  }
}
