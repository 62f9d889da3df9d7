import { useCallback, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import type { DataSpec } from '../../../core/notebook';
import { ROLES, type ColumnMap, type Role } from '../../../data/import/columns';
import type { PreviewRow } from '../../../data/import/preview';
import { Notice } from '../../controls/Notice';
import { Segmented } from '../../controls/Segmented';
import { TextField } from '../../controls/TextField';
import { useLatest } from '../../controls/useLatest';
import type { Cell } from '../../open/cell';
import { dataWorker } from '../../stores/data';
import { importFile, mappingIn, type Mapping } from './importing';

const SHAPES = {
  answers: 'An answer, or a list of them',
  chosen: 'Chosen and rejected',
  two: 'Two answers and a winner',
};
type Shape = keyof typeof SHAPES;
const ROLES_OF: Record<Shape, Role[]> = {
  answers: ['prompt', 'answer', 'score', 'source'],
  chosen: ['prompt', 'chosen', 'rejected'],
  two: ['prompt', 'a', 'b', 'winner'],
};
const OF_ANY_SHAPE: Role[] = ['input', 'system', 'rubric'];

function Row({ row }: { row: PreviewRow }): ReactNode {
  if ('reason' in row) return <li className="quiet">Refused: {row.reason}</li>;
  return (
    <li>
      <p className="asked">{row.prompt}</p>
      {row.answers.length === 0 && <p className="quiet">No answer</p>}
      {row.answers.map(({ text, label }, i) => (
        <p key={i}>
          {label && <span className="tag">{label}</span>} {text || <em>(empty)</em>}
        </p>
      ))}
    </li>
  );
}

function Mapper({ cell, mapping: { key, file, map: first } }: { cell: Cell<DataSpec>; mapping: Mapping }): ReactNode {
  const [chosen, setChosen] = useState(first);
  const [shape, setShape] = useState<Shape>(first.chosen ? 'chosen' : first.a ? 'two' : 'answers');
  const mapFor = useCallback((): ColumnMap => {
    const keys = [...ROLES_OF[shape], ...OF_ANY_SHAPE, ...(shape === 'two' ? ['aWins'] : [])];
    return Object.fromEntries(Object.entries(chosen).filter(([role, column]) => column && keys.includes(role)));
  }, [chosen, shape]);
  const { value: preview, error } = useLatest(
    useCallback(() => dataWorker().call('previewFile', { key, file, map: mapFor() }), [key, file, mapFor]),
  );
  const named = Object.keys(mapFor()).length > 0;
  const rows = (named && preview?.rows) || [];

  return (
    <section className="stack panel" aria-label="Column mapper">
      <h3>What do the columns of {file.name} hold?</h3>
      <Segmented label="Each row has" value={shape} options={SHAPES} onChange={setShape} />
      <div className="roles">
        {[...ROLES_OF[shape], ...OF_ANY_SHAPE].map((role) => (
          <label key={role}>
            <span>
              <b>{ROLES[role].label}</b> <span className="quiet">{ROLES[role].help}</span>
            </span>
            <select
              aria-label={ROLES[role].label}
              value={chosen[role] ?? ''}
              onChange={({ target }) => setChosen({ ...chosen, [role]: target.value })}
            >
              <option value="">None</option>
              {preview?.columns.map(({ name, example }) => (
                <option key={name} value={name}>
                  {name}: {example}
                </option>
              ))}
            </select>
          </label>
        ))}
        {shape === 'two' && (
          <TextField
            label="The winner’s value when A wins"
            placeholder="a or 1"
            value={chosen.aWins ?? ''}
            onChange={(aWins) => setChosen({ ...chosen, aWins })}
          />
        )}
      </div>
      <Notice>{error ?? (preview?.problem && `To go on: ${preview.problem}.`)}</Notice>
      {rows.length > 0 && (
        <ol className="mapped" aria-label="The first rows, as they would be read">
          {rows.map((row, i) => (
            <Row key={i} row={row} />
          ))}
        </ol>
      )}
      <div className="row">
        <button
          type="button"
          className="primary"
          disabled={rows.length === 0}
          onClick={() => void importFile(cell, file, mapFor())}
        >
          Read the file this way
        </button>
        <button type="button" onClick={() => mappingIn(cell).setState({ mapping: undefined })}>
          Close the mapper
        </button>
      </div>
    </section>
  );
}

export function ColumnMapper({ cell }: { cell: Cell<DataSpec> }): ReactNode {
  const { mapping } = useStore(mappingIn(cell));
  return mapping && <Mapper key={mapping.key} cell={cell} mapping={mapping} />;
}
