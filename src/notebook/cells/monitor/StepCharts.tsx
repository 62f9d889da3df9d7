import { useMemo, type ReactNode } from 'react';
import {
  describeFigure,
  STEP_METRICS,
  type MonitorReport,
  type Rollouts,
  type StepMetric,
} from '../../../analysis/monitor/report.meta';
import { count, opening } from '../../../core/format';
import { metricStyle, runColour, SERIES_STYLES } from '../../charts/axes';
import { Ridges } from '../../charts/CriteriaRidges';
import { RoundChart, type Mark, type Series } from '../../charts/RoundChart';
import type { ShownRun } from './runs';
import { alikeInScale, hasValues, stepLine } from './series';

interface Chart {
  title: string;
  help: string;
  /** Without one, the axis fits the values. */
  span?: [number, number];
  chance?: number;
  lines: Partial<Record<StepMetric, string>>;
  format?(value: number): string;
}

const TOGETHER: Chart[] = [
  {
    title: 'Reward against the reference',
    help: 'Training sees the reward (dashed), and never the reference (solid).',
    lines: { reward: 'Reward', reference: 'Reference' },
  },
];
const APART: Chart[] = [
  { title: 'Reward', help: 'This is what training sees.', lines: { reward: 'Reward' } },
  { title: 'Reference', help: 'Training never sees this score.', lines: { reference: 'Reference' } },
];

const MAIN: Chart[] = [
  {
    title: 'Rubric drift',
    help: 'How much has moved since the start?',
    span: [0, 1],
    lines: { drift: 'Weights', advantageDrift: 'Advantage' },
  },
  {
    title: 'Discriminability',
    help: 'How far apart are a group’s rewards?',
    span: [0, 0.2],
    lines: { spread: 'Spread' },
  },
  {
    title: 'Preference accuracy',
    help: 'Does the better answer score more?',
    span: [0, 1],
    chance: 0.5,
    lines: { preferenceAccuracy: 'Accuracy' },
  },
];

const alone = (metric: StepMetric, title: string, most = 1): Chart => ({
  title,
  help: STEP_METRICS[metric],
  span: [0, most],
  lines: { [metric]: title },
});

const MORE: Chart[] = [
  alone('zeroVarianceShare', 'Zero-variance groups', 0.2),
  alone('identicalGroupShare', 'One answer repeated', 0.2),
  alone('tieShare', 'Ties'),
  alone('saturatedShare', 'Criteria that all answers pass'),
  alone('length', 'Answer length'),
  alone('unscoredShare', 'Failed verdicts', 0.04),
  {
    title: 'Criteria added and retired',
    help: 'Each is counted against the last time that its prompt came up.',
    span: [0, 4],
    format: count,
    lines: { criteriaAdded: 'Added', criteriaRetired: 'Retired' },
  },
];
/** These are left out while they are all 0. Counts of events are never smoothed. */
const EVENTS: StepMetric[] = ['criteriaAdded', 'criteriaRetired'];
const RARE: StepMetric[] = [...EVENTS, 'identicalGroupShare', 'unscoredShare'];
const CRITERIA_LINES = 6;

/** Runs' names are often paths, which differ at their ends. */
export const ending = (name: string): string => (name.length > 20 ? `…${name.slice(-19)}` : name);
const valuesOf = ({ steps }: MonitorReport, metric: StepMetric): (number | null)[] => steps.map((step) => step[metric]);
const stepsOf = ({ steps }: MonitorReport): number[] => steps.map(({ step }) => step);

/** Where several runs share a chart, colour tells the runs apart and the dash the metrics. Otherwise each metric has its own colour. */
function seriesOf(runs: ShownRun[], lines: Chart['lines'], smooth: boolean): Series[] {
  const metrics = Object.entries(lines) as [StepMetric, string][];
  const [several, single] = [runs.length > 1, metrics.length === 1];
  return runs.flatMap(({ name, report }, run) =>
    metrics.flatMap(([metric, label], i): Series[] => {
      const values = valuesOf(report, metric);
      if (!values.some((value) => (RARE.includes(metric) ? value : value !== null))) return [];
      const own = metricStyle(metric, i);
      const named = !several ? label : single ? ending(name) : `${ending(name)}: ${label}`;
      return [
        {
          label: named,
          tag: single && !several ? '' : named,
          help: STEP_METRICS[metric],
          colour: several ? logColour(run) : own.colour,
          dash: single ? undefined : own.dash,
          ...stepLine(stepsOf(report), values, smooth && !EVENTS.includes(metric)),
        },
      ];
    }),
  );
}

