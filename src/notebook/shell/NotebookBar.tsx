import { Check, ChevronDown, FastForward, Redo2, Share2, Square, Undo2 } from 'lucide-react';
import { lazy, useEffect, useRef, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { Boundary } from '../controls/Boundary';
import { IconButton } from '../controls/IconButton';
import { Notice } from '../controls/Notice';
import { saveFile } from '../controls/SaveFile';
import { useActivity } from '../controls/useActivity';
import type { OpenNotebook } from '../open/notebook';
import { usePersistence } from '../storage/persistence';
import { downloadNotebook, openCopy } from '../stores/route';
import { Outline } from './Outline';
import { PersistenceRefused } from './PersistenceRefused';

const DIALOGS = {
  share: lazy(() => import('./ShareDialog')),
  replay: lazy(() => import('./ReplayDialog')),
};
const StorageDialog = lazy(() => import('./StorageDialog'));

/** Two cells, such as Data and a rubric check, can already fill many screens. */
const OUTLINED_CELLS = 2;

const STATUS = { fresh: '', saving: 'Saving…', saved: 'Saved', failed: 'Not saved' };

function useUndoKeys(notebook: OpenNotebook): void {
  useEffect(() => {
    const listen = (event: KeyboardEvent): void => {
      // A text field has an undo of its own.
      const typing = (event.target as Element).closest('input:not([type]), textarea, dialog');
      if (typing || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== 'z') return;
      event.preventDefault();
      if (event.shiftKey) notebook.redo();
      else notebook.undo();
    };
    addEventListener('keydown', listen);
    return () => removeEventListener('keydown', listen);
  }, [notebook]);
}

export function NotebookBar({ notebook }: { notebook: OpenNotebook }): ReactNode {
  const { doc, past, future, runAll } = useStore(notebook.store);
  const status = useStore(notebook.autosave.state, (state) => state.status);
  const { granted } = usePersistence();
  const [dialog, setDialog] = useState<keyof typeof DIALOGS>();
  const [activity, start] = useActivity();
  const menu = useRef<HTMLDivElement>(null);
  useUndoKeys(notebook);
  const Shown = dialog && DIALOGS[dialog];
  const item = (label: string, help: string, act: () => void): ReactNode => (
    <button
      type="button"
      onClick={() => {
        menu.current?.hidePopover();
        act();
      }}
    >
      <b>{label}</b> <span className="quiet">{help}</span>
    </button>
  );
  const copy = async (): Promise<unknown> =>
    openCopy({ ...(await notebook.bundle(true)), doc: { ...doc, title: `${doc.title} (copy)` } });
  const saveWebPage = async (): Promise<void> =>
    saveFile(await (await import('../saving/web-page')).webPage(doc.title));

  return (
    <>
      <span className={`quiet saving ${status}`}>
        <span className="row tight" data-testid="saved">
          {status === 'saved' && <Check />}
          {activity.cancel ? 'Preparing…' : STATUS[status]}
        </span>
        {status !== 'fresh' && status !== 'failed' && granted === false && (
          <button type="button" className="link" popoverTarget="persistence">
            may be cleared
          </button>
        )}
      </span>
      <div id="persistence" popover="auto" className="menu">
        <div className="stack">
          <PersistenceRefused />
          <button type="button" onClick={() => start(() => downloadNotebook(notebook, true))}>
            Download a backup
          </button>
        </div>
      </div>
      {activity.error && <span role="alert">{activity.error}</span>}
      {!doc.hideControls && (
        <span className="row tight">
          <IconButton label="Undo" disabled={past.length === 0} onClick={() => notebook.undo()}>
            <Undo2 />
          </IconButton>
          <IconButton label="Redo" disabled={future.length === 0} onClick={() => notebook.redo()}>
            <Redo2 />
          </IconButton>
        </span>
      )}
      {doc.cells.length >= OUTLINED_CELLS && <Outline />}
      <button type="button" onClick={runAll.cancel ?? (() => void notebook.runAll())}>
        {runAll.cancel ? <Square /> : <FastForward />}
        {runAll.cancel ? 'Stop' : 'Run all'}
      </button>
      <button type="button" title="Share" onClick={() => setDialog('share')}>
        <Share2 />
        <span className="if-room">Share</span>
      </button>
      <button type="button" popoverTarget="notebook-menu">
        Notebook
        <ChevronDown />
      </button>
      <div ref={menu} id="notebook-menu" popover="auto" className="menu choices">
        {item('Download', 'Save one file with the current results and their data.', () =>
          start(() => downloadNotebook(notebook, false)),
        )}
        {item('Download with history', 'Save a backup that also holds earlier runs and their data.', () =>
          start(() => downloadNotebook(notebook, true)),
        )}
        {item('Save as a web page', 'Save one HTML file that anyone can read without the app.', () =>
          start(saveWebPage),
        )}
        {item('Print', 'Print every cell, or save it as a PDF.', () => print())}
        {item('Replay', 'Compute every result again, and list any numbers that differ.', () => setDialog('replay'))}
        {item('Make a copy', 'Copy the cells with their results and history.', () => start(copy))}
        {item('Present', 'Show one cell at a time, with the arrow keys or a clicker.', () => notebook.present())}
        {item(
          doc.hideControls ? 'Show the controls' : 'Hide the controls',
          `${doc.hideControls ? 'Show' : 'Hide'} settings and editing. A shared link keeps this choice.`,
          () => notebook.edit({ hideControls: !doc.hideControls }),
        )}
      </div>
      <Boundary key={dialog} what="That dialog">
        {Shown && <Shown notebook={notebook} onClose={() => setDialog(undefined)} />}
      </Boundary>
    </>
  );
}

export function SaveAlert({ notebook }: { notebook: OpenNotebook }): ReactNode {
  const { status, problem, forked, deleted } = useStore(notebook.autosave.state);
  const [activity, start] = useActivity();
  const [freeing, setFreeing] = useState(false);
  if (status === 'failed')
    return (
      <Notice kind="error">
        <div className="row">
          <span className="grow">
            {problem} Your work is still in this tab, but closing it would lose what is not saved. {activity.error}
          </span>
          <button type="button" onClick={() => start(() => downloadNotebook(notebook, true))}>
            Download the notebook
          </button>
          {!deleted && (
            <button type="button" onClick={() => setFreeing(true)}>
              Free some space
            </button>
          )}
          <button type="button" onClick={() => void notebook.autosave.retry()}>
            {deleted ? 'Save it again' : 'Try again'}
          </button>
        </div>
        <Boundary what="The storage panel">
          {freeing && <StorageDialog open={notebook} onClose={() => setFreeing(false)} />}
        </Boundary>
      </Notice>
    );
  return (
    forked && (
      <Notice>
        <div className="row">
          <span className="grow">
            Another tab has changed this notebook, so this tab continues in a copy. Both are listed under Lessons and
            notebooks.
          </span>
          <button type="button" onClick={() => notebook.autosave.state.setState({ forked: false })}>
            Got it
          </button>
        </div>
      </Notice>
    )
  );
}
