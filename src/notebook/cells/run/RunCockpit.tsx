import { omit } from 'es-toolkit';
import { GitFork } from 'lucide-react';
import {
  Suspense,
  useCallback,
  useMemo,
  useRef,
  useState,
  type ComponentProps,
  type CSSProperties,
  type ReactNode,
} from 'react';
import { useStore } from 'zustand';
import { MAX_RUN_VARIANTS } from '../../../core/notebook';
import { runColour } from '../../charts/axes';
import { usePointed, usePointer } from '../../charts/pointer';
import { Notice } from '../../controls/Notice';
import { Segmented } from '../../controls/Segmented';
import { PlayButton, RoundCount, StepButtons } from '../../controls/Transport';
import { useUnhurried } from '../../controls/useUnhurried';
import { DotKey } from '../cockpit/answers';
import { Cockpit, Pane, PANES, type PaneName } from '../cockpit/Cockpit';
import { marksOf } from '../cockpit/events';
import { TimeAxis } from '../cockpit/TimeAxis';
import { stepBeside, timeAt } from './curves';
import { Evidence } from './Evidence';
import { ForkDialog } from './ForkDialog';
import { eventsOf } from './run-events';
import { CriteriaCharts, MainCharts, MoreCharts, type Charted } from './RunCharts';
import type { Runner } from './runner';
import { PromptPicker, RunPicture } from './RunPicture';
import { furtherSeeds, seedsOf } from './seeds';
import { RoleButtons, Stages } from './Stages';
import { VariantHeader } from './VariantHeader';
import { lastRoundOf, type Variant } from './variants';
import { viewOf } from './view';

interface ColumnsProps extends Omit<ComponentProps<typeof MoreCharts>, 'runs'> {
  runner: Runner;
  variants: Variant[];
  runs: (Variant & Charted)[];
  pane: PaneName;
  held: boolean;
  /** As far as pointing may look. */
  latest: number;
}

/** Each run's finding and its part of the view, at the moment that is pointed at or else at the cursor. */
function RunColumns({ runner, variants, pane, held, latest, ...charts }: ColumnsProps): ReactNode {
  const time = Math.min(usePointed(usePointer(), 'time') ?? charts.time, latest);
  return (
    <div className="runs">
      {charts.runs.map((run, index) => (
        <section
          key={index}
          aria-label={run.title}
          data-run={run.title}
          style={{ '--run': runColour(index) } as CSSProperties}
        >
          <VariantHeader {...{ runner, index }} cursor={Math.floor(time)} variant={run} />
          {pane === 'picture' &&
            !held &&
            (run.records.length > 0 ? (
              <RunPicture {...{ runner, time }} variant={variants[index]} />
            ) : (
              <div className="picture-to-come" />
            ))}
          {pane === 'criteria' && <CriteriaCharts {...charts} run={run} time={Math.floor(charts.time)} />}
        </section>
      ))}
    </div>
  );
}

