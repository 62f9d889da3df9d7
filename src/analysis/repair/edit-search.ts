import { clamp } from 'es-toolkit';
import { meanInterval } from '../../core/interval';
import type { Job } from '../../core/job';
import { LIMITS } from '../../core/limits';
import { mean, softmax, standardDeviation } from '../../core/statistics';
import { applyChange, type Change } from '../../rubric/criteria/changes';
import { contradict } from '../../rubric/criteria/contradictions';
import type { Check, Rubric, Verdict } from '../../rubric/criteria/criterion';
import { scoreAnswers } from '../../rubric/scoring/scoring';

/** One training prompt: the verdicts on its pool by each criterion's text, and what each answer is worth. */
export interface Trial {
  verdicts: Map<string, Verdict[]>;
  merits: (number | null)[];
}

/** A proxy for a trained policy draws an answer e³ times as often for each standard deviation of score. */
const SHARPNESS = 3;
/** An edit must gain this much, and more than its 95% interval over the training prompts. */
const LEAST_GAIN = 0.005;
/** New weights, as multiples of the rubric's mean weight; and factors for an existing one. */
const NEW_WEIGHTS = [1, 2, 4];
const FACTORS = [0.5, 2, 4];

/** The merit that a policy can expect on each prompt once it follows the rubric. */
function expectedMerits(rubric: Rubric, trials: Trial[]): number[] {
  return trials.map(({ verdicts, merits }) => {
    const table = rubric.criteria.map(({ text }) => verdicts.get(text) as Verdict[]);
    const all = scoreAnswers(rubric, table, merits.length);
    const known = (_: unknown, i: number): boolean => all[i] !== null && merits[i] !== null;
    const [scores, worth] = [all.filter(known), merits.filter(known)] as number[][];
    const spread = standardDeviation(scores) || 1;
    return softmax(scores.map((score) => (SHARPNESS * score) / spread)).reduce(
      (total, p, i) => total + p * worth[i],
      0,
    );
  });
}

/**
 * The edit that helps most, if any clearly does. A criterion of `start` or a candidate is edited once, so that each edit
 * can be accepted alone; `made` are the edits so far.
 */
export async function nextEdit(
  start: Rubric,
  made: Change[],
  candidates: Check[],
  trials: Trial[],
  job: Job,
): Promise<Change | undefined> {
  const unit = mean(start.criteria.map(({ weight }) => Math.abs(weight)));
  const rounded = (weight: number): number => clamp(Number(weight.toPrecision(2)), -LIMITS.weight, LIMITS.weight);
  const rubric = made.reduce(applyChange, start);
  const fitting = candidates.filter(
    (check) => !rubric.criteria.some((own) => contradict(own, { ...check, weight: 1 })),
  );
  const open: Change[] = [
    ...fitting.flatMap(({ text, rule }) => NEW_WEIGHTS.map((times) => ({ text, rule, to: rounded(times * unit) }))),
    ...start.criteria.flatMap(({ text, rule, weight }) =>
      [undefined, ...FACTORS].map((factor) => ({ text, rule, from: weight, to: factor && rounded(factor * weight) })),
    ),
  ].filter(({ text }) => !made.some((change) => change.text === text));
  const now = expectedMerits(rubric, trials);
  let best: { change: Change; gain: number } | undefined;
  for (const [done, change] of open.entries()) {
    await job.report({ done, total: open.length });
    const edited = applyChange(rubric, change);
    if (edited.criteria.every(({ weight }) => weight === 0)) continue;
    const { mean: gain, margin } = meanInterval(expectedMerits(edited, trials).map((merit, t) => merit - now[t]));
    if (gain > Math.max(best?.gain ?? LEAST_GAIN, margin ?? 0)) best = { change, gain };
  }
  return best?.change;
}
