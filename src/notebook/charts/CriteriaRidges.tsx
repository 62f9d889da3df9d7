import { max, rollup } from 'd3-array';
import type { MouseEvent, ReactNode } from 'react';
import { percent } from '../../core/format';
import { perObject } from '../../core/memo';
import type { RoundRecord } from '../../core/run';
import { sum } from '../../core/statistics';
import { isFault } from '../../rubric/criteria/faults';
import { ChartFrame } from './ChartFrame';
import { criterionName, sameCriterion } from './criterion-name';
import { placeAt } from './lines';
import { pointsAt, usePointed, usePointer } from './pointer';
import { thin } from './thin';

interface Props {
  records: RoundRecord[];
  total: number;
  cursor: number;
  onPick(round: number): void;
}

const ROWS = 10;
/** A row's height, in em. */
const ROW = 2.7;

const sharesOf = perObject(({ criteria }: RoundRecord) =>
  rollup(
    criteria,
    (alike) => sum(alike.map(([, share]) => share)),
    ([text]) => criterionName(text),
  ),
);

/** The heaviest criteria, a ridge each, from those that peak early to those that peak late. */
export function CriteriaRidges({ records, total, cursor, onPick }: Props): ReactNode {
  const byRound = records.map(sharesOf);
  const peaks = new Map<string, number>();
  for (const shares of byRound)
    for (const [text, share] of [...shares].slice(0, ROWS)) peaks.set(text, Math.max(share, peaks.get(text) ?? 0));
  const ridges = [...peaks]
    .sort(([, a], [, b]) => b - a)
    .slice(0, ROWS)
    .map(([text]) => {
      const shares = byRound.map((weights) => weights.get(text) ?? 0);
      return { text, shares, when: sum(shares.map((share, round) => share * round)) / (sum(shares) || 1) };
    })
    .sort((a, b) => a.when - b.when);
  return (
    <Ridges
      title="Criteria rising and dying"
      help={
        records.length > 0 && ridges.length === 0
          ? 'This reward has no rubric.'
          : 'The mean share of a rubric’s weight, by round.'
      }
      {...{ ridges, total, cursor, onPick }}
    />
  );
}

interface RidgesProps extends Omit<Props, 'records'> {
  title: string;
  help: string;
  /** `at` is where the shares stand on the axis, if not at 0, 1, 2… It is the same for all. */
  ridges: { text: string; shares: number[]; at?: number[] }[];
  unit?: string;
  from?: number;
}

/** A row for each criterion: its text, and under that its share over time. */
export function Ridges({
  title,
  help,
  ridges,
  unit = 'Round',
  from = 0,
  total,
  cursor,
  onPick,
}: RidgesProps): ReactNode {
  const tops = ridges.map(({ shares }) => Math.max(0.05, max(shares) ?? 0));
  const { at, shares: first = [] } = ridges.at(0) ?? {};
  const roundOf = (place: number): number => at?.[place] ?? place;
  const pointer = usePointer();
  const [time, lit] = [usePointed(pointer, 'time') ?? cursor, usePointed(pointer, 'criterion')];
  const shown = placeAt({ at }, time);
  const timeAt = ({ clientX, currentTarget }: MouseEvent): number => {
    const { left, width } = currentTarget.getBoundingClientRect();
    return Math.round(from + ((clientX - left) / width) * (total - from));
  };

  return (
    <ChartFrame
      className="ridges"
      title={title}
      help={ridges.length > 0 ? `${help} Each shape is scaled to its own peak.` : help}
      table={() => [
        [unit, ...ridges.map(({ text }) => text)],
        ...first.map((_, place) => [String(roundOf(place)), ...ridges.map(({ shares }) => percent(shares[place], 0))]),
      ]}
    >
      <svg
        role="img"
        aria-label={`The heaviest criteria: ${ridges.map(({ text }) => text).join('; ')}`}
        height={`${ROW * ridges.length}em`}
      >
        {ridges.map(({ text, shares }, row) => (
          <svg
            key={text}
            className={sameCriterion(text, lit) ? 'lit' : undefined}
            y={`${(100 * row) / ridges.length}%`}
            height={`${100 / ridges.length}%`}
          >
            <title>{text}</title>
            <text className="share" x="2.6em" y="1.25em" textAnchor="end">
              {shown in shares ? percent(shares[shown], 0) : '–'}
            </text>
            <text x="3.2em" y="1.25em">
              {isFault(text) ? `Penalty: ${text}` : text}
            </text>
            <svg y="56%" height="44%" viewBox={`${from} 0 ${total - from} 1`} preserveAspectRatio="none">
              <path
                d={`M${roundOf(0)},1 ${thin(shares, 200)
                  .map((place) => `L${roundOf(place)},${1 - Math.max(0, shares[place]) / tops[row]}`)
                  .join(' ')} V1 Z`}
              />
              <line x1={time} x2={time} y2="1" />
            </svg>
            <line className="floor" x2="100%" y1="100%" y2="100%" />
            <rect
              width="100%"
              height="100%"
              fill="transparent"
              cursor="pointer"
              {...pointsAt(pointer, { criterion: text })}
              onPointerMove={(event) => pointer.setState({ hovered: { criterion: text, time: timeAt(event) } })}
              onClick={(event) => onPick(timeAt(event))}
            />
          </svg>
        ))}
      </svg>
    </ChartFrame>
  );
}
