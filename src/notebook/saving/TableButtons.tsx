import { Download } from 'lucide-react';
import { lazy, useEffect, useState, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { perObject } from '../../core/memo';
import { newId } from '../../core/notebook';
import { Boundary } from '../controls/Boundary';
import { IconButton } from '../controls/IconButton';

const TableDialog = lazy(() => import('./TableDialog'));

const holderOf = perObject<HTMLTableElement, HTMLElement>(() =>
  Object.assign(document.createElement('span'), { className: 'tools save-table', id: newId() }),
);

/** Puts a button in the corner of every table on the page, whoever drew it, so that none can lack one. */
export function TableButtons(): ReactNode {
  const [tables, setTables] = useState<HTMLTableElement[]>([]);
  const [saving, setSaving] = useState<HTMLTableElement>();
  useEffect(() => {
    const live = document.getElementsByTagName('table');
    const place = (): void => {
      let placed = false;
      for (const table of live) {
        const corner = table.rows.item(0)?.cells.item(0);
        if (!corner || holderOf(table).parentNode === corner) continue;
        corner.append(holderOf(table));
        placed = true;
      }
      if (placed) setTables([...live]);
    };
    const observer = new MutationObserver(place);
    observer.observe(document.body, { childList: true, subtree: true });
    place();
    return () => observer.disconnect();
  }, []);
  return (
    <>
      {tables.map((table) =>
        createPortal(
          <IconButton label="Save the table" onClick={() => setSaving(table)}>
            <Download />
          </IconButton>,
          holderOf(table),
          holderOf(table).id,
        ),
      )}
      {saving && (
        <Boundary what="That dialog">
          <TableDialog element={saving} onClose={() => setSaving(undefined)} />
        </Boundary>
      )}
    </>
  );
}
