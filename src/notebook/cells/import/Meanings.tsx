import { range } from 'es-toolkit';
import type { ReactNode } from 'react';
import { count, counted } from '../../../core/format';
import { sum } from '../../../core/statistics';
import { formatList, formatOrder, letterOf, parseList, parseOrder, winsOf } from '../../../data/import/columns';
import type { ColumnMap, Meaning } from '../../../data/import/columns';
import { winnerMeanings, wordOf } from '../../../data/import/meanings';
import type { FilePreview } from '../../../data/import/preview';

type Values = NonNullable<FilePreview['values']>;

/** By the meaning that each stands for: a key of the map, or a rank. */
function optionsFor({ role, sides, list }: Values): [string, string][] {
  const ends = (rank: number): string => (rank === 0 ? ' (worst)' : rank === list.length - 1 ? ' (best)' : '');
  const options: [string, string][] =
    role === 'winner'
      ? [
          ...range(sides).map((side): [string, string] => [winsOf(side), `${letterOf(side).toUpperCase()} wins`]),
          ['tie', 'Tie'],
        ]
      : range(list.length).map((rank) => [String(rank), `${rank + 1}${ends(rank)}`]);
  return [...options, ['skip', 'No label']];
}

function withMeaning(map: ColumnMap, { role, sides, list }: Values, value: string, meaning: string): ColumnMap {
  const moved = (words: string[], here: boolean): string[] => [
    ...words.filter((word) => wordOf(word) !== wordOf(value)),
    ...(here ? [value] : []),
  ];
  const keys: Meaning[] = role === 'winner' ? winnerMeanings(sides).map(([key]) => key) : ['skip'];
  const next: ColumnMap = { ...map };
  for (const key of keys) next[key] = formatList(moved(parseList(map[key]), key === meaning));
  if (role === 'winner') return next;
  const ranks = range(list.length).map((rank) => moved(parseOrder(map.order)[rank] ?? [], String(rank) === meaning));
  return { ...next, order: formatOrder(ranks.slice(0, ranks.findLastIndex(({ length }) => length > 0) + 1)) };
}

/** Lets a person say what each value in the column of winners means, or put labels that are words in order. */
export function Meanings({
  values,
  map,
  onChange,
}: {
  values: Values;
  map: ColumnMap;
  onChange(map: ColumnMap): void;
}): ReactNode {
  const open = sum(values.list.map(({ rows, meaning }) => (meaning ? 0 : rows)));
  return (
    values.list.length > 0 && (
      <div className="stack value-meanings" role="group" aria-label="What the values mean">
        <p>
          <b>
            {values.role === 'winner'
              ? 'What does each value of the winner mean?'
              : 'Rank the labels, from the worst up'}
          </b>{' '}
          {open > 0 && <span className="quiet">Rows whose value has no meaning are refused: {count(open)}.</span>}
        </p>
        <div className="roles">
          {values.list.map(({ value, rows, meaning = '' }) => (
            <label key={value}>
              <span>
                “{value}” {rows > 0 && <span className="quiet">{counted(rows, 'row')}</span>}
              </span>
              <select
                aria-label={`Meaning of ${value}`}
                value={meaning}
                onChange={({ target }) => onChange(withMeaning(map, values, value, target.value))}
              >
                {!meaning && <option value="">Choose…</option>}
                {optionsFor(values).map(([key, label]) => (
                  <option key={key} value={key}>
                    {label}
                  </option>
                ))}
              </select>
            </label>
          ))}
        </div>
      </div>
    )
  );
}
