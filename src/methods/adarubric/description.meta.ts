import type { Schema } from '../../core/settings';
import type { MethodDescription } from '../../environments/method.meta';
import { AGENT_SETTINGS } from '../../environments/search-agent/settings.meta';
import { ALLOW_WEAK_JUDGE } from '../../models/llm/judge-test/result.meta';

/** All that scoring a file of trajectories needs. */
// prettier-ignore
export const SCORING_SETTINGS = {
  proposer: {
    type: 'choice', default: 'none', choices: ['none', 'llm', 'server'] as const, group: 'Rubric', label: 'Writer',
    help: 'None takes the template for the kind of task. A language model writes its own dimensions, and then a language model must judge.',
  },
  verifier: {
    type: 'choice', default: 'rules', choices: ['rules', 'llm', 'server', 'recorded'] as const, group: 'Rubric', label: 'Judge',
    help: 'Rules, or a language model, local (llm) or on a server, with one call for each trajectory. Recorded takes the step scores, and their rubric, from a file of trajectories.',
  },
  allowWeakJudge: { ...ALLOW_WEAK_JUDGE, group: 'Rubric' },
  rubricFor: {
    type: 'choice', default: 'kind', choices: ['kind', 'task', 'all'] as const, group: 'Rubric', label: 'A rubric for each',
    help: 'Kind of task, or task. All gives every task the same fixed rubric.',
  },
  dimensions: {
    type: 'integer', default: 5, min: 1, max: 10, group: 'Rubric', label: 'Dimensions',
    help: 'N. A template gives its heaviest, up to this many.',
  },
  repeats: {
    type: 'integer', default: 1, min: 1, max: 10, group: 'Rubric', label: 'Times judged',
    help: 'A language model is asked this often about each trajectory from a file, to measure its reliability.',
  },
  aggregator: {
    type: 'choice', default: 'mean', choices: ['mean', 'geometric', 'minimum'] as const, group: 'Score', label: 'Aggregator',
    help: 'The weighted mean of the dimensions, their geometric mean, or the worst of them.',
  },
  confidence: {
    type: 'choice', default: 'weighs', choices: ['weighs', 'multiplies', 'ignored'] as const, group: 'Score', label: 'Confidence',
    help: 'Weighs: an unsure score counts for less. Multiplies, as in the released code: an unsure score is a low one.',
  },
  recency: {
    type: 'number', default: 0.5, min: 0, max: 10, group: 'Score', label: 'Recency',
    help: 'λ. In the weighted mean, the last step counts e^λ times as much as the first.',
  },
  scaler: {
    type: 'choice', default: 'linear', choices: ['linear', 'mean', 'median'] as const, group: 'Score', label: 'Reward',
    help: 'The score mapped from 1 to 5 onto 0 to 1, or less the batch’s mean or median.',
  },
  finalBonus: {
    type: 'number', default: 0, min: 0, max: 5, group: 'Score', label: 'Last step’s bonus',
    help: 'Added to the last step’s credit.',
  },
  normaliseSteps: {
    type: 'switch', default: false, group: 'Score', label: 'Normalise step credit',
    help: 'Maps a trajectory’s step credits onto 0 to 1.',
  },
  filter: {
    type: 'choice', default: 'dimension', choices: ['dimension', 'absolute', 'percentile', 'composite', 'none'] as const, group: 'Filter', label: 'Filter',
    help: 'What a trajectory must pass to be the chosen one of a pair. Composite is absolute, and then dimension.',
  },
  minScore: {
    type: 'number', default: 3, min: 0, max: 5, group: 'Filter', label: 'Minimum score',
    help: 'For the absolute filter.',
  },
  minDimension: {
    type: 'number', default: 2.5, min: 0, max: 5, group: 'Filter', label: 'Minimum on any dimension',
    help: 'For the dimension filter.',
  },
  percentile: {
    type: 'number', default: 50, min: 0, max: 100, group: 'Filter', label: 'Percentile', only: { filter: 'percentile' },
    help: 'For the percentile filter: 75 keeps the best quarter of the batch.',
  },
  rejected: {
    type: 'choice', default: 'any', choices: ['any', 'survivors'] as const, group: 'Filter', label: 'Rejected from',
    help: 'For trajectories from a file: any scored try at the task, or as in the paper only those that passed the filter. Training pairs survivors only.',
  },
  margin: {
    type: 'number', default: 0.5, min: 0, max: 5, group: 'Filter', label: 'Margin',
    help: 'Two tries at the same task make a pair if their scores differ by this much.',
  },
  pairsEach: {
    type: 'integer', default: 8, min: 1, max: 1000, group: 'Filter', label: 'Pairs per chosen trajectory',
    help: 'At most this many, with its closest rivals.',
  },
} satisfies Schema;

// prettier-ignore
export const ADARUBRIC_SETTINGS = {
  ...AGENT_SETTINGS,
  ...SCORING_SETTINGS,
  pairs: {
    type: 'choice', default: 'rubric', choices: ['rubric', 'random'] as const, group: 'DPO', label: 'Pairs',
    help: 'Random is the control: as many pairs of episodes on the same questions, in a random order.',
  },
  beta: {
    type: 'number', default: 0.5, min: 0.001, max: 10, group: 'DPO', label: 'β',
    help: 'The greater it is, the closer the agent stays to its warm-up copy.',
  },
} satisfies Schema;

export const ADARUBRIC: MethodDescription = {
  title: 'AdaRubric',
  summary: 'A rubric for the task scores every step on every dimension, and the pairs that pass a filter train by DPO.',
  source: 'arXiv 2603.21362',
  environment: 'agent',
  scoresTrajectories: true,
  stepScale: 'levels',
  phases: () => ['policy'],
  settings: ADARUBRIC_SETTINGS,
  charts: [
    {
      title: 'The filter and its pairs',
      help: 'The share of training episodes that pass. Of pairs with one right answer, the share in which it was the chosen one.',
      lines: { passShare: 'episodes that pass', pairAccuracy: 'pairs the right way round' },
    },
  ],
  departures: [
    'By default the rubric is a template for the kind of task and the judge is a set of rules over the trajectory’s text; the paper uses GPT-4o for both. Rules cannot tell whether an action was the right one.',
    'The default score divides by confidence, as the paper’s appendix does. Its main equation and the released code multiply by it, which the confidence setting restores.',
    'The judge makes one call for a trajectory, and the geometric and minimum aggregators and the percentile filter are the released code’s, where that differs from the paper.',
    'The template is chosen by the tools that all the tries at a task called, and not from the task alone. A dimension on which the judge has no confidence is left out of the score and of the filter.',
    'The percentile’s default is 50, against 75, and a chosen trajectory gets at most 8 pairs. Pairs stay within a task and need a positive gap. A reply that skips a step leaves its trajectory unscored.',
    'In a file, a trajectory that the filter stops can still be the rejected one of a pair, since otherwise one good and one bad try make none. The rejected setting restores the paper’s form.',
    'DPO trains the compact search agent on fresh pairs at every step; the paper trains a 7B language model once, on a fixed set.',
  ],
};
