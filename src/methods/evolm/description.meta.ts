import { withDefaults, type Schema } from '../../core/settings';
import { ADDITIONS, POOL_SETTINGS } from '../../environments/answer-pool/settings.meta';
import { WITH_LANGUAGE_MODEL } from '../../environments/generation/settings.meta';
import type { MethodDescription } from '../../environments/method.meta';
import { FAULT_PRIOR, WRITER_SETTINGS } from '../../models/settings.meta';

// prettier-ignore
export const EVOLM_SETTINGS = {
  ...POOL_SETTINGS,
  ...withDefaults(WRITER_SETTINGS, { criteria: 8, seesGroup: false, writerRate: 0.005 }),
  faultPrior: FAULT_PRIOR,
  twoModels: {
    type: 'switch', default: false, group: 'EvoLM', label: 'Two models', structural: true,
    help: 'Off, one set of weights is both policy and writer, and training either role moves the other.',
  },
  marginReward: {
    type: 'choice', default: 'margin', choices: ['margin', 'binary'] as const, group: 'EvoLM', label: 'Rubric reward',
    help: 'The judge’s margin between the preferred and the rejected answer, or 1 when it is above 0.',
  },
  formatWeight: {
    type: 'number', default: 0.3, min: 0, max: 1, group: 'EvoLM', label: 'Format weight',
    help: 'The share of the reward for having two or more criteria whose weights sum to within 0.15 of 1.',
  },
  pairs: {
    type: 'choice', default: 'temporal', choices: ['temporal', 'inferred', 'conditioned', 'combined'] as const, group: 'EvoLM', label: 'Pairs',
    help: 'The preferred answer beats: an older one (temporal); one to a guessed question (inferred); one written without the rubric (conditioned); or any of these.',
  },
  minAge: {
    type: 'integer', default: 20, min: 0, max: 100_000, group: 'Replay buffer', label: 'Minimum age',
    help: 'In steps, counted through both phases.',
  },
  maxAge: {
    type: 'integer', default: 100, min: 0, max: 100_000, group: 'Replay buffer', label: 'Maximum age',
    help: 'In steps.',
  },
  bufferSize: {
    type: 'integer', default: 2048, min: 1, max: 100_000, group: 'Replay buffer', label: 'Size',
    help: 'Answers kept, first in, first out.',
  },
} satisfies Schema;

export const EVOLM: MethodDescription = {
  title: 'EvoLM',
  summary: 'One model is policy and writer in turn. It uses no label: a newer answer is taken to be better.',
  source: 'arXiv 2605.03871',
  phases: () => ['policy', 'writer'],
  weights: ({ twoModels }) => (twoModels ? 'twins' : 'shared'),
  settings: EVOLM_SETTINGS,
  charts: [
    {
      title: 'Was the preferred answer really better?',
      help: 'Over the round’s training pairs. The labels check the assumption, and never reach training.',
      lines: {
        preferredWasBetter: 'Better by the labels (ties half)',
        identicalPairs: 'The same answer twice',
        margin: 'The rubric’s margin',
        validFormat: 'Valid format',
      },
    },
  ],
  departures: [
    'The shared weights are the policy’s small network. It scores a criterion by the typical answers that meet and fail it; each role also has a few weights of its own, where the paper’s roles differ only by prompt.',
    'The policy chooses among finished answers. With a rubric in view it answers greedily, and a guessed question is the most similar other prompt in the batch.',
    'The writer picks eight criteria from a library.',
    'The judge’s degree for a criterion is 1 when its rule is met, and up to ½ for a near miss; a language model gives its probability. The score is computed here, and divided by the sum of the weights.',
    'A rubric that you give is pinned in every rubric, scaled so that its weights sum to 1 in size, as much as the writer’s. The format reward looks at the writer’s criteria alone.',
    'Phases of 30 steps on 32 prompts, against 50 on 64. Both roles learn at 0.005, against 1e-6; KL weights are 0.01 and 0.1, against 0.001; rubrics are sampled at temperature 1, against 0.6.',
    'Groups with no spread give no gradient, but are not replaced by new prompts. There is one judge.',
    ...ADDITIONS,
    WITH_LANGUAGE_MODEL,
  ],
};
