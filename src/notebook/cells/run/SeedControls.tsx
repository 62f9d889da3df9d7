import type { ReactNode } from 'react';
import { percent } from '../../../core/format';
import { MAX_RUN_SEEDS } from '../../../core/notebook';
import { Segmented } from '../../controls/Segmented';
import { SEED_SETTING, SettingField } from '../../controls/SettingField';
import { useCell, type Cell } from '../../open/cell';
import { Status } from '../lifecycle/Status';
import { restart } from './RunSettings';
import { seedsOf } from './seeds';
import type { RunCellSpec } from './spec';

interface Props {
  cell: Cell<RunCellSpec>;
}

export function SeedControls({ cell }: Props): ReactNode {
  const { seed, seeds = 1 } = useCell(cell).spec;
  const output = seedsOf(cell);
  const { cancel, progress } = output.activity;
  const choose = (wanted: string): void => {
    cancel?.();
    output.decline();
    cell.change({ seeds: Number(wanted) });
    if (output.ready && output.unapproved && output.due) void output.run();
  };
  return (
    <>
      {cancel && (
        <span className="quiet" data-testid="seeds-progress">
          Running the other seeds: {percent(progress ? progress.done / progress.total : 0, 0)}
        </span>
      )}
      <Segmented
        label="Runs of each method"
        value={String(seeds)}
        options={{ 1: '1 seed', 5: '5 seeds', [MAX_RUN_SEEDS]: `${MAX_RUN_SEEDS} seeds` } as Record<string, string>}
        onChange={choose}
      />
      <span className="advanced">
        <SettingField
          compact
          setting={SEED_SETTING}
          value={seed}
          onChange={(value) => restart(cell, { seed: Number(value) })}
        />
      </span>
    </>
  );
}

/** Further seeds follow every edit unasked, so they need a word only when they wait for approval or have failed. */
export function SeedStatus({ cell }: Props): ReactNode {
  useCell(cell);
  const output = seedsOf(cell);
  if (!output.ready || !output.due || output.activity.cancel) return null;
  return (
    <>
      {(output.asked || output.activity.error) && <Status output={output} />}
      {!output.asked && (
        <div className="row staleness" role="status">
          <span className="grow">The charts show one seed, because the others have not been run.</span>
          <button type="button" onClick={() => void output.run()}>
            Run the other seeds
          </button>
        </div>
      )}
    </>
  );
}
