import { bisectCenter } from 'd3-array';
import { clamp } from 'es-toolkit';
import { useCallback, useEffect, useEffectEvent, useRef, useState, type ReactNode } from 'react';
import { ALERT_TITLES, type RolloutQuery } from '../../../analysis/monitor/report.meta';
import { Segmented } from '../../controls/Segmented';
import { PlayButton } from '../../controls/Transport';
import { useLatest } from '../../controls/useLatest';
import { Cockpit, PANES, type PaneName } from '../cockpit/Cockpit';
import { marksOf, type RunEvent } from '../cockpit/events';
import { TimeAxis } from '../cockpit/TimeAxis';
import { Alerts } from './Alerts';
import { CriterionChanges } from './CriterionChanges';
import { RolloutsPanel } from './RolloutsPanel';
import type { Focus, ShownRun } from './runs';
import { CriteriaCharts, ending, logColour, MainCharts, MoreCharts } from './StepCharts';
import './monitor.css';

/** Playing shows this many steps, evenly spread, for this long each. */
const PLAYED = { steps: 40, ms: 500 };

const eventsOf = ({ report }: ShownRun): RunEvent[] =>
  report.alerts.map(({ step, kind, sentence, criterion }) => ({
    at: step,
    label: ALERT_TITLES[kind].toLowerCase(),
    detail: sentence,
    role: 'danger',
    criteria: criterion ? [criterion] : [],
  }));

/** The charts, over the alerts and the rollouts of the step that was picked. `children` are further controls. */
export function MonitorView({ runs, children }: { runs: ShownRun[]; children?: ReactNode }): ReactNode {
  const [picked, pick] = useState<Focus>();
  const [smooth, setSmooth] = useState(true);
  const [playing, setPlaying] = useState(false);
  const [pickedPane, setPane] = useState<PaneName>();
  const root = useRef<HTMLDivElement>(null);
  const place = picked && picked.run < runs.length ? picked.run : 0;
  const run = runs[place];
  const { steps, alerts, notes } = run.report;
  // Without a reference, a picture of answers has only one axis.
  const pane = pickedPane ?? (steps.some(({ reference }) => reference !== null) ? 'picture' : 'evidence');
  // Until a point is picked, the latest step is on show, and moves on as the log grows.
  const step = picked?.query.step ?? steps[steps.length - 1].step;
  const query = picked?.run === place ? picked.query : undefined;
  const { value: shown, error } = useLatest(
    useCallback(async () => {
      const asked = query ?? { step, place: 0 };
      return run.rollouts && { ...(await run.rollouts(asked)), following: 'prompt' in asked };
    }, [run, query, step]),
  );
  const ask = (next: RolloutQuery): void => pick({ run: place, query: next });
  const moveTo = (next: number): void =>
    ask(query && 'prompt' in query ? { ...query, step: next } : { step: next, place: 0 });
  // While a prompt is followed, the slider stops only where it came up.
  const stops = (shown?.following && !playing ? shown.visits : steps).map((stop) => stop.step);
  const stopAfter = (from: number, count: number): number =>
    stops[clamp(bisectCenter(stops, from) + count, 0, stops.length - 1)];
  const stopAndMoveTo = (next: number): void => {
    setPlaying(false);
    moveTo(stopAfter(next, 0));
  };
  const showAlert = (focus: Focus): void => {
    setPlaying(false);
    setPane('evidence');
    pick(focus);
  };
  const playOn = useEffectEvent(() => {
    const next = stopAfter(step, Math.ceil(stops.length / PLAYED.steps));
    if (next === step) setPlaying(false);
    else moveTo(next);
  });
  useEffect(() => {
    const timer = playing ? setInterval(playOn, PLAYED.ms) : undefined;
    return () => clearInterval(timer);
  }, [playing]);

  const tracks = runs.map((one, i) => ({ name: ending(one.name), colour: logColour(i), events: eventsOf(one) }));
  const axis = {
    unit: 'Step',
    from: Math.min(...runs.map(({ report }) => report.steps[0].step)),
    total: Math.max(...runs.map(({ report }) => report.steps[report.steps.length - 1].step)),
    cursor: shown?.following && !playing ? shown.step : step,
    marks: marksOf(tracks[place]),
    onPick: stopAndMoveTo,
  };
  const charts = { runs, smooth, axis, visits: shown?.following ? shown.visits : undefined };
  const phrases = [...run.report.phrases, ...alerts.flatMap((alert) => alert.phrases)].map(({ text }) => text);

  return (
    <Cockpit ref={root}>
      <div className="deck">
        <div className="row">
          <PlayButton
            playing={playing}
            pause={() => setPlaying(false)}
            play={() => {
              if (step >= steps[steps.length - 1].step) moveTo(steps[0].step);
              setPlaying(true);
              root.current?.scrollIntoView({ block: 'nearest' });
            }}
          />
          <span className="round">
            Step <b>{axis.cursor}</b> of {axis.total}
          </span>
        </div>
        <TimeAxis
          {...axis}
          time={axis.cursor}
          tracks={tracks}
          onSeek={stopAndMoveTo}
          beside={(direction) => stopAfter(axis.cursor, direction)}
          onEvent={({ at }, index) => showAlert({ run: index, query: { step: at, place: 0 } })}
        />
      </div>
      <MainCharts {...charts} />
      <div className="row toolbar">
        <Segmented label="View" value={pane} options={PANES} onChange={setPane} />
        <label className="field compact grow">
          <input type="checkbox" role="switch" checked={smooth} onChange={({ target }) => setSmooth(target.checked)} />
          Smooth the lines
        </label>
        {children}
        {runs.length > 1 && (
          <Segmented
            label="Run"
            value={String(place)}
            options={Object.fromEntries(runs.map(({ name }, i) => [i, name]))}
            onChange={(next) => pick({ run: Number(next), query: { step, place: 0 } })}
          />
        )}
      </div>
      {pane === 'more' ? (
        <MoreCharts {...charts} />
      ) : pane === 'criteria' ? (
        <div className="monitor of-criteria">
          <CriteriaCharts {...charts} run={run} />
          <CriterionChanges criteria={run.report.criteria} onPick={(query) => showAlert({ run: place, query })} />
          {run.report.criteria.count === 0 && <p className="quiet">This log has rewards, but no criteria.</p>}
        </div>
      ) : (
        <div className={`monitor of-${pane}`}>
          <Alerts runs={runs} focus={{ run: place, step }} onPick={showAlert} />
          <section className="stack rollouts" aria-label="Rollouts">
            {run.rollouts ? (
              <RolloutsPanel
                {...{ step, shown, error, phrases }}
                pictured={pane === 'picture'}
                onMove={moveTo}
                onAsk={ask}
              />
            ) : (
              <p className="veiled">
                These figures were saved with the notebook. To read the rollouts behind them, open the log in its Data
                cell.
              </p>
            )}
          </section>
        </div>
      )}
      {notes.length > 0 && <p className="quiet">{notes.join(' ')}</p>}
    </Cockpit>
  );
}
