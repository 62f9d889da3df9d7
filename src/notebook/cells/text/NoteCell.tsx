import { lazy, memo, Suspense, useState, type ReactNode } from 'react';
import { LIMITS } from '../../../core/limits';
import { Notice } from '../../controls/Notice';
import { useCell, type Cell } from '../../open/cell';
import { fillFigures } from '../../open/figures';
import { useFigures } from '../../open/useNearest';
import { namesAFigure } from './figure-names';

export interface NoteSpec {
  text: string;
}

const Markdown = memo(lazy(() => import('./Markdown')));

export function View({ cell }: { cell: Cell<NoteSpec> }): ReactNode {
  const { spec } = useCell(cell);
  const [editing, setEditing] = useState(spec.text === '');
  const [peeking, setPeeking] = useState(false);
  const { lookup, obstacle } = useFigures(cell, 'above');
  const { text, figures, waiting } = fillFigures(spec.text, lookup, namesAFigure);

  if (waiting && !obstacle && !editing && !peeking)
    return (
      <div className="note">
        <p className="row veiled">
          <span className="grow">
            This explanation reads its numbers from the run above, and appears when that has finished.
          </span>
          <button type="button" onClick={() => setPeeking(true)}>
            Show it now
          </button>
        </p>
      </div>
    );

  return (
    <div className="note stack">
      {editing && (
        <div className="stack editor">
          <textarea
            aria-label="Note"
            autoFocus
            maxLength={LIMITS.textCharacters}
            rows={Math.min(20, 3 + spec.text.split('\n').length)}
            placeholder="Write here…"
            value={spec.text}
            onChange={(event) => cell.change({ text: event.target.value })}
            onKeyDown={(event) => event.key === 'Escape' && setEditing(false)}
          />
          <div className="row">
            <button type="button" className="primary" onClick={() => setEditing(false)}>
              Done
            </button>
            <span className="quiet">
              Write Markdown, with <code>$maths$</code>. <code>{'{{2.quality}}'}</code> inserts the final quality of the
              second run in the cell above, and <code>{'{{2.quality@0}}'}</code> its quality at round 0.
            </span>
          </div>
        </div>
      )}
      <Notice>{waiting && obstacle && `Some numbers in this note are blank. ${obstacle}`}</Notice>
      <div className="prose" data-testid="note">
        <Suspense>
          <Markdown text={text} />
        </Suspense>
      </div>
      {!editing && (
        <div className="row afterword">
          {figures && !waiting && <span className="tag">Numbers read from the run above</span>}
          <button type="button" className="link advanced" onClick={() => setEditing(true)}>
            Edit the note
          </button>
        </div>
      )}
    </div>
  );
}
