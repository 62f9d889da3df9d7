import type { ReactNode } from 'react';
import { percent } from '../../core/format';
import type { MapPoint, RoundRecord } from '../../core/run';
import { ChartFrame } from './ChartFrame';

const [WIDTH, HEIGHT] = [520, 260];
const LABELS = 6;
const LINE = 15;

interface Props {
  records: RoundRecord[];
  cursor: number;
  /** The points of every map on show, so that a criterion is in the same place on each. */
  all: MapPoint[];
}

/** Criteria placed by meaning: this round's filled, and those of earlier rounds as rings. */
export function CriteriaMap({ records, cursor, all }: Props): ReactNode {
  if (!records.some(({ map }) => map?.length)) return null;
  const scale = (axis: 'x' | 'y', size: number): ((point: MapPoint) => number) => {
    const low = all.reduce((least, point) => Math.min(least, point[axis]), Infinity);
    const high = all.reduce((most, point) => Math.max(most, point[axis]), -Infinity);
    return (point) => 24 + ((size - 48) * (point[axis] - low)) / (high - low || 1);
  };
  const [x, y] = [scale('x', WIDTH), scale('y', HEIGHT)];
  const now = records[cursor]?.map ?? [];
  const earlier = new Map(
    records.slice(0, cursor).flatMap(({ map = [] }) => map.map((point) => [point.text, point] as const)),
  );
  for (const { text } of now) earlier.delete(text);

  // The heaviest get a label, each on a line that no other has taken.
  const labelled = now.reduce<MapPoint[]>(
    (kept, point) =>
      kept.length < LABELS && kept.every((other) => Math.abs(y(other) - y(point)) >= LINE) ? [...kept, point] : kept,
    [],
  );
  const bubble = (point: MapPoint, className: string): ReactNode => (
    <circle
      key={point.text}
      className={className}
      cx={x(point)}
      cy={y(point)}
      r={2 + 42 * Math.sqrt(Math.min(point.share, 0.25))}
    >
      <title>{`${point.text}: ${percent(point.share, 1)}`}</title>
    </circle>
  );

  return (
    <ChartFrame
      className="map"
      title="Criteria by meaning"
      help="Near ones mean alike, and area is weight. Rings have died out."
      table={() => [
        ['Criterion', 'Share', 'Across', 'Down'],
        ...now.map((point) => [point.text, percent(point.share, 1), point.x.toFixed(2), point.y.toFixed(2)]),
      ]}
    >
      <svg
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        role="img"
        aria-label={`The heaviest criteria: ${labelled.map(({ text }) => text).join('; ')}`}
      >
        {[...earlier.values()].map((point) => bubble(point, 'gone'))}
        {now.map((point) => bubble(point, 'alive'))}
        {labelled.map((point) => (
          <text key={point.text} x={x(point)} y={y(point) + 4} textAnchor={x(point) > WIDTH / 2 ? 'end' : 'start'}>
            {point.text.length > 42 ? `${point.text.slice(0, 41)}…` : point.text}
          </text>
        ))}
      </svg>
    </ChartFrame>
  );
}
