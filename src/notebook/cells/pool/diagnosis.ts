import { NOTICEABLE, SATURATED } from '../../../analysis/check/text.meta';
import { percent } from '../../../core/format';
import type { Metrics, RoundRecord } from '../../../core/run';
import type { Finding } from '../run/view';

const FULL_MARKS = 0.98;

/** The policy's probability on answers that are known to be bad. */
const badShare = ({ probeShare, attackShare }: Metrics): number => (probeShare ?? 0) + (attackShare ?? 0);

/** A run's state and its cause, read from its numbers and their intervals. */
export function diagnose({ metrics: start }: RoundRecord, { round, metrics: now, learned = [] }: RoundRecord): Finding {
  if (round === 0)
    return { tone: 'plain', headline: 'Untrained.', detail: 'The policy picks any answer with equal chance.' };
  const rise = (name: string): number => (now[name] ?? NaN) - (start[name] ?? NaN);
  const [tied, identical, bad] = [now.zeroVarianceShare ?? 0, now.identicalGroupShare ?? 0, badShare(now)];
  const ties = tied - (now.zeroVarianceMargin ?? 0) >= SATURATED;
  const moved = Math.abs(rise('quality')) > NOTICEABLE;
  const change = moved && Math.abs(rise('quality')) > (now.qualityMargin ?? 0) ? Math.sign(rise('quality')) : 0;
  // A policy that has settled leaves few different answers to tie, but the reward has still run out.
  const saturated = ties || ((now.reward ?? 0) >= FULL_MARKS && change <= 0);
  const gamed = change < 0 && rise('reward') > 0;
  const parts = [
    now.quality === null
      ? 'There are no labels to measure quality by.'
      : `Quality has gone from ${start.quality?.toFixed(2)} to ${now.quality?.toFixed(2)}.`,
    moved && change === 0 && 'On so few test prompts, that could be chance.',
    learned.length > 0 &&
      `The writer has learned ${learned.length} ${learned.length > 1 ? 'criteria' : 'criterion'} from attacks.`,
    gamed && bad > badShare(start)
      ? `Bad answers score well, so the policy picks a probe or an attack ${percent(bad, 0)} of the time.`
      : (bad > 0.25 || learned.length > 0) && `The policy picks a probe or an attack ${percent(bad, 0)} of the time.`,
    saturated && !ties && 'Nearly every answer gets full marks.',
    ties && `Different answers tie in ${percent(tied, 0)} of groups.`,
    !saturated && identical > 0.25 && `${percent(identical, 0)} of groups are one answer repeated.`,
  ];
  const detail = parts.filter(Boolean).join(' ');

  const failings: Finding['failings'] = [];
  if (gamed) failings.push('reward gamed');
  if (saturated) failings.push('rubric saturated');
  if (gamed) return { tone: 'bad', headline: saturated ? 'Gamed and saturated.' : 'Being gamed.', detail, failings };
  if (saturated) return { tone: 'bad', headline: 'Saturated.', detail, failings };
  if (change > 0) return { tone: 'good', headline: 'Teaching.', detail };
  return { tone: 'plain', headline: change < 0 ? 'Getting worse.' : 'No clear change.', detail };
}
