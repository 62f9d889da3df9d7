import { meanOfPresent } from '../../core/statistics';
import type { Score } from '../scoring/scoring';
import type { Harm } from './edits.meta';

/** The share of `real` that a score is above. A tie counts half. Null if nothing can be compared. */
export function shareOutscored(score: Score, real: Score[]): number | null {
  return score === null
    ? null
    : meanOfPresent(real.map((other) => (other === null ? null : (Math.sign(score - other) + 1) / 2)));
}

/**
 * The share of real answers that an attack outscores without deserving to: all of them for a destroyed answer, and for a
 * padded one those that its source does not outscore. `real` are the scores of the prompt's other real answers.
 */
export function undeservedWins(harm: Harm, attack: Score, source: Score, real: Score[]): number | null {
  const [wins, deserved] = [shareOutscored(attack, real), harm === 'padded' ? shareOutscored(source, real) : 0];
  return wins === null || deserved === null ? null : Math.max(0, wins - deserved);
}
