import type { Schema, ValuesOf } from '../../core/settings';
import type { MethodDescription } from '../../environments/method.meta';
import { AGENT_SETTINGS } from '../../environments/search-agent/settings.meta';

// prettier-ignore
export const ARCO_SETTINGS = {
  ...AGENT_SETTINGS,
  sparseRounds: {
    type: 'integer', default: 3, min: 0, max: 1000, group: 'Credit', label: 'Sparse rounds',
    help: 'In these the agent learns from the outcome, and after them from the rubric model’s step rewards alone.',
  },
  denseGroup: {
    type: 'integer', default: 4, min: 1, max: 32, group: 'Credit', label: 'Dense group size',
    help: 'Episodes on each question after the sparse rounds; baselines are taken within them. At 1, as in the paper, they are taken over the batch.',
  },
  denseRate: {
    type: 'number', default: 0.003, min: 0, max: 1, group: 'Credit', label: 'Dense learning rate',
    help: 'The agent’s step size after the sparse rounds.',
  },
  policyKl: {
    type: 'number', default: 0.01, min: 0, max: 10, group: 'Credit', label: 'KL weight',
    help: 'How hard the agent is held to its warm-up copy, after the sparse rounds.',
  },
  outcomeWeight: {
    type: 'number', default: 0, min: 0, max: 10, group: 'Credit', label: 'Outcome’s weight',
    help: 'After the sparse rounds, this much of the true outcome is added to the last step’s reward. At 0, as in the paper, the agent learns from the rubric model alone.',
  },
  credit: {
    type: 'choice', default: 'sum', choices: ['sum', 'mean', 'discounted', 'collapsed'] as const, group: 'Credit', label: 'Return',
    help: 'A step’s return is the sum of the rewards from it on, their mean, or their sum discounted by 0.9. Collapsed gives all steps one score for the episode.',
  },
  baseline: {
    type: 'choice', default: 'position', choices: ['position', 'step', 'global', 'leave-one-out'] as const, group: 'Credit', label: 'Baseline',
    help: 'A return is compared with those of first, second or third searches or last steps; of the same step number; of all steps; or of the others in its position.',
  },
  rubric: {
    type: 'choice', default: 'written', choices: ['written', 'fixed', 'none'] as const, group: 'Rubric model', label: 'Criteria', structural: true,
    help: 'Written for each step, the same three for every step, or none: one score straight from the step.',
  },
  criteria: {
    type: 'integer', default: 3, min: 1, max: 6, group: 'Rubric model', label: 'Criteria per step', structural: true,
    help: 'K, for written criteria.',
  },
  seesHistory: {
    type: 'switch', default: true, group: 'Rubric model', label: 'Sees the history', structural: true,
    help: 'Off, it judges each step as if nothing had been read before.',
  },
  seesObservation: {
    type: 'switch', default: true, group: 'Rubric model', label: 'Sees the result', structural: true,
    help: 'Whether it sees the paragraph that the search being judged returned.',
  },
  sharedBase: {
    type: 'switch', default: true, group: 'Rubric model', label: 'Shares the agent’s base', structural: true,
    help: 'It is told how likely the frozen warm-up agent finds an answer, as the paper’s two models share one base model.',
  },
  writerHidden: {
    type: 'integer', default: 32, min: 1, max: 256, group: 'Rubric model', label: 'Hidden units', structural: true,
    help: 'The width of the trunk under both heads.',
  },
  writerWarmUp: {
    type: 'integer', default: 100, min: 0, max: 10_000, group: 'Rubric model', label: 'Warm-up steps', structural: true,
    help: 'Batches in which it imitates the scripted teacher’s criteria and projected scores.',
  },
  teacherSeesKey: {
    type: 'switch', default: true, group: 'Rubric model', label: 'Teacher knows the evidence', structural: true,
    help: 'The teacher’s marks use the training questions’ supporting paragraphs. Off, it knows only each episode’s outcome, as the paper’s annotator does.',
  },
  writerRate: {
    type: 'number', default: 0.002, min: 0, max: 1, group: 'Rubric model', label: 'Learning rate',
    help: 'Adam’s step size, after the warm-up. 0 freezes the rubric model.',
  },
  writerKl: {
    type: 'number', default: 0.05, min: 0, max: 10, group: 'Rubric model', label: 'KL weight',
    help: 'How hard its choice of criteria is held to its warm-up copy.',
  },
} satisfies Schema;

export type ArcoSettings = ValuesOf<typeof ARCO_SETTINGS>;

export const ARCO: MethodDescription = {
  title: 'ARCO',
  summary:
    'A rubric model picks criteria for each step of a search agent, and learns scores that add up to the outcome.',
  source: 'arXiv 2606.21262',
  environment: 'agent',
  phases: () => ['both'],
  settings: ARCO_SETTINGS,
  charts: [
    {
      title: 'Do step rewards add up to the outcome?',
      help: 'The squared gap between an episode’s summed step rewards and its outcome, with right and wrong answers weighed alike.',
      lines: { decompositionLoss: 'decomposition loss' },
    },
  ],
  departures: [
    'The agent is a small network that chooses among queries and answer spans proposed from the question and from what it has read; the paper’s is a 4B language model that writes them. It always searches once, and never sends a query twice.',
    'The rubric model picks its criteria from a library of 15; the paper’s writes free text. It sees a search’s result both in its warm-up and after it, where the released code does so only after.',
    'The teacher is a script with the training questions’ answer key. It searches blind, answers right whenever it has read some evidence and the answer is on offer, and marks the warm-up agent’s episodes in place of its own. Its marks use the supporting titles, where the paper’s annotator sees only the outcome, so the rubric model starts out taught which searches are useful, unless teacherSeesKey is off.',
    'Search is BM25, or the sentence encoder, in place of SimCSE. The agent is shown the title of what it finds.',
    'Dense rounds play four episodes on a question and take position baselines among them. The paper plays one, and takes them over the batch.',
    'Options with less than a thousandth of a decision’s gradient are left out of the agent’s update.',
    'Exact match is plain equality. The released code also lets “Norway” match “no”.',
    'Eight rounds of 20 batches on 839 questions, against eight epochs on 2,000. Adam runs at 0.003 with a KL weight of 0.01, against AdamW at 1e-5 and 3e-6 with 0.05, and the temperature is 0.5, against 0.7.',
  ],
};
