import { Check, Copy } from 'lucide-react';
import { useCallback, useState, type ReactNode } from 'react';
import { counted } from '../../core/format';
import { copyText } from '../controls/clipboard';
import { Dialog } from '../controls/Dialog';
import { Notice } from '../controls/Notice';
import { SaveFile } from '../controls/SaveFile';
import { useActivity } from '../controls/useActivity';
import { useLatest } from '../controls/useLatest';
import { describeOrigin, fileNameOf, originAt } from './origin';
import { readTable, tableTitle } from './read-table';
import { TABLE_FORMATS } from './table-text';

/** Without it, Excel reads a CSV file as Windows-1252. */
const BYTE_ORDER_MARK = '\uFEFF';

export default function TableDialog({ element, onClose }: { element: HTMLTableElement; onClose(): void }): ReactNode {
  const [{ title, origin }] = useState(() => {
    const title = tableTitle(element);
    const headings = Array.from(element.querySelectorAll('th'), ({ textContent }) => textContent);
    return { title, origin: originAt(element, [title, ...headings]) };
  });
  const { value: rows, error } = useLatest(useCallback(() => readTable(element), [element]));
  const [copied, setCopied] = useState<string>();
  const [activity, start] = useActivity();
  const table = rows && { title, origin: describeOrigin(origin), rows };
  return (
    <Dialog title="Save the table" onClose={onClose}>
      <Notice kind="error">{error ?? activity.error}</Notice>
      {!table && !error && <div className="loading" role="status" aria-label="Gathering the rows" />}
      {table && (
        <>
          <p>
            <b>{title}</b> has {counted(table.rows.length - 1, 'row')}.{' '}
            <span className="quiet">{table.origin.join(' ')}</span>
          </p>
          <ul className="listing formats">
            {TABLE_FORMATS.map(({ name, extension, help, write }) => (
              <li key={name} className="row">
                <span className="grow">
                  <b>{name}</b> <small>{help}</small>
                </span>
                <SaveFile
                  label={`Save as ${name}`}
                  file={() =>
                    new File(
                      [name === 'CSV' ? BYTE_ORDER_MARK : '', write(table)],
                      fileNameOf(title, extension, origin),
                    )
                  }
                />
                <button
                  type="button"
                  aria-label={`${copied === name ? 'Copied' : 'Copy'} as ${name}`}
                  onClick={() =>
                    start(() => copyText(write(table), 'Save the file instead.').then(() => setCopied(name)))
                  }
                >
                  {copied === name ? <Check /> : <Copy />}
                  {copied === name ? 'Copied' : 'Copy'}
                </button>
              </li>
            ))}
          </ul>
        </>
      )}
    </Dialog>
  );
}
