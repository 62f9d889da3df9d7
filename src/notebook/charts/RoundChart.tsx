import { extent } from 'd3-array';
import { union } from 'es-toolkit';
import { useMemo, type ReactNode } from 'react';
import { count } from '../../core/format';
import { niceTicks } from './axes';
import { ChartFrame } from './ChartFrame';
import { markPath, type Mark } from './Legend';
import { Heads, Lines, placeAt, snap, tagWidth, type Series } from './lines';
import { axisOver, Plot, roundsAxis, type Frame } from './Plot';
import { usePointed, usePointer } from './pointer';

export type { Mark, Series };

interface Props {
  title: string;
  help: string;
  series: Series[];
  /** What the horizontal axis counts, and its ends. */
  unit?: string;
  from?: number;
  total: number;
  marks?: Mark[];
  cursor: number;
  /** What becomes of the lines beyond the cursor, if they are not to be drawn in full. */
  ahead?: 'faint' | 'hidden';
  /** The vertical axis covers at least this, so that small wobbles are not blown up. Without it, the axis fits the values. */
  span?: [number, number];
  /** The value that a coin would get. */
  chance?: number;
  format(value: number): string;
  formatTick?(value: number): string;
  onPick(time: number): void;
}

/** The characters that a value adds to a tag. */
const VALUE_LENGTH = 6;

/** Lines over time. The legend reads out the moment under the pointer or the cursor, and a click moves the cursor. */
export function RoundChart({
  title,
  help,
  series,
  unit = 'Round',
  from,
  total,
  marks = [],
  cursor,
  ahead,
  span,
  chance,
  format,
  formatTick = String,
  onPick,
}: Props): ReactNode {
  const pointer = usePointer();
  const pointed = usePointed(pointer, 'time');
  const known = ahead === 'hidden' ? cursor : Infinity;
  const time = Math.min(pointed ?? cursor, known);
  const [least, most = 0] = useMemo(
    () => extent(series.flatMap(({ values, band }) => (band?.flat() ?? values).filter((value) => value !== null))),
    [series],
  );
  const ticks = span ? niceTicks(span[0], Math.max(span[1], most)) : niceTicks(least ?? 0, most);
  // The axis starts at the lowest value, so that a slight dip does not cost a whole step of height.
  const low = span ? Math.min(ticks[0], Math.floor(20 * (least ?? Infinity)) / 20) : ticks[0];
  const shown = (value?: number | null): string => (typeof value === 'number' ? format(value) : '–');
  const tagged = series.some(({ tag }) => tag !== undefined);

  const draw = (frame: Frame): ReactNode => {
    const { x, y, left, right, top, bottom } = frame;
    const upright = (at: number): object => ({ x1: x(at), x2: x(at), y1: top, y2: bottom });
    return (
      <>
        {chance !== undefined && <line className="chance" x1={left} x2={right} y1={y(chance)} y2={y(chance)} />}
        <line className="cursor" {...upright(cursor)} />
        {pointed !== undefined && <line className="cursor pointed" {...upright(pointed)} />}
        {ahead === 'faint' && cursor < total && (
          <g opacity={0.2}>
            <Lines series={series} frame={frame} />
          </g>
        )}
        <svg width={ahead ? x(cursor) : '100%'}>
          <Lines series={series} frame={frame} />
        </svg>
        {marks.map(({ at, colour }, i) => (
          <path key={i} d={markPath(x(at), bottom - 1)} fill={colour} />
        ))}
        <Heads {...{ series, frame, time, format }} drawnTo={ahead ? cursor : total} />
        {pointed !== undefined && !tagged && (
          <text
            className="mark"
            x={x(pointed) + (2 * x(pointed) > left + right ? -6 : 6)}
            y={top + 12}
            textAnchor={2 * x(pointed) > left + right ? 'end' : 'start'}
          >
            {unit} {count(pointed)}
          </text>
        )}
      </>
    );
  };

  return (
    <ChartFrame
      title={title}
      help={help}
      marks={marks}
      className={tagged ? 'tagged' : ''}
      legend={series.map((line) => ({ ...line, value: shown(line.values[placeAt(line, time)]) }))}
      table={() => {
        const times = series.map(({ at, values }) => at ?? [...values.keys()]);
        const valueAt = (line: number, at: number): string => {
          const { values, band } = series[line];
          const place = placeAt(series[line], at);
          if (times[line][place] !== at || values[place] === null) return '–';
          return shown(values[place]) + (band ? ` (${band.map((edge) => shown(edge[place])).join(' to ')})` : '');
        };
        return [
          [unit, ...series.map(({ label }) => label)],
          ...times
            .reduce((all, own) => union(all, own), [])
            .filter((at) => at <= known)
            .sort((a, b) => a - b)
            .map((at) => [String(Number(at.toFixed(3))), ...series.map((_, line) => valueAt(line, at))]),
        ];
      }}
    >
      <Plot
        title={`${title} by ${unit.toLowerCase()}`}
        x={roundsAxis(total, from)}
        y={{ ...axisOver(ticks, low), format: (tick) => (tick === chance ? 'chance' : formatTick(tick)) }}
        headroom={tagged ? 1.1 : undefined}
        gutter={
          tagged ? 0.4 + tagWidth(Math.max(...series.map(({ tag = '' }) => tag.length)) + VALUE_LENGTH) : undefined
        }
        onPick={(at) => onPick(snap(series, at))}
        onHover={(at) => pointer.setState({ hovered: { time: at === undefined ? at : snap(series, at) } })}
        draw={draw}
      />
    </ChartFrame>
  );
}
