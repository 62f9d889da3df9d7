import type { MeasureName } from '../rules/measures';
import type { Criterion } from './criterion';

/** Measures that all grow as an answer gets longer. */
const LENGTHS: MeasureName[] = ['words', 'substance', 'sentences', 'coverage'];

/** What a criterion asks for: more of a measure (1) or less (−1), and from which value, unless it compares with the group. */
function demandOf({
  rule,
  weight,
}: Criterion): { measure: MeasureName; direction: number; value?: number } | undefined {
  if (!rule || !('measure' in rule)) return undefined;
  const direction = Math.sign(weight) * (rule.kind === 'below' || rule.kind === 'belowGroup' ? -1 : 1);
  return { measure: rule.measure, direction, value: 'value' in rule ? rule.value : undefined };
}

/** Whether one asks for more of what the other wants less of. Two bounds that leave a range between them do not. */
export function contradict(first: Criterion, second: Criterion): boolean {
  const [a, b] = [demandOf(first), demandOf(second)];
  if (!a || !b || a.direction * b.direction >= 0) return false;
  if (a.measure !== b.measure) return LENGTHS.includes(a.measure) && LENGTHS.includes(b.measure);
  return a.value === undefined || b.value === undefined || a.direction * (a.value - b.value) >= 0;
}

/** Those that contradict neither an earlier one nor any that is `given`. */
export function consistent<Kept extends Criterion>(criteria: Kept[], given: Criterion[]): Kept[] {
  const kept: Kept[] = [];
  for (const criterion of criteria) {
    const against = (other: Criterion): boolean => contradict(criterion, other);
    if (!kept.some(against) && !given.some(against)) kept.push(criterion);
  }
  return kept;
}
