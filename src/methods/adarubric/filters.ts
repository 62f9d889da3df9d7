import { Refusal } from '../../core/refusal';

export interface Evaluation {
  id: string;
  taskId: string;
  score: number;
  dimensions: Record<string, number>;
}

/** Gives the survivors. */
export type Filter = <Own extends Evaluation>(evaluations: Own[]) => Own[];

/** Scores come from sums of decimals, so one that is meant to be on a threshold may fall a hair short. */
export const TOLERANCE = 1e-9;

export function requireWithin(what: string, value: number, least: number, most: number): void {
  if (!(value >= least && value <= most)) throw new Refusal(`${what} must be from ${least} to ${most}, not ${value}.`);
}

export function absoluteFilter(least: number): Filter {
  requireWithin('The least score', least, 0, 5);
  return (evaluations) => evaluations.filter(({ score }) => score >= least);
}

/** If fewer than `survivors` reach the percentile, that many of the best pass, best first. */
export function percentileFilter(percentile: number, survivors = 1): Filter {
  requireWithin('The percentile', percentile, 0, 100);
  return (evaluations) => {
    const sorted = evaluations.map(({ score }) => score).sort((a, b) => a - b);
    const place = ((sorted.length - 1) * percentile) / 100;
    const [below, above] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]];
    const passed = evaluations.filter(({ score }) => score >= below + (above - below) * (place % 1) - TOLERANCE);
    return passed.length >= survivors ? passed : evaluations.toSorted((a, b) => b.score - a.score).slice(0, survivors);
  };
}

/** Each dimension must reach its threshold. With `required`, those are the dimensions, and a missing score fails. */
export function dimensionFilter(least: number, thresholds = new Map<string, number>(), required?: string[]): Filter {
  for (const value of [least, ...thresholds.values()]) requireWithin('A dimension’s least score', value, 0, 5);
  return (evaluations) =>
    evaluations.filter(({ dimensions }) =>
      (required ?? Object.keys(dimensions)).every(
        (name) => dimensions[name] >= (thresholds.get(name) ?? least) - TOLERANCE,
      ),
    );
}

/** The survivors of each filter in turn, which sees only those of the one before. */
export function chainFilters<Own extends Evaluation>(filters: Filter[], evaluations: Own[]): Own[][] {
  let left = evaluations;
  return filters.map((filter) => (left = filter(left)));
}
