import { counted } from '../core/format';
import type { Cost } from '../models/llm/model';

export interface Estimate {
  /** Up to the end of round 1. */
  firstRound: Cost;
  /** As if every round cost what the first does. Repeats come from the cache, so it is usually less. */
  whole: Cost;
}

export const describeCost = ({ calls, tokens }: Cost): string =>
  `${counted(calls, 'call')} and ${counted(Number(tokens.toPrecision(2)), 'token')}`;

export function describeEstimate({ firstRound, whole }: Estimate): string {
  if (whole.calls === 0) return 'no call is needed, since rules decide every criterion.';
  return `about ${describeCost(firstRound)} to the end of round 1, and up to about ${describeCost(whole)} in all. What is cached is not asked again.`;
}
