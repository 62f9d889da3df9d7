import type { ReactNode } from 'react';
import { niceTicks, SERIES_STYLES } from './axes';
import { ChartFrame } from './ChartFrame';
import { tagWidth } from './lines';
import { axisOver, Plot, type Axis } from './Plot';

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
  const axis = (name: 'accuracy' | 'quality'): Axis => {
    const values = drawn.map((point) => point[name]);
    const ticks = niceTicks(Math.min(0.5, ...values), Math.max(0.5, ...values) + 0.01);
    return {
      ...axisOver(ticks),
      label: name === 'accuracy' ? 'Accuracy of the reward' : 'Final quality of the policy',
    };
  };
  const across = axis('accuracy');
  const middle = (across.from + across.to) / 2;
  // A label is left off where it would cover an earlier one or leave the plot; the colours still match the chart beside.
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
      legend={drawn.slice(0, SERIES_STYLES.length).map(({ label, colour }) => ({ label, colour }))}
      table={() => [
        ['Reward', 'poolAccuracy', 'quality'],
        ...drawn.map(({ label, accuracy, quality }) => [label, accuracy.toFixed(3), quality.toFixed(3)]),
      ]}
    >
      <Plot
        tall
        title="Ranking accuracy against taught quality"
        x={across}
        y={axis('quality')}
        draw={({ x, y, left, width, rem }) =>
          drawn.map(({ label, accuracy, quality, colour }, i) => (
            <g key={label} transform={`translate(${x(accuracy)} ${y(quality)})`}>
              <circle r={6} fill={colour} stroke="var(--card)" />
              {!crowded(i) &&
                rem * tagWidth(label.length + 2) < (accuracy > middle ? x(accuracy) - left : width - x(accuracy)) && (
                  <text
                    className="mark"
                    x={accuracy > middle ? -10 : 10}
                    y={4}
                    textAnchor={accuracy > middle ? 'end' : 'start'}
                  >
                    {label}
                  </text>
                )}
            </g>
          ))
        }
      />
    </ChartFrame>
  );
}
