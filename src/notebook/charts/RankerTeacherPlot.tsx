import type { ReactNode } from 'react';
import { CartesianGrid, ReferenceDot, ScatterChart, XAxis, YAxis } from 'recharts';
import { AXIS, GRID, niceTicks, SERIES_STYLES } from './axes';
import { ChartFrame } from './ChartFrame';

interface Point {
  label: string;
  accuracy?: number;
  quality?: number;
}

/** Each reward's accuracy at ranking answers, against the quality of the policy that it taught. */
export function RankerTeacherPlot({ points }: { points: Point[] }): ReactNode {
  const drawn = points.flatMap(({ label, accuracy, quality }, i) =>
    accuracy === undefined || quality === undefined
      ? []
      : [{ label, accuracy, quality, colour: SERIES_STYLES[i]?.colour ?? 'var(--muted)' }],
  );
  const best = (name: 'accuracy' | 'quality'): string | undefined =>
    drawn.toSorted((a, b) => b[name] - a[name]).at(0)?.label;
  const axis = (name: 'accuracy' | 'quality'): { ticks: number[]; domain: number[] } => {
    const values = drawn.map((point) => point[name]);
    const ticks = niceTicks(Math.min(0.5, ...values), Math.max(0.5, ...values) + 0.01);
    return { ticks, domain: [ticks[0], ticks[ticks.length - 1]] };
  };
  const across = axis('accuracy');
  const middle = (across.domain[0] + across.domain[1]) / 2;
  // A label is left off where it would cover an earlier one; the colours still match the chart beside.
  const crowded = (i: number): boolean =>
    drawn
      .slice(0, i)
      .some(
        (other) =>
          Math.abs(other.quality - drawn[i].quality) < 0.04 && other.accuracy > middle === drawn[i].accuracy > middle,
      );

  return (
    <ChartFrame
      title="Is the best ranker the best teacher?"
      help={`Each reward’s accuracy on whole pools, against the quality of the policy that it taught. ${drawn.length > 1 ? `By the means, ${best('accuracy')} ranks best and ${best('quality')} teaches best.` : ''}`}
      table={() => [
        ['Reward', 'poolAccuracy', 'quality'],
        ...drawn.map(({ label, accuracy, quality }) => [label, accuracy.toFixed(3), quality.toFixed(3)]),
      ]}
    >
      <ScatterChart
        responsive
        className="plot tall"
        title="Ranking accuracy against taught quality"
        data={drawn}
        margin={{ top: 8, right: 14, bottom: 18, left: 0 }}
      >
        <CartesianGrid {...GRID} />
        <XAxis
          {...AXIS}
          {...across}
          dataKey="accuracy"
          type="number"
          allowDataOverflow
          label={{ ...AXIS.tick, value: 'poolAccuracy', position: 'bottom', offset: 0 }}
        />
        <YAxis
          {...AXIS}
          {...axis('quality')}
          dataKey="quality"
          type="number"
          allowDataOverflow
          axisLine={false}
          width={60}
          label={{ ...AXIS.tick, value: 'quality', angle: -90, position: 'insideLeft' }}
        />
        {drawn.map(({ label, accuracy, quality, colour }, i) => (
          <ReferenceDot
            key={label}
            x={accuracy}
            y={quality}
            r={6}
            fill={colour}
            stroke="var(--card)"
            label={
              crowded(i)
                ? undefined
                : {
                    value: label,
                    position: accuracy > middle ? 'left' : 'right',
                    fill: 'var(--ink)',
                    fontSize: '0.8125rem',
                  }
            }
          />
        ))}
      </ScatterChart>
    </ChartFrame>
  );
}
