import type { Schema } from '../../core/settings';
import { POOL_SETTINGS } from '../../environments/answer-pool/settings.meta';
import type { MethodDescription } from '../../environments/method.meta';
import { AGENT_SETTINGS } from '../../environments/search-agent/settings.meta';
import { CRITERIA_SHARE } from '../../models/settings.meta';
import { ARCO_SETTINGS } from '../arco/description.meta';

// prettier-ignore
export const BEST_FIXED_SETTINGS = {
  ...POOL_SETTINGS,
  criteria: {
    type: 'integer', default: 6, min: 1, max: 20, group: 'Rubric', label: 'Criteria',
    help: 'How many criteria are picked.',
  },
  groupCriteria: {
    type: 'switch', default: false, group: 'Rubric', label: 'Criteria against the group',
    help: 'Also picks from criteria such as “Agrees with the other answers”.',
  },
} satisfies Schema;

function baseline(title: string, summary: string, settings: Schema = POOL_SETTINGS): MethodDescription {
  return { title, summary, settings, phases: () => ['policy'], departures: [] };
}

export const FIXED: MethodDescription = {
  ...baseline('Fixed rubric', 'One rubric that never changes: yours, or four plausible criteria.'),
  reward: 'given rubric',
  ownsRubric: true,
  readsRowRubrics: () => true,
};

export const SUBSET_SETTINGS = { ...POOL_SETTINGS, criteriaShare: CRITERIA_SHARE } satisfies Schema;
export const HEAVIEST_CRITERIA: MethodDescription = {
  ...FIXED,
  ...baseline('Heaviest criteria', 'A share of each fixed rubric: its heaviest criteria.', SUBSET_SETTINGS),
};
export const RANDOM_CRITERIA: MethodDescription = {
  ...FIXED,
  ...baseline('Random criteria', 'A share of each fixed rubric, drawn once for each prompt.', SUBSET_SETTINGS),
};
export const BEST_FIXED = baseline(
  'Best fixed rubric',
  'The library’s criteria that best order the training labels, picked once and weighed equally.',
  BEST_FIXED_SETTINGS,
);
export const LONGER_WINS: MethodDescription = {
  ...baseline('Longer wins', 'The reward is the answer’s length. Labels from model judges often favour it.'),
  reward: 'score',
};
export const ORACLE: MethodDescription = {
  ...baseline('Oracle', 'The reward is the training label itself: a ceiling for this policy.'),
  reward: 'score',
  needsLabels: true,
};

// prettier-ignore
export const OUTCOME_ONLY_SETTINGS = {
  ...AGENT_SETTINGS,
  policyKl: {
    type: 'number', default: 0, min: 0, max: 10, group: 'Agent', label: 'KL weight',
    help: 'How hard the agent is held to its warm-up copy.',
  },
} satisfies Schema;

export const OUTCOME_ONLY: MethodDescription = {
  title: 'Outcome only',
  summary: 'No rubric: every step of an episode is credited with whether its answer was right.',
  environment: 'agent',
  phases: () => ['policy'],
  settings: OUTCOME_ONLY_SETTINGS,
  departures: [],
};

export const STEP_ORACLE_SETTINGS = {
  ...OUTCOME_ONLY_SETTINGS,
  credit: ARCO_SETTINGS.credit,
  // By position, last steps are compared only with each other, so stopping early would cost nothing.
  baseline: { ...ARCO_SETTINGS.baseline, default: 'step' },
} satisfies Schema;

export const STEP_ORACLE: MethodDescription = {
  ...OUTCOME_ONLY,
  title: 'Perfect step reward',
  summary: 'The answer key rewards each search that finds evidence, and the right answer: a ceiling for step credit.',
  needsLabels: true,
  settings: STEP_ORACLE_SETTINGS,
};
