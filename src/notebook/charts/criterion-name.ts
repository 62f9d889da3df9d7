import { SIGNALS, thresholdIn } from '../../models/signals/signals.meta';

/** What a criterion is known by from round to round. A learned one stays itself when its threshold moves. */
export function criterionName(text: string): string {
  const threshold = thresholdIn(text);
  return threshold ? SIGNALS[threshold.signal].text : text;
}

export const sameCriterion = (text: string, other?: string): boolean =>
  other !== undefined && criterionName(text) === criterionName(other);
