import { sum } from '../../core/statistics';
import type { Rubric } from '../../rubric/criterion';
import type { Score } from '../../rubric/scoring';

export function hasValidFormat({ criteria }: Rubric): boolean {
  const weights = criteria.map(({ weight }) => weight);
  return weights.length >= 2 && weights.every((weight) => weight > 0) && Math.abs(sum(weights) - 1) <= 0.15 + 1e-9;
}

/** R = (1 − f)·base + f·F, where the base is the margin, or whether it is above 0. An unscored pair gives no reward. */
export function rubricRewardOf(
  margin: Score,
  valid: boolean,
  settings: { marginReward: 'margin' | 'binary'; formatWeight: number },
): Score {
  if (margin === null) return null;
  const base = settings.marginReward === 'binary' ? Number(margin > 0) : margin;
  return (1 - settings.formatWeight) * base + settings.formatWeight * Number(valid);
}
