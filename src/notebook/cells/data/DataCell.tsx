import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { count } from '../../../core/format';
import type { DataSpec } from '../../../core/notebook';
import { DATA_NAMES, DATA_SETS, describeCounts, isPublic, type DataSummary } from '../../../data/sources';
import { DropZone } from '../../controls/DropZone';
import { Segmented } from '../../controls/Segmented';
import { TaskBar } from '../../controls/TaskBar';
import { useCell, type Cell } from '../../open/cell';
import { CatalogLoader } from '../CatalogLoader';
import { CellFrame } from '../CellFrame';
import { chooseData, chooseFile, wantedIn } from './reading';
import { YourFile } from './YourFile';

export { run, start } from './reading';

const TABS = { ...Object.fromEntries(DATA_NAMES.map((name) => [name, DATA_SETS[name].title])), file: 'Your file' };
const TITLES = {
  pool: 'Prompts, each with a pool of answers',
  questions: 'Questions, each with paragraphs to search',
  trajectories: 'An agent’s trajectories',
};
const REFUSALS_SHOWN = 200;

function Report({ summary }: { summary: DataSummary }): ReactNode {
  const { title, notes, refused } = summary;
  return (
    <div className="quiet" data-testid="pool-summary">
      In use: <b>{title}</b>, with {describeCounts(summary)}. {notes.join(' ')}
      {refused.length > 0 && (
        <details open={refused.length <= 5}>
          <summary>Rows refused: {count(refused.length)}</summary>
          <ul>
            {refused.slice(0, REFUSALS_SHOWN).map(({ row, reason }) => (
              <li key={row}>
                Row {row}: {reason}
              </li>
            ))}
          </ul>
        </details>
      )}
    </div>
  );
}

export function View({ cell }: { cell: Cell<DataSpec> }): ReactNode {
  const { spec, data, task } = useCell(cell);
  const tab = useStore(wantedIn(cell), ({ name }) => name) ?? spec.name;
  const name = DATA_NAMES.find((known) => known === tab);

  return (
    <CellFrame kind="Data" title={TITLES[data?.summary.kind ?? (name ? DATA_SETS[name].kind : 'pool')]}>
      <Segmented<string> label="Data set" value={tab} options={TABS} onChange={(next) => chooseData(cell, next)} />
      {!name ? (
        <YourFile cell={cell} />
      ) : isPublic(name) ? (
        <CatalogLoader name={name} />
      ) : (
        <DropZone onFiles={([file]) => void chooseFile(cell, file)}>
          <p>
            {DATA_SETS[name].about} <span className="quiet">{DATA_SETS[name].credit}</span>
          </p>
        </DropZone>
      )}
      <TaskBar task={task} describe={({ done, total }) => `${Math.floor((100 * done) / total)}%`} />
      {data && <Report summary={data.summary} />}
    </CellFrame>
  );
}
