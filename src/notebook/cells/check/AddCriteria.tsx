import { useId, useState, type ReactNode } from 'react';
import { LIMITS } from '../../../core/limits';
import { messageOf } from '../../../core/refusal';
import { DEFAULT_RUBRIC, LIBRARY } from '../../../rubric/library';
import { FilePicker } from '../../controls/DropZone';
import { Notice } from '../../controls/Notice';
import { dataWorker } from '../../stores/data';
import type { CheckCell } from './checking';

const EXAMPLE = 'Answers the question that was asked\nIs under 300 words (2)\nApologises (-3)';

export interface Importing {
  take(file: File, replace: boolean): Promise<boolean>;
  notice: ReactNode;
}

/** Reads a rubric in any format into the cell, and says what came of it. */
export function useImporting(cell: CheckCell): Importing {
  const [outcome, setOutcome] = useState<{ kind: 'info' | 'error'; text: string }>();
  async function take(file: File, replace: boolean): Promise<boolean> {
    try {
      const { rubric, matched, notes } = await dataWorker().call('importRubric', file);
      const { criteria, guessed } = replace ? { criteria: [], guessed: [] } : cell.state.spec;
      const added = rubric.criteria.filter(({ text }) => !criteria.some((own) => own.text === text));
      if (criteria.length + added.length > LIMITS.criteria)
        throw new Error(`A rubric holds at most ${LIMITS.criteria} criteria.`);
      cell.change({
        criteria: [...criteria, ...added],
        guessed: [...guessed, ...matched.filter((text) => added.some((own) => own.text === text))],
      });
      const known = rubric.criteria.length - added.length;
      setOutcome({
        kind: 'info',
        text: [...notes, known > 0 ? `In the rubric already: ${known}.` : ''].join(' ').trim(),
      });
      return true;
    } catch (error) {
      setOutcome({ kind: 'error', text: messageOf(error) });
      return false;
    }
  }
  return { take, notice: <Notice kind={outcome?.kind}>{outcome?.text}</Notice> };
}

/** `empty` opens the box for a whole list at once. */
export function AddCriteria({
  cell,
  empty,
  importing: { take, notice },
}: {
  cell: CheckCell;
  empty: boolean;
  importing: Importing;
}): ReactNode {
  const id = useId();
  const [list, setList] = useState<string>();
  const [line, setLine] = useState('');
  const read = async (text: string, replace: boolean): Promise<void> => {
    if (!(await take(new File([text], 'The text'), replace))) return;
    setList(undefined);
    setLine('');
  };
  const picker = (
    <FilePicker
      label="Import a rubric"
      onFiles={([file]) => void take(file, true).then((done) => done && setList(undefined))}
    />
  );

  if (empty || list !== undefined) {
    const text = list ?? '';
    return (
      <div className="stack adding">
        <label htmlFor={id}>
          <b>Your criteria, one a line.</b>{' '}
          <span className="quiet">
            A number in brackets is a weight. HealthBench, promptfoo and AdaRubric rubrics work too.
          </span>
        </label>
        <textarea
          id={id}
          rows={6}
          autoFocus={!empty}
          placeholder={EXAMPLE}
          value={text}
          onChange={({ target }) => setList(target.value)}
        />
        <div className="row">
          <button type="button" className="primary" disabled={!text.trim()} onClick={() => void read(text, true)}>
            Check these criteria
          </button>
          {!empty && (
            <button type="button" disabled={!text.trim()} onClick={() => void read(text, false)}>
              Add them to the rubric
            </button>
          )}
          {picker}
          <button type="button" onClick={() => (empty ? cell.change(DEFAULT_RUBRIC) : setList(undefined))}>
            {empty ? 'Start from an example' : 'Cancel'}
          </button>
        </div>
        {notice}
      </div>
    );
  }
  return (
    <div className="stack adding">
      <div className="row">
        <input
          className="grow"
          aria-label="Add a criterion"
          placeholder="Type a criterion, or pick one, and press Enter"
          list={id}
          value={line}
          onChange={({ target }) => setLine(target.value)}
          onKeyDown={({ key }) => key === 'Enter' && line.trim() && void read(line, false)}
          onPaste={(event) => {
            const pasted = event.clipboardData.getData('text/plain').trim();
            if (!pasted.includes('\n')) return;
            event.preventDefault();
            setList(pasted);
          }}
        />
        <datalist id={id}>
          {LIBRARY.map(({ text }) => (
            <option key={text} value={text} />
          ))}
        </datalist>
        <button type="button" onClick={() => setList('')}>
          Paste your own list
        </button>
        {picker}
      </div>
      {notice}
    </div>
  );
}
