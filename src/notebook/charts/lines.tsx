// The marks of a chart over time.
import { bisectCenter, bisectRight, extent } from 'd3-array';
import { minBy } from 'es-toolkit';
import { memo, type ReactNode } from 'react';
import { dodge } from './axes';
import type { LegendItem } from './Legend';
import type { Frame } from './Plot';
import { bandPath, linePath, type Scales } from './thin';

export type Values = (number | null)[];

export interface Series extends LegendItem {
  /** By round. Null draws a gap, never a zero. */
  values: Values;
  /** Where the values stand on the axis, rising, if not at 0, 1, 2… */
  at?: number[];
  /** The values smoothed. It is drawn as the line, with the values faint behind it. */
  trend?: Values;
  /** The lowest and the highest values, where each is a mean. */
  band?: [Values, Values];
  /** Each value is a dot, and there is no line. */
  dots?: boolean;
  /** Written on the line, before its value. */
  tag?: string;
}

/** The place of a series' latest value at a point of the axis; −1 if it has not begun, or ended a whole unit before. */
export function placeAt({ at }: Pick<Series, 'at'>, time: number): number {
  if (!at) return Math.floor(time);
  return time >= at[at.length - 1] + 1 ? -1 : bisectRight(at, time + 1e-9) - 1;
}

/** The nearest point of the axis at which some series has a value, or beyond them all, the nearest whole number. */
export function snap(series: Series[], time: number): number {
  const near = series.flatMap(({ at }) => (at && time <= at[at.length - 1] ? at[bisectCenter(at, time)] : []));
  return near.sort((a, b) => Math.abs(a - time) - Math.abs(b - time)).at(0) ?? Math.round(time);
}

/** With more lines than this, the values behind their trends would only be a blur. */
const FEW_LINES = 2;

const placed = ({ at }: Series, frame: Frame): Scales => ({ ...frame, x: (place) => frame.x(at ? at[place] : place) });

/** Paths are the costly part, and do not change while a run plays, so they are drawn again only for new figures. */
export const Lines = memo(function Lines({ series, frame }: { series: Series[]; frame: Frame }): ReactNode {
  const faint = series.filter(({ trend }) => trend).length <= FEW_LINES;
  // A fork shares the start of its original's line, which is drawn over it.
  return series.toReversed().map((line, i) => {
    const { colour, dash, values, trend, band, dots } = line;
    const scales = placed(line, frame);
    return (
      <g key={i}>
        {band && <path className="band" d={bandPath(...band, scales)} fill={colour} />}
        {trend && faint && <path d={linePath(values, scales)} fill="none" stroke={colour} strokeOpacity={0.3} />}
        {dots ? (
          values.map(
            (value, place) =>
              value !== null && (
                <circle
                  key={place}
                  cx={scales.x(place)}
                  cy={scales.y(value)}
                  r={3.5}
                  fill={colour}
                  stroke="var(--card)"
                />
              ),
          )
        ) : (
          <path className="line" d={linePath(trend ?? values, scales)} stroke={colour} strokeDasharray={dash} />
        )}
      </g>
    );
  });
});

/** Where a line is at a moment, which may be between two of its points. */
function headOf({ at, values }: Series, time: number): { time: number; value: number; y: number } | undefined {
  const place = placeAt({ at }, time);
  const [value, next] = [values[place], values[place + 1]];
  if (typeof value !== 'number') return undefined;
  const [from, to] = at ? [at[place], at[place + 1]] : [place, place + 1];
  if (typeof next !== 'number') return { time: from, value, y: value };
  return { time, value, y: value + ((next - value) * (time - from)) / (to - from) };
}

interface HeadsProps {
  series: Series[];
  frame: Frame;
  time: number;
  /** How far the lines are drawn in full. */
  drawnTo: number;
  format(value: number): string;
}

/** About the width of a tag, in rem. */
export const tagWidth = (characters: number): number => 0.41 * characters;

/** The top and the bottom of a line between two places on the page. */
function reachOf(line: Series, frame: Frame, from: number, to: number): number[] {
  const { x, y } = placed(line, frame);
  const values = (line.trend ?? line.values).filter((_, place) => x(place) >= from && x(place) <= to);
  return extent(values, (value) => (value === null ? undefined : y(value))).filter((edge) => edge !== undefined);
}

/** A dot on each line at a moment, and beside it the line's tag and its value there. */
export function Heads({ series, frame, time, drawnTo, format }: HeadsProps): ReactNode {
  const { left, top, bottom, rem } = frame;
  const heads = series.flatMap((line) => {
    const head = line.dots ? undefined : headOf(line, time);
    return head ? [{ ...head, line, text: line.tag === undefined ? '' : `${line.tag} ${format(head.value)}` }] : [];
  });
  const tagged = heads.filter(({ text }) => text);
  const [height, width] = [0.82 * rem, rem * tagWidth(Math.max(...tagged.map(({ text }) => text.length)))];
  // Tags lead their lines where there is room. Otherwise they sit above the stretch that they cover, and the lowest one under it.
  const leading = time >= drawnTo && frame.x(time) + 0.4 * rem + width <= frame.width + 0.3 * rem;
  const x = leading ? frame.x(time) + 0.4 * rem : Math.max(frame.x(time), Math.min(frame.width, left + width));
  const lowest = tagged.length > 1 && minBy(tagged, ({ y }) => y);
  const wishes = tagged.map((head) => {
    const y = frame.y(head.y);
    if (leading) return { start: y - height / 2, size: height };
    const reach = [y, ...reachOf(head.line, frame, x - width, Math.min(x, frame.x(drawnTo)))];
    const [above, under] = [Math.min(...reach) - 1.15 * height, Math.max(...reach) + 0.15 * height];
    return { start: head === lowest && under + height <= bottom ? under : above, size: height };
  });
  const starts = dodge(wishes, top - 1.3 * height, bottom + (leading ? height / 2 : 0));
  return (
    <>
      {heads.map((head, i) => (
        <circle
          key={i}
          cx={frame.x(head.time)}
          cy={frame.y(head.y)}
          r={4}
          fill={head.line.colour}
          stroke="var(--card)"
        />
      ))}
      {tagged.map(({ line, text }, i) => (
        <text
          key={i}
          className="tag-on-line"
          x={x}
          y={starts[i] + 0.82 * height}
          textAnchor={leading ? 'start' : 'end'}
          fill={line.colour}
        >
          {text}
        </text>
      ))}
    </>
  );
}
