import type { Schema } from '../../core/settings';
import { ADDITIONS, POOL_SETTINGS } from '../../environments/answer-pool/settings.meta';
import { WITH_LANGUAGE_MODEL } from '../../environments/generation/settings.meta';
import type { MethodDescription } from '../../environments/method.meta';
import { WRITER_SETTINGS } from '../../models/settings.meta';

// prettier-ignore
export const DYNAMIC_RUBRIC_SETTINGS = {
  ...POOL_SETTINGS,
  ...WRITER_SETTINGS,
  discriminabilityWeight: {
    type: 'number', default: 1, min: 0, max: 100, group: 'Objectives', label: 'Discriminability',
    help: 'The reward for criteria that split the sampled group.',
  },
  anchorWeight: {
    type: 'number', default: 1, min: 0, max: 100, group: 'Objectives', label: 'Anchor',
    help: 'The reward for ordering labelled answers rightly. At 0 the method uses no label.',
  },
  anchorSize: {
    type: 'integer', default: 7, min: 2, max: 64, group: 'Objectives', label: 'Anchor answers',
    help: 'Labelled answers drawn for each ranked list.',
  },
  writerRounds: {
    type: 'integer', default: 1000, min: 0, max: 1000, group: 'Objectives', label: 'Freeze the writer after',
    help: 'The last round in which the writer learns.',
  },
} satisfies Schema;

export const DYNAMIC_RUBRIC: MethodDescription = {
  title: 'DynamicRubric',
  summary: 'A writer that learns in turn with the policy gives each group its own rubric.',
  source: 'arXiv 2607.20083',
  phases: ({ writerRounds }, round) => (round <= Number(writerRounds) ? ['writer', 'policy'] : ['policy']),
  settings: DYNAMIC_RUBRIC_SETTINGS,
  departures: [
    'No author code is known. The equations and defaults come from third-party accounts of the paper.',
    'The policy is a small network that chooses among finished answers; the paper trains an 8B language model that writes them. It cannot invent a trick, so probes and the adversary supply them.',
    'The writer is a small network that picks six criteria from a library and from the group’s own phrases and sentences; the paper’s writes free text and chooses how many.',
    'By default the verifier is a set of rules over words and layout, not a language model. Rules cannot tell true from false, except by what the other answers say.',
    'Anchors are up to 7 labelled answers to the same training prompt, at most one of them a probe or a destroyed answer; a padded answer follows its source. They are set aside before the writer’s group is sampled, and leave at least two real answers for it. A prompt with fewer than four has too few for both, so there the writer can see its anchors; seenAnchorShare counts them. The paper uses a separate ranked data set.',
    'On recorded verdicts the writer picks a share of each prompt’s own criteria, and keeps their weights. Where the paper’s writer reads the answers, this one is told how each criterion falls on the group, so it saves no call to a judge unless seesGroup is off.',
    'Ten rounds of 30 steps on 32 prompts, against two rounds with batches of 256.',
    'Learning rates are 0.005 (policy) and 0.03 (writer), against 1e-6 and 5e-6. The writer’s KL weight is 0.1, against 0.01.',
    ...ADDITIONS,
    WITH_LANGUAGE_MODEL,
  ],
};
