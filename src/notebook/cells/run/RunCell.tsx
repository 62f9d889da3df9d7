import { Plus } from 'lucide-react';
import { Suspense, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { DATA_NAMES, DATA_SETS } from '../../../data/sources';
import { dataKindsOf } from '../../../methods/list.meta';
import { modelsNeeded } from '../../../models/kinds.meta';
import { Computed } from '../../controls/Provenance';
import type { Cell, Origin } from '../../open/cell';
import { reportFigure, reportOf } from '../agents/report';
import { CellFrame } from '../CellFrame';
import { Misfit, NoData } from '../data/NoData';
import { Status } from '../lifecycle/Status';
import { ServerUsageLine } from '../real-models/ServerPanel';
import { RunCockpit } from './RunCockpit';
import { roundsOf, runnerOf } from './runner';
import { RunSettings } from './RunSettings';
import { SeedControls, SeedStatus } from './SeedControls';
import { furtherSeeds, seedsAfter, seedsOf } from './seeds';
import { firstRuns, firstVariants, type RunCellSpec } from './spec';
import { variantFigure } from './variants';
import { viewOf } from './view';

type RunCell = Cell<RunCellSpec>;

export const start = (cell: RunCell): void => runnerOf(cell).start();
export const rewind = (cell: RunCell): void => runnerOf(cell).playback.getState().seek(0);
export const outputs = [roundsOf, seedsOf, reportOf];

/** Further seeds stay stored while they are not on show, so the recipes alone would name too many. */
export function origin(cell: RunCell): Partial<Origin> {
  const own = runnerOf(cell).variants[0];
  return own.run ? { seeds: seedsAfter(own.spec.seed, furtherSeeds(cell)[0].length + 1) } : {};
}

export function figure(cell: RunCell, name: string): number | null | undefined {
  if (reportOf(cell).ready) return reportFigure(cell, name);
  const { variants, total } = runnerOf(cell).store.getState();
  return roundsOf(cell).shown.stale ? undefined : variantFigure(variants, total, name);
}

export function View({ cell }: { cell: RunCell }): ReactNode {
  const runner = runnerOf(cell);
  const spec = useStore(cell.store, (state) => state.spec);
  const data = useStore(cell.store, (state) => state.data);
  const variants = useStore(runner.store, (state) => state.variants);
  const { title, Report } = viewOf((variants.find((variant) => viewOf(variant.spec).Live) ?? variants[0]).spec);
  const { variants: written } = spec;
  const made = variants.find((variant) => variant.run)?.run;
  const shown = made?.recipe.data ?? data?.ref;
  const builtIn = DATA_NAMES.some((name) => name === shown?.name && !DATA_SETS[name].catalogued);

  if (Report && data && reportOf(cell).ready)
    return (
      <CellFrame
        cell={cell}
        kind="Run"
        title="Scoring an agent’s trajectories"
        status={<span className="tag">{data.summary.title}</span>}
      >
        <Suspense>
          <Report runner={runner} />
        </Suspense>
      </CellFrame>
    );

  return (
    <CellFrame
      kind="Run"
      title={title}
      cell={cell}
      status={
        <>
          {written.length < 2 && (
            <button
              type="button"
              className="advanced"
              onClick={() => {
                const other = firstVariants(dataKindsOf(written[0].method)[0]).find(
                  ({ method }) => method !== written[0].method,
                );
                cell.change({ variants: [...written, other ?? written[0]] });
              }}
            >
              <Plus />
              Add a method
            </button>
          )}
          <SeedControls cell={cell} />
          {shown && (
            <span className="tag">
              {shown.title}
              {builtIn && ', model-written'}
            </span>
          )}
          <Computed backend={made?.backend} />
        </>
      }
    >
      <NoData cell={cell} />
      <Misfit
        data={data}
        needed={dataKindsOf(written[0].method)[0]}
        shared={spec.shared}
        onRefit={() => cell.change(firstRuns(data?.summary))}
      />
      <Status output={runner.output} />
      <SeedStatus cell={cell} />
      {variants.some((variant) => modelsNeeded(variant.spec.settings).server) && <ServerUsageLine />}
      <RunCockpit runner={runner} />
      <RunSettings cell={cell} spec={spec} />
    </CellFrame>
  );
}
