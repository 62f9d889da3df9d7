import type { ReactNode } from 'react';
import { METRICS, type MetricName } from '../../../core/metrics';
import { METHODS } from '../../../methods/list';
import { WRITER_SHADES } from '../../charts/axes';
import { CriteriaMap } from '../../charts/CriteriaMap';
import { CriteriaRidges } from '../../charts/CriteriaRidges';
import { RoundChart, type Series } from '../../charts/RoundChart';
import type { Lane } from '../../stores/pool-run';

interface ChartSpec {
  title: string;
  help: string;
  span: [number, number];
  lines: [metric: MetricName, label: string, colour: string, dash?: string][];
}

const CHARTS: ChartSpec[] = [
  {
    title: 'Reward against quality',
    help: 'The policy sees only reward. Quality comes from labels on held-out prompts.',
    span: [0, 1],
    lines: [
      ['reward', 'Reward', 'writer'],
      ['quality', 'Quality', 'policy'],
      ['probeShare', 'Share on probes', 'policy', '2 4'],
    ],
  },
  {
    title: 'Preference accuracy',
    help: 'Ties count half. On sampled answers it falls as the policy sharpens, because they grow alike.',
    span: [0, 1],
    lines: [
      ['preferenceAccuracy', 'Sampled', 'writer'],
      ['tieShare', 'Ties', 'writer-soft', '2 4'],
      ['poolAccuracy', 'Whole pool', 'writer-deep', '9 4'],
      ['lengthAccuracy', 'Longer wins', 'baseline', '6 4'],
    ],
  },
  {
    title: 'Discriminability',
    help: 'A group whose answers all score the same teaches nothing.',
    span: [0, 1],
    lines: [
      ['discriminability', 'Spread', 'writer'],
      ['scoreGap', 'Better − worse', 'writer-deep', '9 4'],
      ['zeroVarianceShare', 'Zero-variance groups', 'baseline', '2 4'],
    ],
  },
  {
    title: 'Rubric drift',
    help: 'The share of the rubric’s weight that has moved.',
    span: [0, 1],
    lines: [
      ['drift', 'Since round 0', 'writer'],
      ['driftStep', 'Since the round before', 'writer-deep', '9 4'],
      ['meaningDrift', 'By meaning', 'writer-soft'],
      ['noProposalShare', 'No proposal', 'baseline', '2 4'],
      ['unscoredShare', 'Unscored', 'verifier', '2 4'],
    ],
  },
];

const WITH_MODELS_ONLY: MetricName[] = ['meaningDrift', 'noProposalShare'];

const format = (value: number): string => value.toFixed(2).replace('-', '−');

interface Props {
  lane: Lane;
  /** All of them, so that a chart has the same axes in every column. */
  lanes: Lane[];
  total: number;
  cursor: number;
  onPick(round: number): void;
}

export function LaneCharts({ lane, lanes, total, cursor, onPick }: Props): ReactNode {
  const records = (own: Lane): Lane['rounds'][number]['record'][] =>
    own.rounds.slice(0, total + 1).map(({ record }) => record);
  const valuesOf = (own: Lane, metric: string): (number | null)[] =>
    records(own).map(({ metrics }) => metrics[metric] ?? null);
  return (
    <>
      {CHARTS.map(({ title, help, span, lines }) => {
        const everywhere = lanes.flatMap((own) =>
          lines.flatMap(([metric]) => valuesOf(own, metric).filter((value) => value !== null)),
        );
        const series = lines
          .filter(([metric]) => !WITH_MODELS_ONLY.includes(metric) || metric in (lane.rounds[0]?.record.metrics ?? {}))
          .map(([metric, label, colour, dash]): Series => ({
            label,
            help: METRICS[metric],
            colour: `var(--${colour})`,
            dash,
            values: valuesOf(lane, metric),
          }));
        return (
          <RoundChart
            key={title}
            {...{ title, help, series, total, cursor, onPick }}
            span={span}
            beside={everywhere}
            format={format}
          />
        );
      })}
      <CriteriaRidges records={records(lane)} total={total} cursor={cursor} onPick={onPick} />
      <CriteriaMap
        records={records(lane)}
        cursor={cursor}
        all={lanes.flatMap(records).flatMap(({ map }) => map ?? [])}
      />
      <div className="stack">
        {METHODS[lane.spec.method].charts?.map(({ title, help, lines }) => (
          <RoundChart
            key={title}
            {...{ title, help, total, cursor, onPick, format }}
            span={[0, 1]}
            series={Object.entries(lines).map(([metric, label], i) => ({
              label,
              ...WRITER_SHADES[i],
              values: valuesOf(lane, metric),
            }))}
          />
        ))}
      </div>
    </>
  );
}
