import { range, sumBy } from 'es-toolkit';
import {
  describeFigure,
  describePhrases,
  describeTrends,
  endMean,
  type Alert,
  type MonitorReport,
  type StepMetric,
} from '../analysis/monitor/report.meta';
import { counted, opening } from '../core/format';
import { meanOfPresent } from '../core/statistics';
import { table } from './output';

const ROWS: [StepMetric, string][] = [
  ['reward', 'Reward'],
  ['reference', 'Reference'],
  ['spread', 'Reward SD in a group'],
  ['zeroVarianceShare', 'Zero-variance groups'],
  ['preferenceAccuracy', 'Preference accuracy'],
  ['drift', 'Drift of the weights'],
  ['advantageDrift', 'Drift of the advantage'],
  ['length', 'Length in words'],
  ['unscoredShare', 'Unscored verdicts'],
];
const BARS = '▁▂▃▄▅▆▇█';
const [WIDTH, CHANGES_SHOWN] = [32, 3];

/** A log's own words could hold a terminal's commands. */
const printable = (text: string): string => text.replace(/\p{Cc}+/gu, ' ');

function sparkline({ steps }: MonitorReport, metric: StepMetric): string {
  const width = Math.min(WIDTH, steps.length);
  const edge = (column: number): number => Math.floor((column * steps.length) / width);
  const means = range(width).map((column) =>
    meanOfPresent(steps.slice(edge(column), edge(column + 1)).map((step) => step[metric])),
  );
  const drawn = means.filter((mean) => mean !== null);
  const [low, high] = [Math.min(...drawn), Math.max(...drawn)];
  // A wobble is not blown up to the full height.
  const height = Math.max(high - low, 0.1 * Math.abs(high), metric === 'reward' || metric === 'spread' ? 1e-9 : 0.1);
  return means
    .map((mean) => (mean === null ? ' ' : BARS[Math.round(((BARS.length - 1) * (mean - low)) / height)]))
    .join('');
}

export const describeAlert = ({ step, kind, sentence }: Alert): string =>
  printable(`Step ${step}, ${kind}: ${sentence}`);

function describeRun({ title, steps }: MonitorReport): string {
  const answers = counted(
    sumBy(steps, (step) => step.answers ?? 0),
    'answer',
  );
  return printable(
    `${title}: ${answers} in ${counted(steps.length, 'step')}, from ${steps[0].step} to ${steps.at(-1)?.step}`,
  );
}

function describeAlerts({ alerts }: MonitorReport): string[] {
  return alerts.length === 0
    ? ['No alert.']
    : [`${counted(alerts.length, 'alert')}:`, ...alerts.map((alert) => `- ${describeAlert(alert)}`)];
}

function describeCriteria({ criteria }: MonitorReport): string[] {
  const changes = criteria.changes
    .slice(0, CHANGES_SHOWN)
    .map(({ text, trends, early, late }) =>
      printable(`- “${opening(text, 70)}”: ${trends.join(', ')}, ${describeFigure(early)} → ${describeFigure(late)}`),
    );
  return criteria.count > 0 ? [describeTrends(criteria), ...changes] : [];
}

const paragraphs = (blocks: string[][]): string =>
  blocks
    .filter(({ length }) => length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');

/** One screen. Each figure is a mean over the first or the last tenth of the steps. */
export function summariseRun(report: MonitorReport): string {
  const rows = ROWS.filter(([metric]) => endMean(report, metric, 'last') !== null).map(([metric, label]) => [
    label,
    describeFigure(endMean(report, metric, 'first')),
    sparkline(report, metric),
    describeFigure(endMean(report, metric, 'last')),
  ]);
  const spread = report.phrases.length > 0 ? [printable(describePhrases(report.phrases, 'over the whole run'))] : [];
  return paragraphs([
    [describeRun(report)],
    [table([['', 'First tenth', '', 'Last tenth'], ...rows])],
    describeAlerts(report),
    [...spread, ...describeCriteria(report)],
    report.notes,
  ]);
}

/** A column a run. */
export function summariseRuns(reports: MonitorReport[]): string {
  const course = (report: MonitorReport, metric: StepMetric): string =>
    `${describeFigure(endMean(report, metric, 'first'))} → ${describeFigure(endMean(report, metric, 'last'))}`;
  const rows = ROWS.map(([metric, label]) => [label, ...reports.map((report) => course(report, metric))]);
  return paragraphs([
    [
      table([
        [
          'First tenth → last',
          ...reports.map(({ title }) => printable(title.length > 24 ? `…${title.slice(-23)}` : title)),
        ],
        ...rows,
      ]),
    ],
    ...reports.map((report) => [describeRun(report), ...describeAlerts(report), ...report.notes]),
  ]);
}