/** The controls, the charts and one view of the runs. All that it shows comes from one render, so it is always of one moment. */
export function RunCockpit({ runner }: { runner: Runner }): ReactNode {
  const { cell, playback, store } = runner;
  // Drawn in slices that give way to input, which may skip a moment when they come faster than it can draw.
  const variants = useUnhurried(store, (state) => state.variants);
  const wanted = useUnhurried(playback, (state) => state.time);
  const seedRuns = useUnhurried(cell.store, () => (seedsOf(cell).ready ? seedsOf(cell).fresh : undefined));
  const total = useStore(store, (state) => state.total);
  const held = useStore(store, (state) => state.held);
  const focus = useStore(store, (state) => Math.min(state.focus, variants.length - 1));
  const playing = useStore(playback, (state) => state.playing);
  const error = useStore(playback, (state) => state.error);
  const presenting = useStore(cell.notebook.store, (state) => state.presenting !== undefined);
  const seedCount = useStore(cell.store, () => (seedRuns ? furtherSeeds(cell)[0].length : 0));
  const [picked, setPicked] = useState<PaneName>();
  const [forking, setForking] = useState(false);
  const root = useRef<HTMLDivElement>(null);

  const variant = variants[focus];
  const evidenced = [variant, ...variants].find(({ records }) => records.length > 0);
  const reached = Math.max(0, Math.min(wanted, lastRoundOf(variants)));
  const cursor = Math.floor(reached);
  const time =
    reached === variant.records.length - 1 ? timeAt(reached + 1, variant.part?.steps?.at.at(-1) ?? 0) : reached;
  // What is to come would give away the story, and to an audience the prediction.
  const ahead = playing || presenting ? 'hidden' : 'faint';
  const latest = ahead === 'hidden' ? time : total;

  const runs = useMemo(() => {
    const seeds = seedRuns && seedCount > 0 ? furtherSeeds(cell) : [];
    return variants.map((one, index) => ({ ...one, seeds: seeds[index] }));
  }, [cell, variants, seedRuns, seedCount]);
  const events = useMemo(
    () => variants.map(({ records, spec }) => eventsOf(records.slice(0, total + 1), viewOf(spec).diagnose)),
    [variants, total],
  );
  const tracks = variants.map(({ title }, index) => ({
    name: title,
    colour: runColour(index),
    events: events[index].filter(({ at }) => at <= latest),
  }));
  const seek = useCallback(
    // A round that has not been computed has no steps to stop at.
    (to: number): void => playback.getState().seek(to > lastRoundOf(runner.variants) ? Math.ceil(to) : to),
    [runner, playback],
  );
  const charts = { runs, total, time, ahead, onPick: seek } as const;

  const pictured = variants.every(({ spec }) => viewOf(spec).pictured);
  const pane = picked && (pictured || picked !== 'picture') ? picked : pictured ? 'picture' : 'evidence';
  const { Live } = viewOf((variants.find(({ spec }) => viewOf(spec).Live) ?? variant).spec);
  const full = variants.length >= MAX_RUN_VARIANTS;
  const idle =
    seedCount > 0
      ? `Each line is the mean of ${seedCount + 1} seeds, in a band from the lowest to the highest.`
      : time === 0
        ? 'Press Play. Each round runs this loop many times, for one role after another.'
        : pane === 'picture'
          ? 'Point at a chart to see that moment below, or at an answer or a criterion to light it everywhere.'
          : 'Click a chart, or a mark on the time axis, to go to that moment.';

  return (
    <Cockpit ref={root}>
      <div className="deck">
        <div className="buttons">
          <div className="row">
            <PlayButton
              playing={playing}
              disabled={held}
              pause={playback.getState().pause}
              play={() => {
                playback.getState().play();
                root.current?.scrollIntoView({ block: 'nearest' });
              }}
            />
            <StepButtons
              {...{ playback, total }}
              disabled={held}
              stepLabel="Step a round"
              onReset={() => runner.output.reset()}
            />
            <RoundCount round={cursor} total={total} />
          </div>
          <RoleButtons {...{ runner, variant, time }} />
        </div>
        <TimeAxis
          unit="Round"
          {...{ total, time, tracks }}
          onSeek={seek}
          beside={(direction) => stepBeside(variant.records, reached, direction)}
          onEvent={({ at }, run) => {
            store.setState({ focus: run });
            seek(at);
          }}
        />
      </div>
      <Notice kind="error">{error}</Notice>
      <Stages {...{ runner, variant, time, idle }} events={events[focus]} />
      <MainCharts {...charts} marks={marksOf(tracks[focus])} />
      <div className="row toolbar">
        <Segmented
          label="View"
          value={pane}
          options={(pictured ? PANES : omit(PANES, ['picture'])) as typeof PANES}
          onChange={setPicked}
        />
        {pane === 'picture' && evidenced && !held ? (
          <PromptPicker runner={runner} variant={evidenced} />
        ) : (
          <span className="grow" />
        )}
        {variants.length > 1 && (
          <Segmented
            label="The run to step, read and fork"
            value={String(focus)}
            options={Object.fromEntries(variants.map(({ title }, i) => [i, title]))}
            onChange={(next) => store.setState({ focus: Number(next) })}
          />
        )}
        <button
          type="button"
          disabled={full || held || !evidenced}
          title={
            full ? 'Remove a run to make room' : 'Change the rubric or a setting, and continue beside the original'
          }
          onClick={() => {
            playback.getState().pause();
            setForking(true);
          }}
        >
          <GitFork />
          Fork from round {cursor}
        </button>
      </div>
      <RunColumns
        {...{ ...charts, runner, variants, pane, held }}
        latest={Math.min(latest, Math.max(time, lastRoundOf(variants)))}
      />
      {pane === 'picture' && !held && <DotKey />}
      <Suspense>{Live && <Live runner={runner} />}</Suspense>
      {evidenced && !held && (
        <Pane shown={pane === 'evidence'}>
          <Evidence runner={runner} variant={evidenced} cursor={Math.min(cursor, evidenced.records.length - 1)} />
        </Pane>
      )}
      {pane === 'more' && <MoreCharts {...charts} />}
      {forking && evidenced && (
        <ForkDialog
          runner={runner}
          variant={evidenced}
          round={Math.min(cursor, evidenced.records.length - 1)}
          onClose={() => setForking(false)}
        />
      )}
    </Cockpit>
  );
}
