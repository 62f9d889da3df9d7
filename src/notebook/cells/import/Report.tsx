import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { count, counted } from '../../../core/format';
import type { DataSpec } from '../../../core/notebook';
import { describeColumns } from '../../../data/import/columns';
import { describeJudges } from '../../../data/logs/summary';
import { describeCounts } from '../../../data/sources';
import type { Cell, DataInUse } from '../../open/cell';
import { focusCell } from '../../shell/AddCell';
import { analysesFor } from '../data/analyses';
import { openMapper } from './mapping';

const REFUSALS_SHOWN = 200;

const ACTIONS: Record<string, string> = {
  check: 'Check its criteria',
  monitor: 'Monitor it by step',
  agreement: 'Compare its judges',
};

/** Goes to the notebook's cell of a kind, which is added if there is none. */
function goTo({ notebook, id }: Cell<DataSpec>, kind: string): void {
  const place = notebook.doc.cells.findIndex((cell) => cell.id === id);
  focusCell(notebook.nearest(id, (cell) => cell.kind === kind)?.id ?? notebook.add(place + 1, kind));
}

export function Report({ cell, data }: { cell: Cell<DataSpec>; data: DataInUse }): ReactNode {
  const { title, notes, refused, imported, kind, log } = data.summary;
  const { source } = data.input;
  const cells = useStore(cell.notebook.store, ({ doc }) => doc.cells);
  const refusedCount = log?.refused ?? refused.length;
  const offered = log ? analysesFor(data.summary).filter((name) => cells.every((other) => other.kind !== name)) : [];
  const mappable = source.name === 'file' && (kind === 'pool' || (log && imported?.map));
  return (
    <>
      <div className="quiet" data-testid="pool-summary">
        <span className={log && 'log-counts'}>
          In use: <b>{title}</b>, with {describeCounts(data.summary)}.{' '}
        </span>
        {imported &&
          `Read as ${imported.format} in the layout “${imported.layout}”: ${counted(imported.rowsRead, 'row')} read, ${count(imported.rowsKept)} kept, ${count(refusedCount)} refused. `}
        {imported?.map && `Columns used: ${describeColumns(imported.map)}. `}
        {log && log.judges.length > 1 && `${describeJudges(log)} `}
        {notes.join(' ')}
        {refusedCount > 0 && (
          <details open={refusedCount <= 5}>
            <summary>Rows refused: {count(refusedCount)}</summary>
            <ul className="refused" tabIndex={0}>
              {refused.slice(0, REFUSALS_SHOWN).map(({ row, reason }, i) => (
                <li key={i}>
                  Row {row}: {reason}
                </li>
              ))}
              {refusedCount > REFUSALS_SHOWN && <li>“lab inspect --json” lists more.</li>}
            </ul>
          </details>
        )}
      </div>
      {(mappable || offered.length > 0) && (
        <div className="row">
          {offered.map((name) => (
            <button key={name} type="button" onClick={() => goTo(cell, name)}>
              {ACTIONS[name]}
            </button>
          ))}
          {kind === 'pool' && (
            <button type="button" onClick={() => goTo(cell, 'check')}>
              Check a rubric on it
            </button>
          )}
          {mappable && (
            <button
              type="button"
              onClick={() =>
                void cell.work((options) => openMapper(cell, { file: source.file, map: imported?.map }, options))
              }
            >
              Map the columns
            </button>
          )}
        </div>
      )}
    </>
  );
}
