import type { ReactNode } from 'react';
import { Area, CartesianGrid, ComposedChart, Line, XAxis, YAxis } from 'recharts';
import type { Interval } from '../../core/interval';
import { range } from '../../core/statistics';
import { AXIS, GRID, niceTicks } from './axes';
import { Legend } from './Legend';

/** Methods are not players, so they have colours of their own, with dashes for those who cannot tell colours apart. */
export const SERIES_STYLES = [undefined, undefined, '8 4', '3 3', '12 3 3 3', '8 4', '3 3', '12 3 3 3'].map(
  (dash, i) => ({ colour: `var(--series-${i % 5})`, dash }),
);

interface Props {
  title: string;
  help: string;
  /** `bands` is by round. */
  series: { label: string; bands: (Interval | null)[] }[];
}

export function BandChart({ title, help, series }: Props): ReactNode {
  const rounds = range(Math.max(...series.map(({ bands }) => bands.length)));
  const data = rounds.map((round) => ({ round, bands: series.map(({ bands }) => bands[round]) }));
  type Row = (typeof data)[number];
  // The axis follows the means: with two or three seeds a band can be wider than the metric's whole range.
  const means = series.flatMap(({ bands }) => bands.flatMap((band) => band?.mean ?? []));
  const ticks = niceTicks(Math.min(0, ...means), Math.max(0, ...means));
  const span = ({ mean, margin }: Interval): number[] => [mean - (margin ?? 0), mean + (margin ?? 0)];

  return (
    <figure className="chart" aria-label={title}>
      <figcaption>
        <h3>{title}</h3>
        <p className="quiet">{help}</p>
      </figcaption>
      <Legend items={series.map(({ label }, i) => ({ label, ...SERIES_STYLES[i] }))} />
      <ComposedChart
        responsive
        className="plot tall"
        title={title}
        data={data}
        margin={{ top: 8, right: 14, bottom: 0, left: 0 }}
      >
        <CartesianGrid {...GRID} />
        <XAxis {...AXIS} dataKey="round" type="number" domain={[0, rounds.length - 1]} allowDecimals={false} />
        <YAxis
          {...AXIS}
          axisLine={false}
          width={52}
          ticks={ticks}
          domain={[ticks[0], ticks[ticks.length - 1]]}
          allowDataOverflow
        />
        {series.map(({ label }, i) => (
          <Area
            key={label}
            dataKey={({ bands }: Row) => bands[i] && span(bands[i])}
            stroke="none"
            fill={SERIES_STYLES[i].colour}
            fillOpacity={0.13}
            activeDot={false}
            isAnimationActive={false}
          />
        ))}
        {series.map(({ label }, i) => (
          <Line
            key={label}
            dataKey={({ bands }: Row) => bands[i]?.mean}
            stroke={SERIES_STYLES[i].colour}
            strokeDasharray={SERIES_STYLES[i].dash}
            strokeWidth={2.5}
            dot={false}
            isAnimationActive={false}
          />
        ))}
      </ComposedChart>
    </figure>
  );
}
