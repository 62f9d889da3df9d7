import { maxBy } from 'es-toolkit';
import { counted } from '../../../core/format';
import { standardDeviation, sum } from '../../../core/statistics';
import { isConstant } from '../../check/audit/audit.meta';
import type { Diagnosis } from '../../check/audit/diagnose';
import { varies, type CriterionVerdicts } from '../../check/audit/prompt-verdicts';
import type { EditKind } from './report.meta';

/** An inverted criterion keeps this much of its weight: its author may want it whatever the reference says. */
const INVERTED_KEEPS = 0.25;
/** A criterion outweighs the rest when its points have this many times the variance of all of theirs. */
const OUTWEIGHS = 2;

export type Edit = { criterion: number; weight: number } & (
  | { kind: 'pause'; why: string }
  | { kind: 'merge'; into: CriterionVerdicts; adds: number }
  | { kind: 'reweight'; to: number }
  | { kind: 'reword'; parts: string[] }
);

/** What becomes of a criterion. One that is `paused` leaves the rubric, for that reason, and `parts` take its place. */
export interface Outcome {
  from: number;
  to: number;
  paused?: string;
  mergedInto?: number;
  parts?: string[];
}

const rounded = (weight: number): number => Number(weight.toPrecision(2));

/** A rubric keeps one criterion that gives points, since S / P has no value without. */
export function pauses(criteria: CriterionVerdicts[], pauseAfter: number): Edit[] {
  const constant = criteria.filter(({ values }) => values.length >= pauseAfter && !varies(values));
  const rewarding = criteria.filter(({ weight }) => weight > 0);
  const spared = rewarding.every((column) => constant.includes(column))
    ? maxBy(rewarding.length > 0 || constant.length < criteria.length ? rewarding : criteria, ({ weight }) =>
        Math.abs(weight),
      )
    : undefined;
  return constant
    .filter((column) => column !== spared)
    .map(({ criterion, weight, values }) => ({
      kind: 'pause',
      criterion,
      weight,
      why: `${values[0] === 0 ? 'Never' : 'Always'} met, over ${counted(values.length, 'answer')}`,
    }));
}

function evened(criteria: CriterionVerdicts[], diagnoses: Diagnosis[], enough: number): Edit[] {
  const varying = criteria.filter(({ values }, i) => values.length >= enough && !isConstant(diagnoses[i].status));
  if (varying.length < 3 || diagnoses.some(({ reference }) => reference)) return [];
  const variances = varying.map(({ weight, values }) => (weight * standardDeviation(values)) ** 2);
  const total = sum(variances);
  return varying.flatMap(({ criterion, weight }, i): Edit[] => {
    const rest = total - variances[i];
    if (rest <= 0 || variances[i] <= OUTWEIGHS * rest || diagnoses[criteria.indexOf(varying[i])].duplicate) return [];
    return [{ kind: 'reweight', criterion, weight, to: rounded(weight * Math.sqrt(rest / variances[i])) }];
  });
}

/** Merges and new weights for one prompt. `enough` is the answers that evening a weight needs. */
export function adjustments(criteria: CriterionVerdicts[], diagnoses: Diagnosis[], enough: number): Edit[] {
  const edits = criteria.flatMap(({ criterion, weight }, i): Edit[] => {
    const { status, duplicate } = diagnoses[i];
    if (status === 'inverted') return [{ kind: 'reweight', criterion, weight, to: rounded(weight * INVERTED_KEEPS) }];
    if (!duplicate || duplicate.of.weight === 0) return [];
    // A mirrored verdict is 1 − v, so its weight counts against the earlier one's. Every score shifts alike.
    return [{ kind: 'merge', criterion, weight, into: duplicate.of, adds: Math.sign(duplicate.correlation) * weight }];
  });
  return [...edits, ...evened(criteria, diagnoses, enough)];
}

/** By criterion, for those that the edits of these kinds touch. */
export function outcomesOf(edits: Edit[], kinds: EditKind[]): Map<number, Outcome> {
  const outcomes = new Map<number, Outcome>();
  const of = ({ criterion, weight }: { criterion: number; weight: number }): Outcome => {
    const outcome = outcomes.get(criterion) ?? { from: weight, to: weight };
    outcomes.set(criterion, outcome);
    return outcome;
  };
  for (const edit of edits) {
    if (!kinds.includes(edit.kind)) continue;
    if (edit.kind === 'pause') of(edit).paused ??= edit.why;
    else if (edit.kind === 'reweight') of(edit).to += edit.to - edit.weight;
    else if (edit.kind === 'reword') Object.assign(of(edit), { paused: 'Reworded by a model', parts: edit.parts });
    else {
      Object.assign(of(edit), { paused: 'Merged into an earlier criterion', mergedInto: edit.into.criterion });
      of(edit.into).to += edit.adds;
    }
  }
  return outcomes;
}
