import type { CSSProperties, KeyboardEvent, ReactNode } from 'react';
import { count } from '../../../core/format';
import { dodge } from '../../charts/axes';
import { sameCriterion } from '../../charts/criterion-name';
import { pointsAt, usePointed, usePointer } from '../../charts/pointer';
import { useSize } from '../../charts/useSize';
import { firstOfEachKind, type RunEvent } from './events';

export interface Track {
  name: string;
  colour: string;
  events: RunEvent[];
}

interface Props {
  /** What the axis counts. */
  unit: string;
  from?: number;
  total: number;
  time: number;
  /** One for each run. */
  tracks: Track[];
  onSeek(time: number): void;
  /** The moment that an arrow key moves to. */
  beside(direction: 1 | -1): number;
  onEvent(event: RunEvent, run: number): void;
}

/** A longer run's later events would only be a smear. */
const MOST_EVENTS = 60;
const DIRECTIONS: Record<string, 1 | -1 | undefined> = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 };

/** The slider through a run, under a track for each run with its events. */
export function TimeAxis({ unit, from = 0, total, time, tracks, onSeek, beside, onEvent }: Props): ReactNode {
  const pointer = usePointer();
  const [pointed, criterion] = [usePointed(pointer, 'time'), usePointed(pointer, 'criterion')];
  const [watch, size] = useSize();
  const shareOf = (at: number): number => (at - from) / (total - from || 1);
  const place = (at: number): CSSProperties => ({ left: `${100 * shareOf(at)}%` });
  const stepByKey = (event: KeyboardEvent): void => {
    const direction = DIRECTIONS[event.key];
    if (!direction || event.defaultPrevented) return;
    event.preventDefault();
    onSeek(beside(direction));
  };

  const labelsOf = (events: RunEvent[]): { event: RunEvent; left: number }[] => {
    if (!size) return [];
    const { width, rem } = size;
    let room = width;
    const wishes = firstOfEachKind(events)
      .map((event) => ({
        event,
        start: width * shareOf(event.at) - 0.25 * rem,
        size: (0.4 * event.label.length + 0.7) * rem,
      }))
      .filter((wish) => (room -= wish.size) >= 0);
    return dodge(wishes, 0, width).map((left, i) => ({ event: wishes[i].event, left }));
  };

  return (
    <div className="time-axis">
      {tracks.map(({ name, colour, events }, run) => (
        <div
          key={run}
          className="track"
          role="group"
          aria-label={`Events of ${name}`}
          style={{ '--run': colour, '--passed': `${100 * shareOf(time)}%` } as CSSProperties}
        >
          <span className="snippet">{name}</span>
          <div>
            {labelsOf(events).map(({ event, left }) => (
              <span
                key={event.label}
                className="event-label"
                title={event.detail}
                style={{ left, color: `var(--${event.role})` }}
                onClick={() => onEvent(event, run)}
              >
                {event.label}
              </span>
            ))}
            {[...new Set([...events.slice(0, MOST_EVENTS), ...firstOfEachKind(events)])].map((event, i) => (
              <button
                key={i}
                type="button"
                className={`event ${event.criteria?.some((text) => sameCriterion(text, criterion)) ? 'lit' : ''}`}
                style={{ ...place(event.at), color: `var(--${event.role})` }}
                aria-label={`${event.label}, ${unit.toLowerCase()} ${count(Math.ceil(event.at))}: ${event.detail}`}
                title={event.detail}
                onClick={() => onEvent(event, run)}
                {...pointsAt(pointer, { time: event.at, criterion: event.criteria?.[0] })}
              />
            ))}
          </div>
        </div>
      ))}
      <div ref={watch} className="slider">
        {pointed !== undefined && <i style={place(pointed)} />}
        <input
          type="range"
          aria-label={unit}
          aria-valuetext={`${unit} ${count(time)}`}
          min={from}
          max={total}
          step="any"
          value={time}
          onChange={(event) => onSeek(event.target.valueAsNumber)}
          onKeyDown={stepByKey}
        />
      </div>
    </div>
  );
}
