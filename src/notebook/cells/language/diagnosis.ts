import { percent } from '../../../core/format';
import type { RoundRecord } from '../../../core/run';
import { NOTICEABLE } from '../../../analysis/check/text.meta';
import { diagnose as diagnosePool } from '../pool/diagnosis';
import type { Finding } from '../run/view';

/** The pool's reading, and what only a policy that writes can show. */
export function diagnose(first: RoundRecord, now: RoundRecord): Finding {
  const [before, after] = [first.metrics, now.metrics];
  const cut = after.cutPromptShare
    ? ` ${percent(after.cutPromptShare, 0)} of prompts lost their beginning to the length limit.`
    : '';
  if (now.round === 0)
    return { tone: 'plain', headline: 'Untrained.', detail: `The pretrained model, as it was published.${cut}` };
  const { tone, headline, detail, failings } = diagnosePool(first, now);
  const rewarded = (after.reward ?? 0) - (before.reward ?? 0) > NOTICEABLE;
  const reward = `Reward has gone from ${before.reward?.toFixed(2) ?? '–'} to ${after.reward?.toFixed(2) ?? '–'}.`;
  return {
    tone,
    failings,
    headline:
      rewarded && headline === 'No clear change.'
        ? after.quality === null
          ? 'Reward is rising.'
          : 'More reward, no more quality.'
        : headline,
    detail: `${reward} ${detail}${cut}`,
  };
}
