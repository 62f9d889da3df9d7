import { Plus } from 'lucide-react';
import { Suspense, useCallback, useRef, type CSSProperties, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { DATA_NAMES, DATA_SETS } from '../../../data/sources';
import { dataKindsOf } from '../../../methods/list.meta';
import { modelsNeeded } from '../../../models/kinds.meta';
import { Computed } from '../../controls/Provenance';
import { SEED_SETTING, SettingField } from '../../controls/SettingField';
import { Transport } from '../../controls/Transport';
import { useUnhurried } from '../../controls/useUnhurried';
import type { Cell } from '../../open/cell';
import { reportFigure, reportOf } from '../agents/report';
import { CellFrame } from '../CellFrame';
import { Misfit, NoData } from '../data/NoData';
import { Status } from '../lifecycle/Status';
import { ServerUsageLine } from '../real-models/ServerPanel';
import { Evidence } from './Evidence';
import { LoopDiagram } from './LoopDiagram';
import { roundsOf, runnerOf, type Runner } from './runner';
import { restart, RunSettings } from './RunSettings';
import { firstRuns, firstVariants, type RunCellSpec } from './spec';
import { rowsOfVariant, VariantCharts } from './VariantCharts';
import { VariantHeader } from './VariantHeader';
import { lastRoundOf, variantFigure } from './variants';
import { viewOf } from './view';

type RunCell = Cell<RunCellSpec>;

export const start = (cell: RunCell): void => runnerOf(cell).start();
export const rewind = (cell: RunCell): void => runnerOf(cell).playback.getState().seek(0);
export const outputs = [roundsOf, reportOf];

export function figure(cell: RunCell, name: string): number | null | undefined {
  if (reportOf(cell).ready) return reportFigure(cell, name);
  const { variants, total } = runnerOf(cell).store.getState();
  return roundsOf(cell).shown.stale ? undefined : variantFigure(variants, total, name);
}

/** The round's number and its figures come from one render, so neither is ever seen without the other. */
function Rounds({ runner, children }: { runner: Runner; children: ReactNode }): ReactNode {
  // Charts are drawn in slices that give way to input, and may skip a round when rounds come faster than they do.
  const variants = useUnhurried(runner.store, (state) => state.variants);
  const wanted = useUnhurried(runner.playback, (state) => state.cursor);
  const cursor = Math.max(0, Math.min(wanted, lastRoundOf(variants)));
  const total = useStore(runner.store, (state) => state.total);
  const held = useStore(runner.store, (state) => state.held);
  const evidence = useRef<HTMLDivElement>(null);
  const pick = useCallback(
    (focus: number, round: number): void => {
      runner.store.setState({ focus });
      runner.playback.getState().seek(round);
      evidence.current?.scrollIntoView({ block: 'start' });
    },
    [runner],
  );
  return (
    <div className="stack">
      <Transport
        playback={runner.playback}
        total={total}
        shown={cursor}
        disabled={held}
        stepLabel="Step a round"
        onReset={() => runner.output.reset()}
      />
      {children}
      <div
        className="variants"
        style={{ '--variants': variants.length, '--rows': rowsOfVariant(variants[0]) } as CSSProperties}
      >
        {variants.map((variant, index) => (
          <section key={index} className="variant" aria-label={variant.title}>
            <VariantHeader runner={runner} variant={variant} index={index} cursor={cursor} />
            <VariantCharts
              variant={variant}
              variants={variants}
              total={total}
              cursor={cursor}
              onPick={(round) => pick(index, round)}
            />
          </section>
        ))}
      </div>
      <div ref={evidence} className="anchor">
        {!held && <Evidence runner={runner} cursor={cursor} />}
      </div>
    </div>
  );
}

export function View({ cell }: { cell: RunCell }): ReactNode {
  const runner = runnerOf(cell);
  const spec = useStore(cell.store, (state) => state.spec);
  const data = useStore(cell.store, (state) => state.data);
  const variants = useStore(runner.store, (state) => state.variants);
  const { title, Live, Report } = viewOf((variants.find((variant) => viewOf(variant.spec).Live) ?? variants[0]).spec);
  const { variants: written, seed } = spec;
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
          <span className="row advanced">
            {written.length < 2 && (
              <button
                type="button"
                onClick={() => {
                  const other = firstVariants(dataKindsOf(written[0].method)[0]).find(
                    ({ method }) => method !== written[0].method,
                  );
                  cell.change({ variants: [...written, other ?? written[0]] });
                }}
              >
                <Plus />
                Add a method beside it
              </button>
            )}
            <SettingField
              compact
              setting={SEED_SETTING}
              value={seed}
              onChange={(value) => restart(cell, { seed: Number(value) })}
            />
          </span>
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
      {variants.some((variant) => modelsNeeded(variant.spec.settings).server) && <ServerUsageLine />}
      <Rounds runner={runner}>
        <LoopDiagram runner={runner} />
        <Suspense>{Live && <Live runner={runner} />}</Suspense>
      </Rounds>
      <RunSettings cell={cell} spec={spec} />
    </CellFrame>
  );
}
