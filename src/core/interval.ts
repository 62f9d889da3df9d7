import studentQuantile from '@stdlib/stats-base-dists-t-quantile';
import { mean, standardDeviation } from './statistics';

export interface Interval {
  mean: number;
  /** Half the width of the 95% interval; null for a single value, which has no spread to measure. */
  margin: number | null;
}

// It is found by iteration, and a chart asks for the same few thousands of times.
const quantiles: number[] = [];
const quantileFor = (n: number): number => (quantiles[n] ??= studentQuantile(0.975, n - 1));

/** The mean over seeds with Student's 95% interval. Pass per-seed differences for a paired comparison. */
export function meanInterval(values: number[]): Interval {
  const n = values.length;
  const margin = n > 1 ? (quantileFor(n) * standardDeviation(values, 1)) / Math.sqrt(n) : null;
  return { mean: mean(values), margin };
}
