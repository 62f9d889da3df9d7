import { Download, Link } from 'lucide-react';
import { useCallback, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import type { NotebookDoc } from '../../core/notebook';
import { copyText } from '../controls/clipboard';
import { Dialog } from '../controls/Dialog';
import { Notice } from '../controls/Notice';
import { useActivity } from '../controls/useActivity';
import { useLatest } from '../controls/useLatest';
import { CELL_KINDS } from '../open/kinds';
import type { OpenNotebook } from '../open/notebook';
import { archiveWorker } from '../stores/archive';
import { downloadNotebook } from '../stores/route';

/** Fields that hold only names of the app's own. */
const NAMES = new Set([
  'method',
  'settings',
  'shared',
  'kind',
  'measure',
  'name',
  'target',
  'key',
  'figure',
  'tieRule',
]);

/** All other text in a spec, wherever it stands, so that none can go out unseen. */
function wordingIn(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return typeof value === 'string' && value ? [value] : [];
  return Object.entries(value).flatMap(([field, part]) => (NAMES.has(field) ? [] : wordingIn(part)));
}

function Contents({ doc }: { doc: NotebookDoc }): ReactNode {
  return (
    <div className="contents scroll" tabIndex={0} role="group" aria-label="What the link holds">
      <p>
        <b>{doc.title}</b> {doc.lede}
      </p>
      <ol>
        {doc.cells.map(({ id, kind, spec }) => (
          <li key={id}>
            <b>{CELL_KINDS.get(kind)?.label}</b>
            {kind === 'data' && (spec as { name: string }).name === 'file' && ': left empty, for the reader’s own file'}
            {[...new Set(wordingIn(spec))].map((text) => (
              <q key={text}>{text}</q>
            ))}
          </li>
        ))}
      </ol>
      <details>
        <summary>Exactly, with every setting</summary>
        <pre>{JSON.stringify(doc, null, 1)}</pre>
      </details>
    </div>
  );
}

export default function ShareDialog({ notebook, onClose }: { notebook: OpenNotebook; onClose(): void }): ReactNode {
  const doc = useStore(notebook.store, (state) => state.doc);
  const [hideControls, setHidden] = useState(doc.hideControls);
  const [copied, setCopied] = useState<string>();
  const [activity, start] = useActivity();
  const { value, error } = useLatest(
    useCallback(() => archiveWorker().call('makeLink', { ...doc, hideControls }), [doc, hideControls]),
  );
  const link = value && `${location.origin}${location.pathname}#/link/${value.code}`;
  const copy = async (): Promise<void> => {
    await copyText(link ?? '', 'Select the link, and copy it.');
    setCopied(link);
  };

  return (
    <Dialog title="Share this notebook" onClose={onClose}>
      <p>
        A link holds the cells and settings below, and opens as the reader’s own copy. It holds no data, results or
        keys.
        <b> Read it first:</b> a criterion mined from your data can quote an answer.
      </p>
      <Notice kind="error">{error ?? activity.error}</Notice>
      {value && <Contents doc={value.content} />}
      <label className="field compact">
        <input
          type="checkbox"
          role="switch"
          checked={hideControls}
          onChange={(event) => setHidden(event.target.checked)}
        />
        Hide settings and editing from the reader
      </label>
      <div className="row">
        <input
          className="grow"
          aria-label="Link"
          readOnly
          value={link ?? ''}
          onFocus={(event) => event.target.select()}
        />
        <button type="button" className="primary" disabled={!link} onClick={() => start(copy)}>
          <Link />
          {link && copied === link ? 'Copied' : 'Copy the link'}
        </button>
      </div>
      <div className="row panel">
        <span className="quiet grow">
          For a reviewer, or to hand in: a file also holds the runs, your imported data and the judge’s replies. It
          leaves out the cells’ history.
        </span>
        <button type="button" onClick={() => start(() => downloadNotebook(notebook, false))}>
          <Download />
          Download the file
        </button>
      </div>
    </Dialog>
  );
}
