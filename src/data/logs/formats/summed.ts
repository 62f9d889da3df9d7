import type { Fields } from '../../../core/json';
import { listed } from '../../notes';
import type { LoggedVerdict } from '../row';
import { weightsOfSum } from './fit-weights';
import { numberOf, numericColumns } from './shared';

/** A reward and the numbers that were logged beside it, of which it may be a weighted sum. */
export interface SummedReward {
  /** The numbers that are part of the reward. */
  weights: Map<string, number>;
  /** The sample settled the weights, which are otherwise assumed. */
  settled: boolean;
  note?: string;
}

/** Finds each part's weight from a sample of rewards, for a tool that does not log the weights. */
export function summedReward(tool: string, sample: { reward: unknown; parts: Fields }[]): SummedReward {
  const names = numericColumns(sample.map(({ parts }) => parts)).filter((name) =>
    sample.some(({ parts }) => numberOf(parts[name]) !== null),
  );
  if (names.length === 0) return { weights: new Map(), settled: false };
  const scored = sample.filter(({ reward }) => numberOf(reward) !== null);
  const found = weightsOfSum(
    names.map((name) => scored.map(({ parts }) => numberOf(parts[name]) ?? 0)),
    scored.map(({ reward }) => Number(reward)),
  );
  const weights = new Map(names.flatMap((name, k) => (found?.[k] === 0 ? [] : [[name, found?.[k] || 1] as const])));
  const unknown = names.filter((_, k) => Number.isNaN(found?.[k]));
  const known = [...weights].filter(([name]) => !unknown.includes(name)).map((pair) => pair.join(' '));
  const reading = [
    `${tool} does not log its reward weights.`,
    found
      ? `The logged rewards give ${listed(known)}.`
      : `The logged rewards do not determine them, so these weigh 1 each: ${listed(names)}.`,
    ...(unknown.length > 0
      ? [`These are always 0 in the first rows, so each is given a weight of 1: ${listed(unknown)}.`]
      : []),
  ];
  return { weights, settled: found !== undefined, note: reading.join(' ') };
}

export function partsAsCriteria({ weights }: SummedReward, parts: Fields): LoggedVerdict[] {
  return [...weights].flatMap(([text, weight]) =>
    text in parts ? { text, weight, met: numberOf(parts[text]), scale: 'open' as const } : [],
  );
}
