import { clearSign } from '../../../core/format';
import { meanInterval, type Interval } from '../../../core/interval';
import type { SeedRun } from '../../../engine/run-seeds';
import type { Variant } from './plan';

/** A variant with its runs, in the order of the seeds; undefined where one has not finished. */
export interface Outcome extends Variant {
  runs: (SeedRun | undefined)[];
}

/** Reads a metric from a run at a round; the last by default. */
export type Reader = (run: SeedRun | undefined, round?: number) => number | null;

export function readerOf(metric: string, transferred: boolean): Reader {
  return (run, round = -1) => (transferred ? run?.transfers?.[0] : run)?.rounds.at(round)?.[metric] ?? null;
}

export function intervalOf(values: (number | null)[]): Interval | null {
  const present = values.filter((value) => value !== null);
  return present.length > 0 ? meanInterval(present) : null;
}

/** `variant` minus `base`, seed by seed, over the seeds that both have. */
export function pairedDifference(variant: Outcome, base: Outcome, read: Reader): Interval | null {
  return intervalOf(
    variant.runs.map((run, seed) => {
      const [a, b] = [read(run), read(base.runs[seed])];
      return a === null || b === null ? null : a - b;
    }),
  );
}

export const DIGITS = 3;

/** What the paired difference of a variant from `base` supports, in words. */
export function sentenceOf(base: string, metric: string, difference: Interval | null): string {
  if (!difference) return `It has no ${metric} to compare with ${base}.`;
  const sign = clearSign(difference, DIGITS);
  if (sign === null) return `One seed cannot tell it from ${base}.`;
  if (sign !== 0) return `It has ${sign > 0 ? 'higher' : 'lower'} ${metric} than ${base}.`;
  const reach = Math.abs(difference.mean) + (difference.margin ?? 0);
  if (reach === 0) return `It has the same ${metric} as ${base} on every seed.`;
  if (reach < 10 ** -DIGITS) return `Its ${metric} is within 0.001 of that of ${base}.`;
  return `These seeds show no clear difference in ${metric} from ${base}.`;
}
