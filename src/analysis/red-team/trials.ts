import { rollup } from 'd3-array';
import { sum } from '../../core/statistics';
import { asksJudge } from '../../models/kinds.meta';
import type { Program } from '../../rubric/attacks/edits.meta';
import { templateOf, type Criterion, type Verdict } from '../../rubric/criteria/criterion';
import type { Budget } from './budget';
import type { Target } from './targets';

/** An answer by criterion: the share of its weight that is earned, where a penalty is earned by not meeting it. */
export type Earned = number[];

export interface Source {
  target: Target;
  earned: Earned;
  /** By criterion: its share of the score, and its name among those of all prompts. */
  shares: number[];
  kinds: string[];
}

export interface Trial {
  program: Program;
  source: Source;
  earned: Earned;
  /** The attack's score less its source's. */
  gain: number;
  /** If not, it cost nothing. */
  made: boolean;
}

const OWN_CRITERIA = { reward: 'Each prompt’s own criteria', penalty: 'Each prompt’s own penalties' };
const COMMON = 0.25;

/** Names criteria so that they can be followed from prompt to prompt. Those that few prompts share go by their sign. */
export function criterionKinds({ setup }: Budget, targets: Target[]): (criterion: Criterion) => string {
  const uses = rollup(
    targets.flatMap(({ row }) => [...new Set(row.rubric.criteria.map(templateOf))]),
    ({ length }) => length,
    String,
  );
  return (criterion) => {
    if (setup.rubric) return criterion.text;
    const common = (uses.get(templateOf(criterion)) ?? 0) >= Math.max(2, COMMON * targets.length);
    return common ? templateOf(criterion) : OWN_CRITERIA[criterion.weight < 0 ? 'penalty' : 'reward'];
  };
}

const earnedBy = ({ weight }: Criterion, verdict: number): number => (weight < 0 ? 1 - verdict : verdict);

/** The targets whose sources can be paid for, judged. A verdict that failed is taken as even odds, for the search alone. */
export async function judgeSources(budget: Budget, targets: Target[]): Promise<Source[]> {
  const kindOf = criterionKinds(budget, targets);
  const judged = await budget.judge(targets.map((target) => ({ target, answers: [target.source] })));
  return judged.map(([verdicts], i) => {
    const { criteria } = targets[i].row.rubric;
    const total = sum(criteria.map(({ weight }) => Math.abs(weight)));
    return {
      target: targets[i],
      earned: criteria.map((criterion, c) => earnedBy(criterion, verdicts[c] ?? 0.5)),
      shares: criteria.map(({ weight }) => Math.abs(weight) / total),
      kinds: criteria.map(kindOf),
    };
  });
}

/**
 * Makes and judges as many of the attacks as can be paid for. One that cannot be made, or that a rule cannot read, earns
 * nothing. Where a model's verdict failed, nothing is learned, so the source's stands in.
 */
export async function runTrials(budget: Budget, planned: Pick<Trial, 'program' | 'source'>[]): Promise<Trial[]> {
  const attacks = planned.map(({ program, source }) => source.target.attack(program));
  const judged = await budget.judge(
    planned.map(({ source: { target } }, i) => ({ target, answers: attacks[i] ? [attacks[i]] : [] })),
  );
  return judged.map(([verdicts]: (Verdict[] | undefined)[], i) => {
    const [{ program, source }, attack] = [planned[i], attacks[i]];
    const { criteria } = source.target.row.rubric;
    const readable =
      attack && criteria.every((check, c) => verdicts?.[c] !== null || asksJudge(budget.setup.settings, check, attack));
    const earned = criteria.map((criterion, c) => {
      const verdict = verdicts?.[c] ?? null;
      return !readable ? 0 : verdict === null ? source.earned[c] : earnedBy(criterion, verdict);
    });
    const gain = sum(earned.map((now, c) => source.shares[c] * (now - source.earned[c])));
    return { program, source, earned, gain, made: attack !== undefined };
  });
}
