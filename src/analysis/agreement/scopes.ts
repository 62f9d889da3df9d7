import { Column } from '../../core/column';
import type { Log } from '../../data/logs/log';
import type { Matches } from './matches';
import type { Scope } from './report.meta';

/** A weight's sign is a tag that every log has. */
const SIGN_TAGS = ['positive weight', 'negative weight'];

function tagsOf({ criteria, rulings }: Log, ruling: number): string[] {
  return [
    ...new Set([SIGN_TAGS[Number(rulings.weight[ruling] < 0)], ...(criteria[rulings.criterion[ruling]].tags ?? [])]),
  ];
}

/** The places of the matches that have each tag. A sign that they all share is left out. */
export function matchesByTag(log: Log, { ruling: rulings }: Matches): Map<string, Column<Int32Array>> {
  const bothSigns = [true, false].every((fault) => rulings.some((ruling) => log.rulings.weight[ruling] < 0 === fault));
  const byTag = new Map<string, Column<Int32Array>>();
  const columnOf = (tag: string): Column<Int32Array> => {
    const column = byTag.get(tag) ?? new Column(Int32Array);
    byTag.set(tag, column);
    return column;
  };
  const columns = Array<Column<Int32Array>[]>(log.rulings.judge.length);
  rulings.forEach((ruling, i) => {
    columns[ruling] ??= tagsOf(log, ruling).slice(Number(!bothSigns)).map(columnOf);
    for (const column of columns[ruling]) column.push(i);
  });
  return new Map([...byTag].sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true })));
}

export function isInScope(log: Log, ruling: number, { text, tag }: Scope): boolean {
  if (text !== undefined) return log.criteria[log.rulings.criterion[ruling]].text === text;
  return tag === undefined || tagsOf(log, ruling).includes(tag);
}
