import { useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { byteSize } from '../../../core/format';
import type { DataSpec } from '../../../core/notebook';
import { DATA_NAMES, DATA_SETS, isPublic } from '../../../data/sources';
import { Notice } from '../../controls/Notice';
import { Segmented } from '../../controls/Segmented';
import { ActivityBar } from '../../controls/ActivityBar';
import { useCell, type Cell } from '../../open/cell';
import { CatalogLoader } from '../CatalogLoader';
import { CellFrame } from '../CellFrame';
import { ColumnMapper } from '../import/ColumnMapper';
import { Report } from '../import/Report';
import { YourFile } from '../import/YourFile';
import { kindsFitting } from './fits';
import { chooseData, wantedIn } from './reading';

export { run, start } from './reading';

const TITLES = {
  pool: 'Prompts, each with a pool of answers',
  log: 'Answers with their recorded verdicts',
  questions: 'Questions, each with paragraphs to search',
  trajectories: 'An agent’s trajectories',
};

/** The sets that the cells which read this one can work on, with the one on show. The others are a click away. */
function SetChoice({ cell, shown }: { cell: Cell<DataSpec>; shown: string }): ReactNode {
  const { notebook } = cell;
  const cells = useStore(notebook.store, ({ doc }) => doc.cells);
  const [all, setAll] = useState(false);
  const kinds = kindsFitting(cells.filter(({ id }) => notebook.nearest(id, ({ kind }) => kind === 'data') === cell));
  const offered = DATA_NAMES.filter((name) => all || name === shown || (kinds?.includes(DATA_SETS[name].kind) ?? true));
  return (
    <div className="row">
      <Segmented<string>
        label="Data set"
        value={shown}
        options={{ ...Object.fromEntries(offered.map((name) => [name, DATA_SETS[name].title])), file: 'Your files' }}
        onChange={(next) => chooseData(cell, next)}
      />
      {offered.length < DATA_NAMES.length && (
        <button type="button" className="link advanced" onClick={() => setAll(true)}>
          Show sets for other methods
        </button>
      )}
    </div>
  );
}

/** Says what a notebook keeps of a log that is too large to copy. */
function LeftOnDisk({ file, read }: { file: DataSpec['file']; read: boolean }): ReactNode {
  if (!file?.bytesOnDisk) return null;
  const size = byteSize(file.bytesOnDisk);
  return read ? (
    <p className="quiet">
      At {size}, this log stays on your disk. The notebook keeps the results, and will ask for the files again.
    </p>
  ) : (
    <Notice>
      The notebook kept its results, but no copy of {file.name} ({size}). Choose the same files again to open the
      answers behind them, or to compute anything new.
    </Notice>
  );
}

export function View({ cell }: { cell: Cell<DataSpec> }): ReactNode {
  const { spec, data, activity } = useCell(cell);
  const wanted = useStore(wantedIn(cell), ({ name }) => name);
  const name = DATA_NAMES.find((known) => known === (wanted ?? spec.name));
  // Once a person's log is read, what it says matters more than the other data that could be chosen.
  const [reopened, setReopened] = useState<unknown>();
  const settled = data?.summary.log && !name && !wanted && reopened !== data;
  const opening = !data && !name && activity.cancel;
  const kind = data?.summary.kind ?? (name ? DATA_SETS[name].kind : spec.file?.bytesOnDisk ? 'log' : 'pool');
  const change = (
    <button type="button" className="advanced" onClick={() => setReopened(data)}>
      Change the data
    </button>
  );

  return (
    <CellFrame kind="Data" title={opening ? 'Reading your files…' : TITLES[kind]} status={settled && change}>
      {!settled && (
        <div className="stack" style={opening ? { display: 'none' } : undefined}>
          <SetChoice cell={cell} shown={wanted ?? spec.name} />
          {!name ? (
            <YourFile cell={cell} />
          ) : isPublic(name) ? (
            <CatalogLoader name={name} />
          ) : (
            <p>
              {DATA_SETS[name].about} <span className="quiet">{DATA_SETS[name].credit}</span>
            </p>
          )}
        </div>
      )}
      <ActivityBar
        activity={activity}
        describe={({ done, total }) => `Reading: ${Math.floor((100 * done) / total)}%`}
      />
      {!name && <ColumnMapper cell={cell} />}
      {data && <Report cell={cell} data={data} />}
      {!activity.cancel && <LeftOnDisk file={spec.file} read={data !== undefined} />}
    </CellFrame>
  );
}
