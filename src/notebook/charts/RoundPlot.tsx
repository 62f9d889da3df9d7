import { createContext, memo, use, useState, type MouseEvent, type ReactNode } from 'react';
import { CartesianGrid, LineChart, usePlotArea, XAxis, YAxis } from 'recharts';
import { AXIS, GRID, niceTicks } from './axes';
import type { Scales } from './thin';

interface Frame {
  title: string;
  total: number;
  /** The vertical axis runs from `low` to the last tick. */
  low: number;
  ticks: number[];
  tall?: boolean;
  formatTick?(value: number): string;
}

interface Marks {
  draw(scales: Scales): ReactNode;
  onHover?(round?: number): void;
  onPick?(round: number): void;
}

const MarksContext = createContext<(Marks & Frame) | undefined>(undefined);
const MARGIN = { top: 8, right: 14, bottom: 0, left: 0 };
const SOMETHING = [{ round: 0 }];

function MarksLayer(): ReactNode {
  const [marks, area] = [use(MarksContext), usePlotArea()];
  const [hovered, setHovered] = useState<number>();
  if (!marks || !area) return null;
  const { total, low, ticks, draw, onHover, onPick } = marks;
  const high = ticks[ticks.length - 1];
  const scales: Scales = {
    x: (round) => area.x + (area.width * round) / total,
    y: (value) => area.y + area.height * (1 - (Math.min(high, Math.max(low, value)) - low) / (high - low)),
  };
  const roundAt = ({ clientX, currentTarget }: MouseEvent): number => {
    const { left, width } = currentTarget.getBoundingClientRect();
    return Math.round((total * (clientX - left)) / width);
  };
  const hover = (round?: number): void => {
    setHovered(round);
    onHover?.(round);
  };
  return (
    <g>
      {draw(scales)}
      {hovered !== undefined && (
        <g transform={`translate(${scales.x(hovered)} ${area.y})`}>
          <line y2={area.height} stroke="var(--line-strong)" />
          <text
            className="hovered"
            x={hovered > total / 2 ? -6 : 6}
            y={12}
            textAnchor={hovered > total / 2 ? 'end' : 'start'}
          >
            Round {hovered}
          </text>
        </g>
      )}
      {onHover && (
        <rect
          {...area}
          fill="transparent"
          cursor={onPick && 'pointer'}
          onPointerMove={(event) => hover(roundAt(event))}
          onPointerLeave={() => hover()}
          onClick={(event) => onPick?.(roundAt(event))}
        />
      )}
    </g>
  );
}

// Laying out axes takes recharts tens of milliseconds, so they are drawn again only when they change.
const Axes = memo(
  function Axes({ title, total, low, ticks, tall, formatTick = String }: Frame): ReactNode {
    const roundTicks = niceTicks(0, total, 5).filter((round) => Number.isInteger(round) && round <= total);
    return (
      <LineChart
        responsive
        accessibilityLayer={false}
        role="img"
        className={`plot ${tall ? 'tall' : ''}`}
        data={SOMETHING}
        title={`${title} by round`}
        margin={MARGIN}
      >
        <CartesianGrid {...GRID} />
        <XAxis
          {...AXIS}
          dataKey="round"
          type="number"
          domain={[0, total]}
          ticks={roundTicks}
          interval={0}
          allowDataOverflow
        />
        <YAxis
          {...AXIS}
          dataKey="round"
          axisLine={false}
          width={52}
          domain={[low, ticks[ticks.length - 1]]}
          ticks={ticks}
          interval={0}
          allowDataOverflow
          tickFormatter={formatTick}
        />
        <MarksLayer />
      </LineChart>
    );
  },
  (before, now) => JSON.stringify(before) === JSON.stringify(now),
);

/** Axes over the rounds, with marks that can change every round at little cost. */
export function RoundPlot(props: Frame & Marks): ReactNode {
  const { title, total, low, ticks, tall, formatTick } = props;
  return (
    <MarksContext value={props}>
      <Axes {...{ title, total, low, ticks, tall, formatTick }} />
    </MarksContext>
  );
}
