import { useEffect, type ReactNode } from 'react';
import { count } from '../../../core/format';
import { CATALOG } from '../../../data/catalog';
import type { PoolSummary } from '../../../data/pool';
import { STARTER } from '../../../data/starter/about';
import { DropZone, FilePicker } from '../../controls/DropZone';
import { Segmented } from '../../controls/Segmented';
import { TaskBar } from '../../controls/TaskBar';
import { useCompute } from '../../stores/compute';
import { choosePool, choosePoolFile, usePoolData, type PoolChoice } from '../../stores/pool-data';
import { CatalogLoader } from '../CatalogLoader';
import { CellFrame } from '../CellFrame';

export const POOL_TITLES: Record<Exclude<PoolChoice, 'file'>, string> = {
  starter: STARTER.title,
  'alpaca-eval': CATALOG['alpaca-eval'].title,
  pandalm: CATALOG.pandalm.title,
  llmbar: CATALOG.llmbar.title,
};
const REFUSALS_SHOWN = 200;

function Report({
  summary: { title, prompts, responses, labelled, notes, refused },
}: {
  summary: PoolSummary;
}): ReactNode {
  return (
    <div className="quiet" data-testid="pool-summary">
      In use: <b>{title}</b>, with {count(prompts)} prompts and {count(responses)} answers, {count(labelled)} of them
      labelled. {notes.join(' ')}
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

export function PoolDataCell(): ReactNode {
  const { choice, inUse, task } = usePoolData();
  const ready = useCompute((state) => state.info !== undefined);
  useEffect(() => {
    const { choice, inUse, task } = usePoolData.getState();
    if (ready && !inUse && !task.cancel) choosePool(choice);
  }, [ready]);
  const onFiles = ([file]: File[]): void => choosePoolFile(file);

  return (
    <CellFrame
      kind="Data"
      title="Prompts, each with a pool of answers"
      status={
        <Segmented
          label="Data set"
          value={choice}
          options={{ ...POOL_TITLES, file: 'Your file' }}
          onChange={choosePool}
        />
      }
    >
      {choice === 'starter' ? (
        <DropZone onFiles={onFiles}>
          <p>
            {STARTER.about} <span className="quiet">{STARTER.credit}</span>
          </p>
        </DropZone>
      ) : choice === 'file' ? (
        <DropZone onFiles={onFiles}>
          <div className="row">
            <FilePicker label="Choose a file" onFiles={onFiles} />
            <span>or drop it here. One JSON object a line; quality is optional, and higher is better.</span>
          </div>
          <code>{'{"prompt": "…", "responses": [{"text": "…", "quality": 0.7}, {"text": "…", "quality": 0.2}]}'}</code>
        </DropZone>
      ) : (
        <CatalogLoader name={choice} />
      )}
      <TaskBar task={task} describe={({ done }) => `${count(done)} rows`} />
      {inUse && <Report summary={inUse.summary} />}
    </CellFrame>
  );
}
