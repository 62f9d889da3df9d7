import { Check } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { createStore, useStore, type StoreApi } from 'zustand';
import { perObject } from '../../../core/memo';
import { MAX_CHOICES } from '../../../core/notebook';
import { TextField } from '../../controls/TextField';
import { useCell, type Cell } from '../../open/cell';
import { evaluate } from '../../open/figures';
import { useFigures } from '../../open/useNearest';
import { focusCell } from '../../shell/AddCell';

export interface PredictionSpec {
  question: string;
  /** What settles it, named as in a note. */
  figure: string;
  /** The first whose `below` the figure is under comes true. One without `below` takes the rest. */
  choices: { text: string; below?: number }[];
  /** The cell below runs unasked, so the answer waits for a pick. */
  afterPick?: boolean;
}

function Editor({ cell, onDone }: { cell: Cell<PredictionSpec>; onDone(): void }): ReactNode {
  const { question, figure, choices } = useCell(cell).spec;
  const edit = (i: number, change: Partial<PredictionSpec['choices'][number]>): void =>
    cell.change({ choices: choices.with(i, { ...choices[i], ...change }) });
  return (
    <div className="stack">
      <div className="row ends">
        <TextField label="Question" value={question} onChange={(typed) => cell.change({ question: typed })} />
        <TextField
          label="The metric that settles it"
          value={figure}
          onChange={(typed) => cell.change({ figure: typed })}
        />
      </div>
      {choices.map(({ text, below }, i) => (
        <div key={i} className="row ends">
          <TextField label={`Choice ${i + 1}`} value={text} onChange={(typed) => edit(i, { text: typed })} />
          <TextField
            label={`Choice ${i + 1} is right if the metric is below`}
            placeholder="Any other value"
            value={String(below ?? '')}
            problemOf={(typed) => (Number.isFinite(Number(typed)) ? undefined : 'Enter a number.')}
            onChange={(typed) => edit(i, { below: typed ? Number(typed) : undefined })}
          />
          <button
            type="button"
            disabled={choices.length < 3}
            onClick={() => cell.change({ choices: choices.toSpliced(i, 1) })}
          >
            Remove choice {i + 1}
          </button>
        </div>
      ))}
      <div className="row">
        <button type="button" className="primary" onClick={onDone}>
          Done
        </button>
        <button
          type="button"
          disabled={choices.length >= MAX_CHOICES}
          onClick={() => cell.change({ choices: [...choices, { text: 'Another outcome' }] })}
        >
          Add a choice
        </button>
      </div>
    </div>
  );
}

/** An audience has a pick of its own, and sees the answer only on request, whatever a rehearsal has computed. */
const audienceOf = perObject<Cell<PredictionSpec>, StoreApi<{ pick?: string; revealed?: boolean }>>(() =>
  createStore(() => ({})),
);

export const rewind = (cell: Cell<PredictionSpec>): void => audienceOf(cell).setState({}, true);

export function View({ cell }: { cell: Cell<PredictionSpec> }): ReactNode {
  const { question, figure, choices, afterPick } = useCell(cell).spec;
  const [editing, setEditing] = useState(false);
  const { lookup, obstacle } = useFigures(cell, 'below');
  const audience = useStore(audienceOf(cell));
  const { cells, store } = cell.notebook;
  const presenting = store.getState().presenting !== undefined;
  const value = evaluate(figure, lookup);
  const picked = presenting ? audience.pick : cell.result<string>('pick');
  const pick = (text: string): void =>
    presenting ? audienceOf(cell).setState({ pick: text }) : cell.save('pick', text);
  const open = presenting ? audience.revealed : picked !== undefined || !afterPick;
  const right = typeof value === 'number' && open ? choices.find(({ below = Infinity }) => value < below) : undefined;
  const why = cells.slice(cells.findIndex(({ id }) => id === cell.id)).find(({ kind }) => kind === 'note');
  if (editing) return <div className="cell">{<Editor cell={cell} onDone={() => setEditing(false)} />}</div>;

  let verdict = picked && !presenting ? 'Now run the cell below.' : '';
  if (value === undefined && obstacle) verdict = `This question needs numbers. ${obstacle}`;
  if (value === null && picked) verdict = 'The run did not measure what settles this question.';
  if (right)
    verdict =
      picked === right.text
        ? 'The run agrees with you.'
        : picked
          ? 'The run says otherwise.'
          : `The run says: “${right.text}”.`;
  return (
    <div className="prediction" role="group" aria-label="Prediction">
      <p>
        <span className="kind">Predict</span> <b>{question}</b>
      </p>
      <div className="row">
        {choices.map((choice, i) => (
          <button
            key={i}
            type="button"
            className={choice === right ? 'right' : ''}
            aria-pressed={picked === choice.text}
            onClick={() => pick(choice.text)}
          >
            {choice === right && <Check />}
            {choice.text}
          </button>
        ))}
        <span className="quiet grow" role="status">
          {verdict}{' '}
          {right && why && !presenting && (
            <button type="button" className="link shown" onClick={() => focusCell(why.id, 'center')}>
              Read why
            </button>
          )}
        </span>
        {presenting && !open && typeof value === 'number' && (
          <button type="button" onClick={() => audienceOf(cell).setState({ revealed: true })}>
            Reveal the answer
          </button>
        )}
        <button type="button" className="link advanced" onClick={() => setEditing(true)}>
          Edit the question
        </button>
      </div>
    </div>
  );
}
