import { maxBy, range } from 'es-toolkit';
import { SATURATED } from '../../../analysis/check/text.meta';
import type { RoundRecord } from '../../../core/run';

/**
 * The test prompt whose group best shows what a round is about, with the reason. A group of one answer shows nothing.
 * Under a saturated rubric it is one whose answers tie. Among equals it is the one that most evenly mixes probes with
 * real ones, and then the one on which the policy is least settled on a good answer.
 */
export function tellingPrompt({ prompts, metrics }: RoundRecord): { index: number; reason?: string } {
  if (!prompts) return { index: 0 };
  const { identical, tied, quality, probeShare } = prompts;
  const saturated = (metrics.zeroVarianceShare ?? 0) >= SATURATED;
  const mix = (i: number): number => Math.min(probeShare[i] ?? 0, 1 - (probeShare[i] ?? 0));
  const merit = (i: number): number =>
    -100 * (identical?.[i] ?? 0) + 10 * Number(tied[i] === Number(saturated)) + mix(i) - 0.01 * (quality[i] ?? 0);
  const index = maxBy(range(tied.length), merit) ?? 0;
  if (identical?.[index])
    return { index, reason: 'By now every group is one answer repeated. Go back a few rounds to see a choice.' };
  return {
    index,
    reason: tied[index]
      ? 'In this group, different answers get the same score, so the policy learns nothing from it.'
      : 'In this group, the answers get different scores, so the policy learns from it.',
  };
}
