import { Gauge, HardDrive, Plus, Trash2 } from 'lucide-react';
import { useCallback, useState, type ReactNode } from 'react';
import { newId, type NotebookDoc } from '../../core/notebook';
import { ActivityBar } from '../controls/ActivityBar';
import { FilePicker } from '../controls/DropZone';
import { IconButton } from '../controls/IconButton';
import { Notice } from '../controls/Notice';
import { useActivity } from '../controls/useActivity';
import { useLatest } from '../controls/useLatest';
import { LESSONS } from '../lessons/all';
import { CELL_KINDS } from '../open/kinds';
import { deleteStored } from '../storage/database';
import { namedNotebooks, type ListedNotebook } from '../storage/listing';
import { openFile, openNew } from '../stores/route';
import { OtherDoor } from './OtherDoor';
import StorageDialog from './StorageDialog';

function blank(): NotebookDoc {
  const cells = ['data', 'run'].map((kind) => ({ id: newId(), kind, spec: CELL_KINDS.get(kind)?.initial() }));
  return { title: 'Untitled', lede: '', hideControls: false, cells };
}

function Notebooks(): ReactNode {
  const [changes, setChanges] = useState(0);
  const [storage, setStorage] = useState(false);
  const [activity, start] = useActivity();
  const { value: rows, error } = useLatest(useCallback(() => Promise.resolve(changes).then(namedNotebooks), [changes]));
  const onFiles = ([file]: File[]): void => start(() => openFile(file));
  const remove = ({ id, name }: ListedNotebook): void => {
    if (!confirm(`Delete “${name}” and its runs from this browser? This cannot be undone.`)) return;
    start(() => deleteStored({ what: 'notebook', id }).finally(() => setChanges(changes + 1)));
  };

  return (
    <section className="cell" aria-label="Your notebooks">
      <div className="stack">
        <div className="row">
          <h2 className="grow">Your notebooks</h2>
          <button type="button" onClick={() => start(() => openNew(blank()))}>
            <Plus />
            New notebook
          </button>
          <FilePicker label="Open a notebook file" onFiles={onFiles} />
          <button type="button" onClick={() => setStorage(true)}>
            <HardDrive />
            Storage
          </button>
        </div>
        <ActivityBar activity={activity} describe={() => 'Opening…'} />
        <Notice kind="error">
          {error &&
            `This browser’s storage is unavailable (${error}). Lessons still run, and a notebook can be downloaded as a file.`}
        </Notice>
        {rows?.length === 0 && (
          <p className="quiet">
            You have no notebooks yet. When you run or change a lesson, your copy is saved here, in this browser.
          </p>
        )}
        {rows && rows.length > 0 && (
          <ul className="listing">
            {rows.map((row) => (
              <li key={row.id} className="row">
                <span className="grow">
                  <a href={`#/n/${row.id}`}>{row.name}</a>
                  <small>{row.details}</small>
                </span>
                <IconButton label={`Delete ${row.name}`} onClick={() => remove(row)}>
                  <Trash2 />
                </IconButton>
              </li>
            ))}
          </ul>
        )}
      </div>
      {storage && <StorageDialog onClose={() => setStorage(false)} />}
    </section>
  );
}

export default function Gallery(): ReactNode {
  return (
    <main className="gallery">
      <title>Rubric Lab</title>
      <div className="doors">
        <div className="opening">
          <h1>Will your rubric keep teaching?</h1>
          <p>
            Train a small policy against a rubric, right here in the browser, and see the reward saturate, get gamed or
            keep teaching. Each lesson is a notebook that you can change, keep and share.
          </p>
        </div>
        <OtherDoor />
      </div>
      <Notebooks />
      {[...new Set(LESSONS.map(({ shelf }) => shelf))].map((shelf) => (
        <section key={shelf} className="shelf" aria-label={shelf}>
          <h2>{shelf}</h2>
          <ul className="cards">
            {LESSONS.filter((lesson) => lesson.shelf === shelf).map(({ id, topic, title, lede, download }) => (
              <li key={id}>
                <span className="kind">{topic}</span>
                <h3>
                  <a href={`#/${id}`}>{title}</a>
                </h3>
                <p className="quiet">{lede}</p>
                {download && <span className="tag">{download}</span>}
              </li>
            ))}
          </ul>
        </section>
      ))}
      <p className="closing">
        <a className="button" href="#/benchmark">
          <Gauge />
          Benchmark this device
        </a>
      </p>
    </main>
  );
}
