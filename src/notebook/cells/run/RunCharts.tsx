import { memo, useMemo, type ReactNode } from 'react';
import { METHODS } from '../../../methods/list.meta';
import { metricStyle, runColour } from '../../charts/axes';
import { CriteriaMap } from '../../charts/CriteriaMap';
import { CriteriaRidges } from '../../charts/CriteriaRidges';
import { RoundChart, type Mark, type Series } from '../../charts/RoundChart';
import { curveOf, overSeeds, type CurveRecord } from './curves';
import type { Variant } from './variants';
import { viewOf, type ChartSpec } from './view';

export interface Charted extends Pick<Variant, 'title' | 'spec' | 'records' | 'part'> {
  /** The same run on further seeds. */
  seeds?: CurveRecord[][];
}

interface Props {
  runs: Charted[];
  total: number;
  time: number;
  ahead?: 'faint' | 'hidden';
  onPick(time: number): void;
}

const format = (value: number): string => value.toFixed(value > 1 && Number.isInteger(value) ? 0 : 2).replace('-', '−');

/** Where several runs share a chart, colour tells the runs apart and the dash the metrics. Otherwise each metric has its own colour. */
function seriesOf(runs: Charted[], lines: ChartSpec['lines'], total: number): Series[] {
  const metrics = Object.entries(lines);
  const reporting = runs.filter(({ records }) =>
    records.some((record) => metrics.some(([name]) => name in record.metrics)),
  );
  const byRun = reporting.length > 1 || metrics.length === 1;
  return reporting.flatMap((run) => {
    const { title, spec, part, seeds = [] } = run;
    const records = run.records.slice(0, total + 1);
    return metrics.map(([metric, name], i): Series => {
      const own = metricStyle(metric, i);
      const single = metrics.length === 1;
      return {
        ...overSeeds([curveOf(records, metric, part?.steps), ...seeds.map((other) => curveOf(other, metric))]),
        label: `${title}: ${name}`,
        tag: single ? title : byRun ? `${title}: ${name.toLowerCase()}` : name,
        help: viewOf(spec).metrics[metric],
        colour: byRun ? runColour(runs.indexOf(run)) : own.colour,
        dash: single ? undefined : own.dash,
      };
    });
  });
}

function Chart({ chart, runs, time, ...axis }: Props & { chart: ChartSpec; marks?: Mark[] }): ReactNode {
  const { title, help, lines, span, chance } = chart;
  const series = useMemo(() => seriesOf(runs, lines, axis.total), [runs, lines, axis.total]);
  return (
    <RoundChart
      {...{ ...axis, title, series, span, chance, format }}
      help={typeof help === 'string' ? help : help(runs[0].spec)}
      cursor={time}
    />
  );
}

/** The view with the most to show, where runs of several kinds share a cell. */
const sharedView = (runs: Charted[]): ReturnType<typeof viewOf> =>
  runs.map(({ spec }) => viewOf(spec)).reduce((best, view) => (view.rank > best.rank ? view : best));

export function MainCharts({ marks, ...props }: Props & { marks?: Mark[] }): ReactNode {
  return (
    <div className="dials">
      {sharedView(props.runs).charts.map((chart) => (
        <Chart key={chart.title} chart={chart} marks={marks} {...props} />
      ))}
    </div>
  );
}

/** The methods' own charts, and then one for each other metric that some run has a value for. */
export function MoreCharts(props: Props): ReactNode {
  const { runs } = props;
  const charts = useMemo(() => {
    const { more, metrics } = sharedView(runs);
    const own = [...new Set(runs.flatMap(({ spec }) => METHODS[spec.method].charts ?? []))];
    const others = Object.entries(more)
      .filter(([metric]) =>
        runs.some(({ records }) => records.some((record) => typeof record.metrics[metric] === 'number')),
      )
      .map(([metric, title]) => ({ title, help: metrics[metric], lines: { [metric]: title } }));
    return [...own, ...others].map((chart): ChartSpec => ({ ...chart, span: [0, 1] }));
  }, [runs]);
  return (
    <div className="more-charts">
      {charts.map((chart) => (
        <Chart key={chart.title} chart={chart} {...props} />
      ))}
    </div>
  );
}

/** How one run's rubric changed, over all test prompts. */
export const CriteriaCharts = memo(function CriteriaCharts({
  run,
  runs,
  total,
  time,
  ahead,
  onPick,
}: Props & { run: Charted }): ReactNode {
  const records = run.records.slice(0, (ahead === 'hidden' ? time : total) + 1);
  return (
    <div className="stack">
      <CriteriaRidges records={records} total={total} cursor={time} onPick={onPick} />
      <CriteriaMap
        records={records}
        cursor={time}
        all={runs.flatMap((one) => one.records).flatMap(({ map }) => map ?? [])}
      />
    </div>
  );
});
