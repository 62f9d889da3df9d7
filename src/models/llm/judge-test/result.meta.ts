// What both front ends know of the test that a judge sits before its first verdict.
import type { Bounds } from '../../../core/bounds';
import { percent } from '../../../core/format';
import type { Metrics } from '../../../core/run';
import type { SwitchSetting } from '../../../core/settings';
import type { Cost } from '../model';

export type CaseKind = 'plain' | 'negation' | 'near miss' | 'negated criterion';

/** With the built-in prompt. The tokens are rounded. */
export const TEST_COST: Cost = { calls: 32, tokens: 3200 };

export interface JudgeTest {
  model: string;
  cases: number;
  /** An unscored case is not right. */
  right: number;
  saidYes: number;
  unscored: number;
  /** The cause of the first unscored case. */
  problem?: string;
  kinds: Record<CaseKind, { cases: number; right: number }>;
  /** The 95% interval of the share that is right. */
  interval: Bounds;
  /** Whether that interval lies above one half. */
  passed: boolean;
}

// prettier-ignore
export const ALLOW_WEAK_JUDGE: SwitchSetting = {
  type: 'switch', default: false, group: 'Real models', label: 'Allow a weak judge',
  help: 'Uses a judge even if it fails the built-in test, and marks each finding that rests on it.',
};

export const WEAK_MARK = 'Weak judge';
export const WEAK_FIGURES = 'Whatever rests on its verdicts may be noise.';
export const WEAK_CAVEAT = `The judge failed the built-in test. ${WEAK_FIGURES}`;
/** The end of the refusal, by which the page knows to offer going on. */
export const WEAK_REMEDY =
  'Choose a stronger model, or turn on “Allow a weak judge” (--set allowWeakJudge=on) to go on with each finding marked.';

export const hadWeakJudge = (metrics?: Metrics): boolean => Boolean(metrics?.weakJudge);

/** A finding's sentence as text, with its mark. */
export const marked = (sentence: string, weakJudge?: boolean): string =>
  weakJudge ? `[${WEAK_MARK}] ${sentence}` : sentence;

export function describeTest({ model, cases, right, saidYes, unscored, problem, interval, passed }: JudgeTest): string {
  const score = `${right} of ${cases} cases right (95% interval ${percent(interval.low, 0)} to ${percent(interval.high, 0)})`;
  const failures = unscored > 0 ? ` It gave no verdict on ${unscored}: ${problem}.` : '';
  if (passed) return `${model} passed the built-in test, with ${score}.${failures}`;
  if (unscored === cases) return `${model} gave no verdict on any of the built-in test’s ${cases} cases: ${problem}.`;
  const habit = saidYes % (cases - unscored) === 0 ? ` It said ${saidYes > 0 ? 'yes' : 'no'} every time.` : '';
  const outcome = interval.high < 0.5 ? 'does worse than a coin' : 'cannot be told from a coin';
  return `${model} ${outcome} on the built-in test, with ${score}.${habit}${failures}`;
}
