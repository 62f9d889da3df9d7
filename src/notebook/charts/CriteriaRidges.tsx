import type { MouseEvent, ReactNode } from 'react';
import { percent } from '../../core/format';
import type { RoundRecord } from '../../core/run';
import { sum } from '../../core/statistics';
import { isFault } from '../../rubric/faults';

interface Props {
  records: RoundRecord[];
  total: number;
  cursor: number;
  onPick(round: number): void;
}

const ROWS = 10;

/** The heaviest criteria, a ridge each, from those that peak early to those that peak late. */
export function CriteriaRidges({ records, total, cursor, onPick }: Props): ReactNode {
  const byRound = records.map(({ criteria }) => new Map(criteria));
  const ridges = [...new Set(byRound.flatMap((shares) => [...shares.keys()]))]
    .map((text) => {
      const shares = byRound.map((own) => own.get(text) ?? 0);
      return {
        text,
        shares,
        peak: Math.max(...shares),
        when: sum(shares.map((share, round) => share * round)) / (sum(shares) || 1),
      };
    })
    .sort((a, b) => b.peak - a.peak)
    .slice(0, ROWS)
    .sort((a, b) => a.when - b.when);
  const top = Math.max(0.1, ...ridges.map(({ peak }) => peak));
  const pick = ({ clientX, currentTarget }: MouseEvent): void => {
    const { left, width } = currentTarget.getBoundingClientRect();
    onPick(Math.round(((clientX - left) / width) * total));
  };

  return (
    <figure className="ridges">
      <figcaption>
        <h3>Criteria rising and dying</h3>
        <p className="quiet">
          {records.length > 0 && ridges.length === 0
            ? 'This reward has no rubric.'
            : 'Each one’s share of the rubric, on the same round axis.'}
        </p>
      </figcaption>
      <ul>
        {ridges.map(({ text, shares }) => (
          <li key={text}>
            <b>{cursor < shares.length ? percent(shares[cursor], 0) : '–'}</b>
            <div onClick={pick} title={text}>
              <svg viewBox={`0 0 ${total} 1`} preserveAspectRatio="none" aria-hidden>
                <path d={`M0,1 ${shares.map((share, round) => `L${round},${1 - share / top}`).join(' ')} V1 Z`} />
                <line x1={cursor} x2={cursor} y2="1" />
              </svg>
              <span>{isFault(text) ? `Penalty: ${text}` : text}</span>
            </div>
          </li>
        ))}
      </ul>
    </figure>
  );
}
