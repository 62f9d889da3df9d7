import { useVirtualizer } from '@tanstack/react-virtual';
import { ChevronDown, ChevronUp } from 'lucide-react';
import { useCallback, useEffect, useRef, useState, type CSSProperties, type ReactNode } from 'react';
import type { CheckInput } from '../../../../workers/checks';
import { SORTS, STATUSES, type AuditQuery, type AuditRow } from '../../../analysis/check/audit/audit.meta';
import { AUDIT_COLUMNS, auditCells } from '../../../analysis/check/audit/text.meta';
import { count, counted } from '../../../core/format';
import { Notice } from '../../controls/Notice';
import { useLatest } from '../../controls/useLatest';
import { savedAs } from '../../saving/whole-table';
import { currentLab } from '../../stores/compute';

const ROW_REMS = 3.25;
/** Rows are fetched three pages at a time, around the one in view. */
const PAGE = 100;
/** A browser lays out nothing taller than about 17 million pixels. */
const MOST_ROWS = 250_000;
const COLUMN_SORTS = SORTS.slice(1);
const HELP = [
  'Click one to read its answers',
  'Its number, and how it begins',
  'A negative weight is a penalty',
  'The first that fits',
  '0 of 4 is weak evidence, and 0 of 64 is strong',
  'Of what separates this prompt’s answers, the part that comes from this criterion. Below zero, it pulls against the others',
];

interface Props {
  input: CheckInput;
  query: AuditQuery;
  /** How many criteria there are without a filter. */
  all: number;
  onQuery(query: AuditQuery): void;
  onOpen(row: AuditRow): void;
  /** The filters, which stand beside the count. */
  children: ReactNode;
}

export function StatusTag({ status }: Pick<AuditRow, 'status'>): ReactNode {
  return (
    <span className="tag" data-status={status}>
      {STATUSES[status].label}
    </span>
  );
}

function Cells({ row }: { row: AuditRow }): ReactNode {
  const [text, prompt, weight, , met, advantage] = auditCells(row);
  const share = Math.min(1, Math.abs(row.advantageShare ?? 0));
  return (
    <>
      <th>
        <button type="button" className="cell-link">
          <span className="clamped">{text}</span>
        </button>
      </th>
      <td>
        <span className="clamped quiet">{prompt}</span>
      </td>
      <td className={row.weight < 0 ? 'penalty' : ''}>{weight}</td>
      <td>
        <StatusTag status={row.status} />
      </td>
      <td>{met}</td>
      <td>
        <span
          className={`meter verifier ${Number(row.advantageShare) < 0 ? 'against' : ''}`}
          style={{ '--share': share } as CSSProperties}
        >
          {advantage}
        </span>
      </td>
    </>
  );
}

/** Draws only the rows in view. Searching and sorting happen in the worker, so the page never holds the rest. */
export function AuditTable({ input, query, all, onQuery, onOpen, children }: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const [page, setPage] = useState(0);
  const { value, error } = useLatest(
    useCallback(
      async () =>
        (await currentLab()).lab.call('auditRows', {
          ...input,
          query,
          first: Math.max(0, page - 1) * PAGE,
          count: 3 * PAGE,
        }),
      [input, query, page],
    ),
  );
  const { total = 0, first = 0, rows = [] } = value ?? {};
  const height = ROW_REMS * Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
  // eslint-disable-next-line react-hooks/incompatible-library -- nothing that it returns is memoised or passed on
  const virtual = useVirtualizer({
    count: Math.min(total, MOST_ROWS),
    getScrollElement: () => scroller.current,
    estimateSize: () => height,
    overscan: 8,
    onChange: ({ range }) => setPage(Math.floor((range?.startIndex ?? 0) / PAGE)),
  });
  useEffect(() => virtual.measure(), [virtual, height]);
  useEffect(() => void scroller.current?.scrollTo({ top: 0 }), [query]);
  const items = virtual.getVirtualItems();
  const everyRow = async (): Promise<string[][]> => {
    const found = await (await currentLab()).lab.call('auditRows', { ...input, query, first: 0, count: total });
    return [AUDIT_COLUMNS, ...found.rows.map(auditCells)];
  };
  const spacer = (size: number): ReactNode => size > 0 && <tr aria-hidden style={{ height: size }} />;
  /** A figure's largest values come first, and a third click returns to the surest waste. */
  const sortBy = (sort: AuditQuery['sort']): void => {
    const down = sort === 'weight' || sort === 'advantageShare';
    if (query.sort !== sort) onQuery({ ...query, sort, descending: down });
    else
      onQuery(
        query.descending === down
          ? { ...query, descending: !down }
          : { ...query, sort: undefined, descending: undefined },
      );
  };

  return (
    <div className="stack audit-list">
      <div className="row">
        {children}
        <span className="quiet row-count" role="status">
          {value && `${total < all ? `${count(total)} of ` : ''}${counted(all, 'criterion')}`}
          {value && !query.sort && ', the surest waste first'}
          {total > MOST_ROWS && `. Search or sort to reach past the first ${count(MOST_ROWS)}`}
        </span>
      </div>
      <Notice kind="error">{error}</Notice>
      <div
        className="audit-table"
        style={{ maxHeight: `${ROW_REMS * Math.max(2, all) + 2.5}rem` }}
        ref={scroller}
        tabIndex={0}
        role="group"
        aria-label="Every criterion"
      >
        <table aria-rowcount={total + 1} ref={savedAs(everyRow)}>
          <thead>
            <tr aria-rowindex={1}>
              {COLUMN_SORTS.map((sort, i) => (
                <th
                  key={sort}
                  aria-sort={query.sort !== sort ? undefined : query.descending ? 'descending' : 'ascending'}
                >
                  <button type="button" className="cell-link" title={HELP[i]} onClick={() => sortBy(sort)}>
                    {AUDIT_COLUMNS[i]}
                    {query.sort === sort && (query.descending ? <ChevronDown /> : <ChevronUp />)}
                  </button>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {spacer(items[0]?.start ?? 0)}
            {items.map(({ index }) => {
              const row = index >= first ? rows.at(index - first) : undefined;
              return (
                <tr key={index} aria-rowindex={index + 2} style={{ height }} onClick={row && (() => onOpen(row))}>
                  {row ? <Cells row={row} /> : <td colSpan={COLUMN_SORTS.length} />}
                </tr>
              );
            })}
            {spacer(virtual.getTotalSize() - (items.at(-1)?.end ?? 0))}
          </tbody>
        </table>
        {total === 0 && !error && (
          <p className="quiet no-rows">{value ? 'No criterion fits.' : 'Listing the criteria…'}</p>
        )}
      </div>
      {total > items.length && (
        <p className="quiet printed">Only the rows in view are printed. Save the table for all {count(total)}.</p>
      )}
    </div>
  );
}
