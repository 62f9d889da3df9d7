import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Dialog } from '../controls/Dialog';
import { IconButton } from '../controls/IconButton';
import { CELL_KINDS } from '../open/kinds';
import type { OpenNotebook } from '../open/notebook';

/** After the next paint, when the cell is where it will stay. */
export function focusCell(id: string | undefined, block: ScrollLogicalPosition = 'nearest'): void {
  requestAnimationFrame(() => {
    const slot = document.getElementById(`slot-${id}`);
    if (!slot?.contains(document.activeElement)) slot?.focus({ preventScroll: true });
    slot?.scrollIntoView({ block });
  });
}

export function AddCell({
  notebook,
  place,
  labelled,
}: {
  notebook: OpenNotebook;
  place: number;
  labelled?: boolean;
}): ReactNode {
  const [open, setOpen] = useState(false);
  const add = (kind: string): void => {
    setOpen(false);
    focusCell(notebook.add(place, kind));
  };
  return (
    <>
      {labelled ? (
        <button type="button" onClick={() => setOpen(true)}>
          <Plus />
          Add a cell
        </button>
      ) : (
        <IconButton label="Add a cell above" onClick={() => setOpen(true)}>
          <Plus />
        </IconButton>
      )}
      {open && (
        <Dialog title="Add a cell" onClose={() => setOpen(false)}>
          <div className="choices columns">
            {[...CELL_KINDS.values()].map(({ name, label, help }) => (
              <button key={name} type="button" onClick={() => add(name)}>
                <b>{label}</b> <span className="quiet">{help}</span>
              </button>
            ))}
          </div>
        </Dialog>
      )}
    </>
  );
}
