import { useState, type ReactNode } from 'react';
import type { Agreement, MeasureName } from '../../../analysis/agreement/report.meta';
import { arePerPrompt, columnsFor, MEASURES, showBounds, showValue } from '../../../analysis/agreement/text.meta';
import { count, counted } from '../../../core/format';
import { Segmented } from '../../controls/Segmented';
import { savedAs } from '../../saving/whole-table';

interface Part {
  name: string;
  row: Agreement;
  picked: boolean;
  pick(): void;
}

type By = 'criterion' | 'tag' | 'judge';

const HEADINGS: Record<By, string> = { criterion: 'Criterion', tag: 'Tag', judge: 'Judge' };
const ROWS_SHOWN = 100;
const SEARCH_FROM = 12;

/** The figures part by part. A row's name brings that part into view above, and into the queue. */
export function Breakdown({ parts, omitted }: { parts: Record<By, Part[]>; omitted: number }): ReactNode {
  const offered = (Object.keys(parts) as By[]).filter((key) => parts[key].length > 0);
  const [wanted, setWanted] = useState<By>();
  const [search, setSearch] = useState('');
  const [order, setOrder] = useState<{ key: MeasureName | 'n'; sign: number }>();
  const by =
    offered.find((key) => key === wanted) ??
    (arePerPrompt(parts.criterion.map(({ row }) => row)) && offered.includes('tag') ? 'tag' : 'criterion');
  const searchable = parts[by].length >= SEARCH_FROM;
  const columns = columnsFor(parts[by].map(({ row }) => row));
  const found = parts[by].filter(({ name }) => !searchable || name.toLowerCase().includes(search.trim().toLowerCase()));
  if (order) {
    const rank = ({ row }: Part): number => order.sign * (row[order.key] ?? order.sign * Number.MAX_SAFE_INTEGER);
    found.sort((a, b) => rank(a) - rank(b));
  }
  const heading = (key: MeasureName | 'n', label: string): ReactNode => (
    <th key={key} aria-sort={order?.key === key ? (order.sign > 0 ? 'ascending' : 'descending') : undefined}>
      <button type="button" onClick={() => setOrder({ key, sign: order?.key === key ? -order.sign : 1 })}>
        {label}
      </button>
    </th>
  );
  const everyRow = (): string[][] => [
    [HEADINGS[by], 'Verdicts', 'Failed', ...columns.flatMap((key) => [MEASURES[key].label, '95% interval'])],
    ...found.map(({ name, row }) => [
      name,
      count(row.n),
      count(row.failed + row.referenceFailed),
      ...columns.flatMap((key) => [
        showValue(row[key], MEASURES[key].share, true),
        showBounds(row.intervals[key], MEASURES[key].share),
      ]),
    ]),
  ];
  return (
    <div className="stack breakdown">
      <div className="row spread">
        <Segmented
          label="Break the figures down"
          value={by}
          options={Object.fromEntries(offered.map((key) => [key, `By ${key}`])) as Record<By, string>}
          onChange={setWanted}
        />
        {searchable && (
          <input
            aria-label="Search the rows"
            placeholder="Search"
            value={search}
            onChange={({ target }) => setSearch(target.value)}
          />
        )}
      </div>
      <div className="scroll">
        <table aria-label={`Agreement by ${by}`} aria-rowcount={found.length + 1} ref={savedAs(everyRow)}>
          <thead>
            <tr>
              <th>{HEADINGS[by]}</th>
              {heading('n', 'Verdicts')}
              {columns.map((name) => heading(name, MEASURES[name].label))}
            </tr>
          </thead>
          <tbody>
            {found.slice(0, ROWS_SHOWN).map(({ name, row, picked, pick }, i) => (
              <tr key={i} className={picked ? 'picked' : undefined}>
                <th scope="row">
                  <button type="button" aria-current={picked} onClick={pick}>
                    <span>{name}</span>
                  </button>
                </th>
                <td>
                  {count(row.n)}
                  {row.failed + row.referenceFailed > 0 && (
                    <small>{count(row.failed + row.referenceFailed)} failed</small>
                  )}
                </td>
                {columns.map((key) => (
                  <td key={key}>
                    {showValue(row[key], MEASURES[key].share, true)}{' '}
                    <small>{showBounds(row.intervals[key], MEASURES[key].share)}</small>
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {(found.length > ROWS_SHOWN || (omitted > 0 && by === 'criterion')) && (
        <p className="quiet">
          {found.length > ROWS_SHOWN && `These are the first ${ROWS_SHOWN} of ${count(found.length)}. `}
          {omitted > 0 && (
            <>
              The notebook keeps the criteria with the most disagreements; <code>lab judge --json</code> has the other{' '}
              {counted(omitted, 'row')}.
            </>
          )}
        </p>
      )}
    </div>
  );
}
