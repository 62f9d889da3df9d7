import { useMemo, type MouseEvent, type ReactNode } from 'react';
import { niceTicks } from './axes';
import type { Scales } from './thin';
import { useSize } from './useSize';

export interface Axis {
  from: number;
  to: number;
  ticks: number[];
  label?: string;
  format?(value: number): string;
}

/** The scales, and the area that they map to, in pixels. It is the same object until one of them changes. */
export interface Frame extends Scales {
  left: number;
  right: number;
  top: number;
  bottom: number;
  /** Of the whole picture. */
  width: number;
  rem: number;
}

interface Props {
  title: string;
  x: Axis;
  y: Axis;
  tall?: boolean;
  /** Room for labels, in rem, above the plot and at its right. A narrow plot cannot spare the second. */
  headroom?: number;
  gutter?: number;
  draw(frame: Frame): ReactNode;
  /** Each is given a place on the horizontal axis. */
  onHover?(at?: number): void;
  onPick?(at: number): void;
}

export const axisOver = (ticks: number[], from = ticks[0]): Axis => ({ from, to: ticks[ticks.length - 1], ticks });

export function roundsAxis(total: number, from = 0): Axis {
  return {
    from,
    to: total,
    ticks: niceTicks(from, total, 5).filter((round) => Number.isInteger(round) && round >= from && round <= total),
  };
}

/** In rem: what a gutter must leave of a plot. */
const LEAST_WIDTH = 14;

const tickText = ({ format = String }: Axis, tick: number): string => format(tick).replace('-', '−');

/** Every tick, or every other one where they would touch. */
const spaced = (ticks: number[], room: number): number[] => ticks.filter((_, i) => ticks.length <= room || i % 2 === 0);

/** Axes and a grid in plain SVG, which costs a fraction of a frame, around the marks that `draw` gives. */
export function Plot({ title, x, y, tall, headroom = 0.5, gutter = 0, draw, onHover, onPick }: Props): ReactNode {
  const [watch, size] = useSize();
  const leftRem = 0.55 + 0.42 * Math.max(3, ...y.ticks.map((tick) => tickText(y, tick).length)) + (y.label ? 0.9 : 0);
  // Between just two ticks there is room for the title.
  const bottomRem = x.label && x.ticks.length > 2 ? 2.05 : 1.2;
  const frame = useMemo((): Frame | undefined => {
    if (!size) return undefined;
    const { width, height, rem } = size;
    const [left, right, top, bottom] = [
      leftRem * rem,
      width - rem * (width > (gutter + LEAST_WIDTH) * rem ? Math.max(0.7, gutter) : 0.7),
      headroom * rem,
      height - bottomRem * rem,
    ];
    const share = (value: number, from: number, to: number): number =>
      (Math.min(to, Math.max(from, value)) - from) / (to - from || 1);
    return {
      ...{ left, right, top, bottom, width, rem },
      x: (value) => left + (right - left) * share(value, x.from, x.to),
      y: (value) => bottom - (bottom - top) * share(value, y.from, y.to),
    };
  }, [size, leftRem, bottomRem, headroom, gutter, x.from, x.to, y.from, y.to]);
  const placeOf = ({ clientX, currentTarget }: MouseEvent): number => {
    const { left, width } = currentTarget.getBoundingClientRect();
    return x.from + (x.to - x.from) * Math.max(0, Math.min(1, (clientX - left) / width));
  };

  return (
    <div ref={watch} className={`plot ${tall ? 'tall' : ''}`}>
      {size && frame && (
        <svg className="axes" role="img" aria-label={title} viewBox={`0 0 ${size.width} ${size.height}`}>
          <g className="axis">
            {spaced(y.ticks, (frame.bottom - frame.top) / (1.5 * frame.rem)).map((tick) => (
              <g key={tick} transform={`translate(0 ${frame.y(tick)})`}>
                <line x1={frame.left} x2={frame.right} />
                <text x={frame.left - 0.4 * frame.rem} dy="0.35em" textAnchor="end">
                  {tickText(y, tick)}
                </text>
              </g>
            ))}
            <line className="base" x1={frame.left} x2={frame.right} y1={frame.bottom} y2={frame.bottom} />
            {spaced(
              x.ticks,
              (frame.right - frame.left) /
                (0.6 * frame.rem * (0.5 + Math.max(...x.ticks.map((tick) => tickText(x, tick).length)))),
            ).map((tick) => (
              <text key={tick} x={frame.x(tick)} y={frame.bottom + frame.rem} textAnchor="middle">
                {tickText(x, tick)}
              </text>
            ))}
            {x.label && (
              <text
                className="axis-title"
                x={(frame.left + frame.right) / 2}
                y={size.height - 0.2 * frame.rem}
                textAnchor="middle"
              >
                {x.label}
              </text>
            )}
            {y.label && (
              <text
                className="axis-title"
                transform={`translate(${0.7 * frame.rem} ${(frame.top + frame.bottom) / 2}) rotate(-90)`}
                textAnchor="middle"
              >
                {y.label}
              </text>
            )}
          </g>
          {draw(frame)}
          {onHover && (
            <rect
              x={frame.left}
              y={frame.top}
              width={frame.right - frame.left}
              height={frame.bottom - frame.top}
              fill="transparent"
              cursor={onPick && 'pointer'}
              onPointerMove={(event) => onHover(placeOf(event))}
              onPointerLeave={() => onHover()}
              onClick={(event) => onPick?.(placeOf(event))}
            />
          )}
        </svg>
      )}
    </div>
  );
}
