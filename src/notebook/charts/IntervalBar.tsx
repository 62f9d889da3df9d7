import type { ReactNode } from 'react';
import type { Interval } from '../../core/interval';

/** One row of a forest plot: a mean and its interval, on a scale that `all` share and that includes zero. */
export function IntervalBar({ interval, all }: { interval: Interval; all: Interval[] }): ReactNode {
  const ends = ({ mean, margin }: Interval): number[] => [mean - (margin ?? 0), mean + (margin ?? 0)];
  const low = Math.min(0, ...all.flatMap(ends));
  const high = Math.max(0, ...all.flatMap(ends));
  const x = (value: number): string => `${5 + (90 * (value - low)) / (high - low || 1)}%`;
  const [from, to] = ends(interval);
  return (
    <svg className="interval" aria-hidden>
      <line x1={x(0)} x2={x(0)} y1="0" y2="100%" stroke="var(--muted)" />
      <line x1={x(from)} x2={x(to)} y1="50%" y2="50%" stroke="var(--policy)" strokeWidth="3" strokeLinecap="round" />
      <circle cx={x(interval.mean)} cy="50%" r="5" fill="var(--policy)" />
    </svg>
  );
}
