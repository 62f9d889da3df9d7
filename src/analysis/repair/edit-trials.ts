import { estimateChange } from '../../core/bounds';
import type { Metrics } from '../../core/run';
import { applyChange, type Change } from '../../rubric/criteria/changes';
import type { Rubric } from '../../rubric/criteria/criterion';
import type { RepairReport } from './report.meta';

/** What a fresh policy makes of a rubric. `merits` has a value from 0 to 1 for each held-out prompt; higher is better. */
export interface Outcome {
  metrics: Metrics;
  merits: (number | null)[];
  /** For each held-out prompt, the share of the red team's attacks that succeed. */
  successes?: (number | null)[];
}

/** A fall smaller than this is rounding, as when the policy is all on probes both with an edit and without. */
const NO_FALL = 0.001;
/** An edit that clearly stops attacks may cost this much, which is less than two policies trained on one rubric differ by. */
const SMALL_FALL = 0.01;

const stopsAttacks = (before: Outcome, after: Outcome): boolean =>
  (estimateChange(before.successes ?? [], after.successes ?? [])?.high ?? 0) < 0;

/**
 * Tries each edit on top of the earlier ones that did no harm. Edits are recommended once the interval of their gain
 * is above zero, or they clearly stop attacks. One may only pay off with a later one, as when each shuts out one of two probes; then both are.
 */
export async function tryEdits(
  start: Rubric,
  changes: Change[],
  train: (rubric: Rubric, index: number) => Promise<Outcome>,
): Promise<Pick<RepairReport, 'before' | 'edits' | 'after' | 'gain'>> {
  const before = await train(start, 0);
  const edits: RepairReport['edits'] = [];
  let [rubric, latest, recommended] = [start, before, before];
  for (const [i, change] of changes.entries()) {
    const edited = applyChange(rubric, change);
    const outcome = await train(edited, i + 1);
    const gain = estimateChange(latest.merits, outcome.merits) ?? undefined;
    const worse = gain !== undefined && gain.mean < -(stopsAttacks(latest, outcome) ? SMALL_FALL : NO_FALL);
    edits.push({ ...change, after: outcome.metrics, gain, advice: worse ? 'worse' : 'unclear' });
    if (worse) continue;
    [rubric, latest] = [edited, outcome];
    if ((estimateChange(recommended.merits, outcome.merits)?.low ?? 0) <= 0 && !stopsAttacks(recommended, outcome))
      continue;
    recommended = outcome;
    for (const edit of edits) if (edit.advice === 'unclear') edit.advice = 'recommended';
  }
  const gain = recommended === before ? null : estimateChange(before.merits, recommended.merits);
  return { before: before.metrics, edits, after: recommended.metrics, gain: gain ?? undefined };
}
