import { memo, type ReactNode } from 'react';
import type { RoundRecord } from '../../../core/run';
import { METHODS } from '../../../methods/list';
import { WRITER_SHADES } from '../../charts/axes';
import { CriteriaMap } from '../../charts/CriteriaMap';
import { CriteriaRidges } from '../../charts/CriteriaRidges';
import { RoundChart, type Series } from '../../charts/RoundChart';
import type { Lane } from './lanes';
import { viewOf } from './view';

const format = (value: number): string => value.toFixed(2).replace('-', '−');

type Charted = Pick<Lane, 'spec' | 'records'>;

interface Props {
  lane: Charted;
  /** All of them, so that a chart has the same axes in every column. */
  lanes: Charted[];
  total: number;
  cursor: number;
  onPick(round: number): void;
}

/** A lane's column has three rows of the shared grid for each chart, and three more for its header and the rest. */
export const rowsOfLane = ({ spec }: Charted): number => 3 * viewOf(spec).charts.length + 3;

export const LaneCharts = memo(function LaneCharts({ lane, lanes, total, cursor, onPick }: Props): ReactNode {
  const { charts, metrics: meanings } = viewOf(lane.spec);
  const records = (own: Charted): RoundRecord[] => own.records.slice(0, total + 1);
  const valuesOf = (own: Charted, metric: string): (number | null)[] =>
    records(own).map(({ metrics }) => metrics[metric] ?? null);
  const reported = lane.records.at(0)?.metrics;
  return (
    <>
      {charts.map(({ title, help, span, lines }) => (
        <RoundChart
          key={title}
          {...{ title, span, total, cursor, onPick, format }}
          help={typeof help === 'string' ? help : help(lane.spec)}
          series={lines
            .filter(([metric], i) => (reported ? metric in reported : i < 2))
            .map(([metric, label, colour, dash]): Series => ({
              label,
              help: meanings[metric],
              colour: `var(--${colour})`,
              dash,
              values: valuesOf(lane, metric),
            }))}
          beside={lanes.flatMap((own) =>
            lines.flatMap(([metric]) => valuesOf(own, metric).filter((value) => value !== null)),
          )}
        />
      ))}
      <div className="stack">
        <CriteriaRidges records={records(lane)} total={total} cursor={cursor} onPick={onPick} />
      </div>
      <div className="stack">
        <CriteriaMap
          records={records(lane)}
          cursor={cursor}
          all={lanes.flatMap(records).flatMap(({ map }) => map ?? [])}
        />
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
});
