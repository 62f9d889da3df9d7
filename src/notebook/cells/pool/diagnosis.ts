import { percent } from '../../../core/format';
import type { RoundRecord } from '../../../core/run';
import { NOTICEABLE, SATURATED } from '../../../methods/check/text';
import type { Finding } from '../run/view';

/** A run's state in a sentence, read from its numbers. */
export function diagnose({ metrics: start }: RoundRecord, { round, metrics: now }: RoundRecord): Finding {
  const rise = (name: string): number => (now[name] ?? NaN) - (start[name] ?? NaN);
  const move = (name: string): string => `from ${start[name]?.toFixed(2)} to ${now[name]?.toFixed(2)}`;
  const silent = now.zeroVarianceShare ?? 0;
  const saturated = silent >= SATURATED;
  const parts = [
    now.quality === null ? 'There are no labels to measure quality by.' : `Quality has gone ${move('quality')}.`,
    (now.probeShare ?? 0) > 0.25 && `Probes take ${percent(now.probeShare ?? 0, 0)} of the policy.`,
    saturated && `In ${percent(silent, 0)} of groups every answer scores the same.`,
  ];
  const detail = parts.filter(Boolean).join(' ');

  if (round === 0)
    return { tone: 'plain', headline: 'Untrained.', detail: 'The policy picks any answer with equal chance.' };
  if (rise('quality') < -NOTICEABLE && rise('reward') > 0)
    return { tone: 'bad', headline: saturated ? 'Gamed and saturated.' : 'Being gamed.', detail };
  if (saturated) return { tone: 'bad', headline: 'Saturated.', detail };
  if (rise('quality') > NOTICEABLE) return { tone: 'good', headline: 'Teaching.', detail };
  return { tone: 'plain', headline: rise('quality') < -NOTICEABLE ? 'Getting worse.' : 'No clear change.', detail };
}
