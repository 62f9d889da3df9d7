import { ArrowDown, ArrowUp, Copy, Trash2 } from 'lucide-react';
import { memo, useDeferredValue, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { Boundary } from '../controls/Boundary';
import { IconButton } from '../controls/IconButton';
import { Notice } from '../controls/Notice';
import type { Cell } from '../open/cell';
import { CELL_KINDS } from '../open/kinds';
import type { OpenNotebook } from '../open/notebook';
import { cellsBySlot } from '../saving/slots';
import { AddCell, focusCell } from './AddCell';

function Tools({
  notebook,
  cell,
  place,
  count,
}: {
  notebook: OpenNotebook;
  cell: Cell;
  place: number;
  count: number;
}): ReactNode {
  const move = (to: number): void => {
    notebook.move(place, to);
    focusCell(cell.id);
  };
  const remove = (): void => {
    notebook.remove(place);
    focusCell(notebook.cells.at(Math.min(place, count - 2))?.id);
  };
  return (
    <div className="cell-tools advanced" role="group" aria-label={`Cell ${place + 1}`}>
      <AddCell notebook={notebook} place={place} />
      <IconButton label="Move up" disabled={place === 0} onClick={() => move(place - 1)}>
        <ArrowUp />
      </IconButton>
      <IconButton label="Move down" disabled={place === count - 1} onClick={() => move(place + 1)}>
        <ArrowDown />
      </IconButton>
      <IconButton label="Copy the cell" onClick={() => focusCell(notebook.add(place + 1, cell.kind, cell.state.spec))}>
        <Copy />
      </IconButton>
      <IconButton label="Delete the cell" onClick={remove}>
        <Trash2 />
      </IconButton>
    </div>
  );
}

/** A cell in its place. Without a `place`, it has no tools. */
export const CellSlot = memo(function CellSlot({
  notebook,
  cell,
  place,
  count = 0,
}: {
  notebook: OpenNotebook;
  cell: Cell;
  place?: number;
  count?: number;
}): ReactNode {
  // Deferred, so that a cell's first drawing can be interrupted.
  const module = useDeferredValue(useStore(cell.store, (state) => state.module));
  const loadError = useStore(cell.store, (state) => state.loadError);
  const label = CELL_KINDS.get(cell.kind)?.label ?? 'unknown';
  const loading = <div className="loading" role="status" aria-label={`Loading a ${label} cell`} />;
  return (
    <div
      ref={(slot) => void (slot && cellsBySlot.set(slot, cell))}
      className={`slot of-${cell.kind}`}
      id={`slot-${cell.id}`}
      tabIndex={-1}
      data-testid="cell"
    >
      {place !== undefined && <Tools notebook={notebook} cell={cell} place={place} count={count} />}
      <Boundary what={`This ${label} cell`} loading={loading}>
        {loadError ? (
          <Notice kind="error">This cell could not be loaded ({loadError}). Reloading the page may help.</Notice>
        ) : module ? (
          <module.View cell={cell} />
        ) : (
          loading
        )}
      </Boundary>
    </div>
  );
});
