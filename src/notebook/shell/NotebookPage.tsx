import { useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { Dialog } from '../controls/Dialog';
import { Notice } from '../controls/Notice';
import { TextField } from '../controls/TextField';
import { LESSONS } from '../lessons/all';
import type { OpenNotebook } from '../open/notebook';
import { AddCell } from './AddCell';
import { CellSlot } from './CellSlot';
import { OtherDoor } from './OtherDoor';

function Opening({ notebook }: { notebook: OpenNotebook }): ReactNode {
  const { title, lede } = useStore(notebook.store, ({ doc }) => doc);
  const [editing, setEditing] = useState(false);
  return (
    <div className="opening">
      <title>{`${title} · Rubric Lab`}</title>
      <h1>{title}</h1>
      <p>
        {lede}{' '}
        <button type="button" className="link advanced" onClick={() => setEditing(true)}>
          Rename
        </button>
      </p>
      {editing && (
        <Dialog title="Name this notebook" onClose={() => setEditing(false)}>
          <TextField label="Title" value={title} onChange={(typed) => notebook.edit({ title: typed || 'Untitled' })} />
          <TextField label="Description" value={lede} onChange={(typed) => notebook.edit({ lede: typed })} />
          <div className="row">
            <button type="button" className="primary" onClick={() => setEditing(false)}>
              Done
            </button>
          </div>
        </Dialog>
      )}
    </div>
  );
}

/** Slide 0 is the title, and each cell has one after it. */
function Slide({ notebook, slide }: { notebook: OpenNotebook; slide: number }): ReactNode {
  const cell = notebook.cells[slide - 1];
  return (
    <main className={`presenting ${notebook.doc.hideControls ? 'plain' : ''}`}>
      {cell ? <CellSlot key={cell.id} notebook={notebook} cell={cell} /> : <Opening notebook={notebook} />}
    </main>
  );
}

/** `resumes` is the lesson that was asked for, if this is a copy of it from an earlier visit. */
export function NotebookPage({ notebook, resumes }: { notebook: OpenNotebook; resumes?: string }): ReactNode {
  const doc = useStore(notebook.store, (state) => state.doc);
  const presenting = useStore(notebook.store, (state) => state.presenting);
  if (presenting !== undefined) return <Slide notebook={notebook} slide={presenting} />;
  return (
    <main className={`notebook ${doc.hideControls ? 'plain' : ''}`}>
      <div className="doors">
        <Opening notebook={notebook} />
        {doc.title === LESSONS[0].title && !doc.hideControls && <OtherDoor />}
      </div>
      {resumes && (
        <Notice>
          <div className="row">
            <span className="grow">This is your copy of the lesson, as you left it.</span>
            <a className="button" href={`#/${resumes}/new`}>
              Start a new copy
            </a>
          </div>
        </Notice>
      )}
      {doc.cells.length === 0 && (
        <p className="empty quiet">This notebook has no cells. Most notebooks begin with a Data cell and a Run cell.</p>
      )}
      {notebook.cells.map((cell, place) => (
        <CellSlot key={cell.id} notebook={notebook} cell={cell} place={place} count={doc.cells.length} />
      ))}
      <div className="advanced closing">
        <AddCell notebook={notebook} place={doc.cells.length} labelled />
      </div>
    </main>
  );
}