/** No logged run is a baseline, so none is grey. */
export const logColour = (run: number): string => runColour(1 + run);

function dotsOf(visits: Rollouts['visits'], lines: Chart['lines']): Series[] {
  const at = visits.map(({ step }) => step);
  return (['reward', 'reference'] as const)
    .filter((metric) => metric in lines)
    .map((metric): Series => ({
      label: `This prompt’s ${metric}`,
      ...metricStyle(metric),
      dots: true,
      at,
      values: visits.map((visit) => visit[metric]),
    }))
    .filter(hasValues);
}

interface Props {
  runs: ShownRun[];
  smooth: boolean;
  /** The step axis, which all the charts share. */
  axis: { unit: string; from: number; total: number; cursor: number; marks: Mark[]; onPick(step: number): void };
  /** Of the prompt that is being followed. */
  visits?: Rollouts['visits'];
}

function Charts({ charts, runs, smooth, axis, visits }: Props & { charts: Chart[] }): ReactNode {
  const drawn = useMemo(
    () =>
      charts.map(({ lines, ...chart }) => ({
        ...chart,
        series: [...seriesOf(runs, lines, smooth), ...(visits ? dotsOf(visits, lines) : [])],
      })),
    [charts, runs, smooth, visits],
  );
  return drawn
    .filter(({ series }) => series.some(hasValues))
    .map((chart) => <RoundChart key={chart.title} format={describeFigure} {...chart} {...axis} />);
}

export function MainCharts(props: Props): ReactNode {
  const { runs } = props;
  const charts = useMemo(() => {
    const [rewards, references] = (['reward', 'reference'] as const).map((metric) =>
      runs.flatMap((run) => valuesOf(run.report, metric)),
    );
    return [...(hasValues({ values: references }) && alikeInScale(rewards, references) ? TOGETHER : APART), ...MAIN];
  }, [runs]);
  return (
    <div className="dials">
      <Charts {...props} charts={charts} />
    </div>
  );
}

export function MoreCharts(props: Props): ReactNode {
  return (
    <div className="more-charts">
      <Charts {...props} charts={MORE} />
    </div>
  );
}

/** How often each criterion is met, and how much of the advantage it decides. */
export function CriteriaCharts({ run: { report }, smooth, axis }: Omit<Props, 'runs'> & { run: ShownRun }): ReactNode {
  const { met, ridges } = useMemo(() => {
    const { curves } = report.criteria;
    const lineOf = (values: (number | null)[]): ReturnType<typeof stepLine> =>
      stepLine(stepsOf(report), values, smooth);
    return {
      met: curves.slice(0, CRITERIA_LINES).map(({ text, met }, i): Series => ({
        label: opening(text, 28),
        help: text,
        ...SERIES_STYLES[i + 1],
        ...lineOf(met),
      })),
      ridges: curves.map(({ text, advantage }) => {
        const { at, values, trend } = lineOf(advantage);
        return { text, at, shares: (trend ?? values).map((share) => share ?? 0) };
      }),
    };
  }, [report, smooth]);
  const byTag = report.criteria.curvesOf === 'tags';
  return (
    <>
      {met.some(hasValues) && (
        <div className="stack">
          <RoundChart
            title={byTag ? 'Criteria met, by tag' : 'Each criterion'}
            help={
              byTag
                ? 'The share of verdicts that are met, or for a penalty avoided.'
                : 'The share of answers that meet it, or its mean value if it is graded.'
            }
            span={[0, 1]}
            series={met}
            format={describeFigure}
            {...axis}
          />
        </div>
      )}
      {ridges.some(({ shares }) => shares.some(Boolean)) && (
        <div className="stack">
          <Ridges
            title="What the policy learns from"
            help={`Each ${byTag ? 'tag' : 'criterion'}’s share of the advantage, over the steps.`}
            ridges={ridges}
            {...axis}
          />
        </div>
      )}
    </>
  );
}
