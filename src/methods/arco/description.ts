import type { Schema } from '../../core/settings';
import { AGENT_SETTINGS } from '../agents/description';
import type { MethodDescription } from '../description';

// prettier-ignore
export const ARCO_SETTINGS = {
  ...AGENT_SETTINGS,
  sparseRounds: {
    type: 'integer', default: 3, min: 0, max: 1000, group: 'Credit', label: 'Sparse rounds',
    help: 'In these the agent learns from the outcome, and after them from the rubric model’s step rewards alone.',
  },
  denseRate: {
    type: 'number', default: 0.005, min: 0, max: 1, group: 'Credit', label: 'Dense learning rate',
    help: 'The agent’s step size after the sparse rounds.',
  },
  policyKl: {
    type: 'number', default: 0.01, min: 0, max: 10, group: 'Credit', label: 'KL weight',
    help: 'How hard the agent is held to its warm-up copy, after the sparse rounds.',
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
    type: 'integer', default: 3, min: 1, max: 6, group: 'Rubric model', label: 'Criteria a step', structural: true,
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
    help: 'It is told how likely the frozen warm-up agent finds an answer, as the paper’s two players share one base model.',
  },
  writerHidden: {
    type: 'integer', default: 32, min: 1, max: 256, group: 'Rubric model', label: 'Hidden units', structural: true,
    help: 'The width of the trunk under both heads.',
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

export const ARCO: MethodDescription = {
  title: 'ARCO',
  summary:
    'A rubric model picks criteria for each step of a search agent, and learns scores that add up to the outcome.',
  source: 'arXiv 2606.21262',
  phases: () => ['both'],
  settings: ARCO_SETTINGS,
  charts: [
    {
      title: 'Do step rewards add up to the outcome?',
      help: 'The squared gap between an episode’s summed step rewards and its outcome, with right and wrong answers weighed alike.',
      lines: { decompositionLoss: 'decomposition loss' },
    },
  ],
  departures: [],
};
