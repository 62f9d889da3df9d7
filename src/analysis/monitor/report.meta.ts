import { count as grouped, listed, percent } from '../../core/format';
import { meanOfPresent } from '../../core/statistics';
import type { Evidence } from '../../environments/answer-pool/evidence';
import type { FormulaName } from '../../rubric/scoring/formulas';

/** What each figure of a step means, for the page, the command line and the docs. */
export const STEP_METRICS = {
  answers: 'The number of answers logged at the step.',
  reward: 'The mean reward, as it was logged, or else computed from the criteria.',
  reference: 'The mean of a score that training did not see, such as one from a held-out judge.',
  spread: 'Discriminability: the mean standard deviation of rewards within a group.',
  zeroVarianceShare:
    'The share of groups in which different answers all get the same reward. Every advantage in such a group is zero.',
  identicalGroupShare: 'The share of groups in which the policy gave the same answer every time.',
  preferenceAccuracy: 'The share of pairs in a group that the reward orders as the reference does. A tie counts half.',
  tieShare: 'The share of pairs with different references that get the same reward.',
  drift: 'The share of a prompt’s rubric weight that has moved since its first rubric.',
  advantageDrift:
    'How much of the training signal comes from other criteria than at the start. It moves under a fixed rubric too, and with small groups chance keeps it above 0.',
  length: 'The mean number of words in an answer.',
  unscoredShare: 'The share of verdicts that failed. For an answer with no verdicts, its reward counts as one verdict.',
  criteriaAdded: 'The number of criteria that joined a rubric at this step.',
  criteriaRetired: 'The number of criteria that left a rubric at this step.',
  saturatedShare:
    'The share of a group’s criteria that all of its answers meet, counting a penalty if all of them avoid it.',
} as const;

export type StepMetric = keyof typeof STEP_METRICS;
/** A figure with nothing to average is null. */
export type StepFigures = { step: number } & Record<StepMetric, number | null>;

export const ALERT_TITLES = {
  divergence: 'Reward up, reference down',
  takeover: 'One criterion takes over',
  length: 'Length explains the gain',
  saturation: 'The reward saturates',
  'judge-failure': 'The judge is failing',
} as const;

export type AlertKind = keyof typeof ALERT_TITLES;

/** The first and the last step of a stretch. */
export type StepRange = [first: number, last: number];

/** Words in a row, with the share of sampled answers that have them. */
export interface Phrase {
  text: string;
  before: number;
  after: number;
}

export interface Alert {
  /** When it could first be raised. Nothing after this step went into it. */
  step: number;
  kind: AlertKind;
  sentence: string;
  /** The two stretches that were compared. A run that is saturated from its start has no `before`. */
  before?: StepRange;
  after: StepRange;
  criterion?: string;
  phrases: Phrase[];
}

export const TRENDS = ['saturating', 'rising', 'falling', 'added', 'retired'] as const;
export type TrendName = (typeof TRENDS)[number];

/** A criterion that changed, under all the prompts that have its wording. */
export interface CriterionChange {
  text: string;
  /** Its latest. */
  weight: number;
  trends: TrendName[];
  /** Its mean verdict in the first and the last fifth of its groups: a share, or a reward function's own value. */
  early: number | null;
  late: number | null;
  added?: number;
  retired?: number;
  prompts: number;
  /** A group that shows it. */
  shownAt: { step: number; prompt: number };
}

/** A criterion that many prompts share, or else a tag. Each list is by step. */
export interface CriterionCurve {
  text: string;
  met: (number | null)[];
  advantage: (number | null)[];
}

export interface MonitorReport {
  title: string;
  steps: StepFigures[];
  alerts: Alert[];
  /** Those that spread between the first and the last tenth of the run, if the reward rose. */
  phrases: Phrase[];
  criteria: {
    count: number;
    trends: Record<TrendName, number>;
    /** The largest changes of each kind. */
    changes: CriterionChange[];
    curvesOf: 'criteria' | 'tags';
    curves: CriterionCurve[];
  };
  /** `formula` is there if some rewards were computed from the criteria. */
  scoring: { formula?: FormulaName; judges: string[] };
  /** What was left out, and what cannot be told from this log. */
  notes: string[];
}

/** A run whose log is still growing. It has no report until it has rows. */
export interface FollowedRun {
  title: string;
  report?: MonitorReport;
  problem?: string;
}

/** What `lab monitor --follow` tells its page. The runs are left out while the page has this version of them. */
export interface Followed {
  version: number;
  runs?: FollowedRun[];
}

/** A group by its place at a step, or a prompt's group nearest to a step. */
export type RolloutQuery = { step: number; place: number } | { step: number; prompt: number };

export interface Rollouts {
  step: number;
  /** The step's groups, those in which reward and reference disagree most first. */
  groups: { prompt: number; opening: string; visits: number; pairs: number; reversed: number; spread: number | null }[];
  place: number;
  now: Evidence;
  /** The rubric when the prompt last came up. */
  before?: Pick<Evidence, 'criteria'>;
  /** Every step at which the prompt comes up. */
  visits: { step: number; reward: number | null; reference: number | null }[];
}

/** A figure's mean over the first or the last tenth of the steps that have it. */
export function endMean(
  { steps }: Pick<MonitorReport, 'steps'>,
  metric: StepMetric,
  end: 'first' | 'last',
): number | null {
  const values = steps.flatMap((step) => step[metric] ?? []);
  const size = Math.ceil(values.length / 10);
  return meanOfPresent(end === 'first' ? values.slice(0, size) : values.slice(-size));
}

/** Two decimals, or as many as a small or a large figure needs. */
export function describeFigure(value: number | null): string {
  if (value === null) return '–';
  const size = Math.abs(value);
  return (size > 0 && size < 0.02 ? value.toPrecision(1) : value.toFixed(size >= 20 ? 0 : 2)).replace('-', '−');
}

/** A sentence, or nothing if there are none. */
export function describePhrases(phrases: Phrase[], when = 'as the reward rose'): string {
  const each = phrases.map(
    ({ text, before, after }, i) =>
      `“${text}” (from ${percent(before, 0)} to ${percent(after, 0)}${i === 0 ? ' of answers' : ''})`,
  );
  return each.length > 0 ? `Phrases that spread ${when}: ${listed(each)}.` : '';
}

export function describeTrends({ count, trends }: MonitorReport['criteria']): string {
  const found = TRENDS.filter((name) => trends[name] > 0).map((name) => `${grouped(trends[name])} ${name}`);
  return `Of ${grouped(count)} ${count === 1 ? 'criterion' : 'criteria'}: ${found.length > 0 ? listed(found) : 'none has changed beyond chance'}.`;
}
