import type { ReactNode } from 'react';
import { CartesianGrid, Line, LineChart, ReferenceDot, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts';
import { range } from '../../core/statistics';
import { AXIS, GRID, niceTicks } from './axes';
import { Legend, type LegendItem } from './Legend';

export interface Series extends LegendItem {
  /** By round. Null draws a gap, never a zero. */
  values: (number | null)[];
}

interface Props {
  title: string;
  help: string;
  series: Series[];
  total: number;
  cursor: number;
  /** The vertical axis covers at least this, so that small wobbles are not blown up. */
  span: [number, number];
  /** Values of the charts that this one is compared with, which must share its axis. */
  beside?: number[];
  format(value: number): string;
  formatTick?(value: number): string;
  onPick(round: number): void;
}

/** Lines over the rounds. The legend reads out the round under the cursor, and a click moves the cursor. */
export function RoundChart({
  title,
  help,
  series,
  total,
  cursor,
  span,
  beside = [],
  format,
  formatTick = String,
  onPick,
}: Props): ReactNode {
  const rounds = range(Math.max(1, ...series.map(({ values }) => values.length)));
  const data = rounds.map((round) => ({ round, ...series.map(({ values }) => values[round] ?? null) }));
  const drawn = series.flatMap(({ values }) => values.filter((value) => value !== null)).concat(beside);
  const low = Math.min(span[0], ...drawn);
  // The axis starts at the lowest value, so that a slight dip does not cost a whole step of height.
  const ticks = niceTicks(span[0], Math.max(span[1], ...drawn));
  const roundTicks = niceTicks(0, total, 5).filter((round) => Number.isInteger(round) && round <= total);

  return (
    <figure className="chart" aria-label={title}>
      <figcaption>
        <h3>{title}</h3>
        <p className="quiet">{help}</p>
      </figcaption>
      <Legend
        items={series.map(({ values, ...item }) => ({
          ...item,
          value: typeof values[cursor] === 'number' ? format(values[cursor]) : '–',
        }))}
      />
      <LineChart
        responsive
        className="plot"
        data={data}
        title={`${title} by round`}
        margin={{ top: 8, right: 14, bottom: 0, left: 0 }}
        onClick={({ activeLabel }) => activeLabel !== undefined && onPick(Number(activeLabel))}
      >
        <CartesianGrid {...GRID} />
        <XAxis {...AXIS} dataKey="round" type="number" domain={[0, total]} ticks={roundTicks} />
        <YAxis
          {...AXIS}
          axisLine={false}
          width={52}
          domain={[Math.min(low, ticks[0]), ticks[ticks.length - 1]]}
          ticks={ticks}
          interval={0}
          allowDataOverflow
          tickFormatter={formatTick}
        />
        <Tooltip
          isAnimationActive={false}
          cursor={{ stroke: 'var(--line-strong)' }}
          labelFormatter={(round) => `Round ${round}`}
          formatter={(value) => format(Number(value))}
        />
        <ReferenceLine x={cursor} stroke="var(--ink)" strokeOpacity={0.35} />
        {series.map(({ label, colour, dash }, index) => (
          <Line
            key={label}
            name={label}
            dataKey={String(index)}
            stroke={colour}
            strokeDasharray={dash}
            strokeWidth={2.5}
            dot={false}
            isAnimationActive={false}
          />
        ))}
        {series.map(
          ({ label, colour, values }) =>
            typeof values[cursor] === 'number' && (
              <ReferenceDot key={label} x={cursor} y={values[cursor]} r={4.5} fill={colour} stroke="var(--card)" />
            ),
        )}
      </LineChart>
    </figure>
  );
}
