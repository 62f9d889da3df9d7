import type { NumberSetting, Schema, Setting, SettingValue, SettingValues, ValuesOf } from '../core/settings';
import { HELD_OUT_CHECKS, kindSetting, POLICIES, PROPOSERS, VERIFIERS, WRITERS } from './kinds.meta';
import { ALLOW_WEAK_JUDGE } from './llm/judge-test/result.meta';

type Defaults = NonNullable<Setting['under']>;

/** A language model writes a few hundred tokens in the time that the compact models take a whole run. */
export const underLanguage = (value: SettingValue, key = 'policy'): Defaults => [{ key, value: 'llm', default: value }];

/** Recorded verdicts are of the data's own criteria and answers, and of nothing else. */
export const underRecorded = (value: SettingValue): Defaults => [
  { key: 'verifier', value: 'recorded', default: value },
];

/** Where data comes with verdicts, they are the verifier unless the person chooses another. */
export const settingsForData = (recorded = false): SettingValues => (recorded ? { verifier: 'recorded' } : {});

// prettier-ignore
export const CRITERIA_SHARE: NumberSetting = {
  type: 'number', default: 0.333, min: 0, max: 1, group: 'Rubric', label: 'Share of the criteria',
  help: 'How much of each prompt’s rubric is used: the nearest number of criteria, and one at least.',
};

const group = 'Language policy';
const forPolicy = { group, only: { policy: 'llm' } };
const forAdapters = { group, only: { policy: 'llm', writer: 'llm' }, structural: true };

// prettier-ignore
const LANGUAGE_SETTINGS = {
  answerTokens: {
    type: 'integer', default: 48, min: 1, max: 4096, ...forPolicy, label: 'Maximum answer length',
    help: 'In tokens. An answer that reaches it is cut off there, counted, and graded as it stands.',
  },
  promptTokens: {
    type: 'integer', default: 256, min: 8, max: 8192, ...forPolicy, label: 'Maximum prompt length',
    help: 'In tokens. A longer prompt loses its beginning, and is counted.',
  },
  temperature: {
    type: 'number', default: 0.8, min: 0.05, max: 2, ...forPolicy, label: 'Temperature',
    help: 'For answers. The loss uses the same distribution.',
  },
  testPrompts: {
    type: 'integer', default: 8, min: 1, max: 10_000, ...forPolicy, label: 'Test prompts', structural: true,
    help: 'Held-out prompts that are answered after each round.',
  },
  heldOut: {
    ...kindSetting(HELD_OUT_CHECKS, 'What measures quality, unseen by the reward. Only the starter set has key points.'),
    ...forPolicy, label: 'Held-out check',
  },
  trainedBlocks: {
    type: 'integer', default: 6, min: 1, max: 1000, ...forAdapters, label: 'Trained blocks',
    help: 'LoRA goes on every linear layer of this many top blocks, or of all if there are fewer.',
  },
  loraRank: {
    type: 'integer', default: 8, min: 1, max: 64, ...forAdapters, label: 'LoRA rank',
    help: 'The width of each layer’s update.',
  },
  loraAlpha: {
    type: 'number', default: 16, min: 0.1, max: 512, ...forAdapters, label: 'LoRA alpha',
    help: 'The update is scaled by alpha / rank.',
  },
  lengthNorm: {
    type: 'choice', default: 'batch', choices: ['batch', 'answer', 'constant'] as const, group: 'GRPO', only: forAdapters.only, label: 'Length normalisation',
    help: 'A text’s summed loss is divided by the batch’s mean length (DAPO), its own length (the first GRPO), or the longest allowed (Dr. GRPO).',
  },
} satisfies Schema;

/** Those of the policy and the verifier. */
// prettier-ignore
export const MODEL_SETTINGS = {
  policy: {
    ...kindSetting(POLICIES), group: 'Policy', label: 'Kind', structural: true,
  },
  policyHidden: {
    type: 'integer', default: 16, min: 0, max: 256, group: 'Policy', label: 'Hidden units', only: { policy: 'pool' }, structural: true,
    help: '0 makes the policy linear.',
  },
  policyFeatures: {
    type: 'choice', default: 'rich', choices: ['rich', 'basic'] as const, group: 'Policy', label: 'Features', only: { policy: 'pool' }, structural: true,
    help: 'Rich: every measure of the text. Basic: seven measures of length, layout and overlap.',
  },
  signals: {
    type: 'switch', default: true, group: 'Policy', label: 'Sees the signals', only: { policy: 'pool' }, structural: true, under: [...underRecorded(false), ...underLanguage(false)],
    help: 'The policy also reads the signals that a writer learns criteria from, such as fluency and specificity.',
  },
  policyRate: {
    type: 'number', default: 0.005, min: 0, max: 1, group: 'Policy', label: 'Learning rate', under: underLanguage(0.003),
    help: 'Adam’s step size.',
  },
  policyKl: {
    type: 'number', default: 0.01, min: 0, max: 10, group: 'Policy', label: 'KL weight',
    help: 'How hard the policy is held to its start.',
  },
  ...LANGUAGE_SETTINGS,
  clip: {
    type: 'number', default: 0.2, min: 0, max: 1, group: 'GRPO', label: 'Clip range',
    help: 'An output stops earning gradient once its probability has moved by this share within a batch.',
  },
  updates: {
    type: 'integer', default: 1, min: 1, max: 16, group: 'GRPO', label: 'Updates per batch',
    help: 'Clipping acts from the second update on a batch.',
  },
  deviationNorm: {
    type: 'switch', default: true, group: 'GRPO', label: 'Standardise advantages',
    help: 'The policy’s advantages are divided by their group’s standard deviation. Off, as in Dr. GRPO, a near tie stays a small signal.',
  },
  verifier: {
    ...kindSetting(VERIFIERS, 'Rules decide whatever the verifier does not.'),
    group: 'Real models', label: 'Verifier',
  },
  judgeEverything: {
    type: 'switch', default: false, group: 'Real models', label: 'Judge ruled criteria too',
    help: 'The language model also decides criteria that have a rule, unless they speak of the other answers.',
  },
  allowWeakJudge: ALLOW_WEAK_JUDGE,
  encoder: {
    type: 'switch', default: false, group: 'Real models', label: 'Sentence encoder', structural: true,
    help: 'Gives the models features from embeddings, merges criteria that mean the same, and maps them. The encoder verifier turns it on.',
  },
  samePoint: {
    type: 'number', default: 0.7, min: 0, max: 1, group: 'Real models', label: 'Cosine similarity threshold',
    help: 'The cosine from which the encoder holds that a sentence makes a point.',
  },
} satisfies Schema;

// prettier-ignore
export const WRITER_SETTINGS = {
  writer: {
    ...kindSetting(WRITERS), group: 'Writer', label: 'Kind', structural: true, under: underRecorded('selector'),
  },
  criteriaShare: { ...CRITERIA_SHARE, group: 'Writer', only: { writer: 'selector' } },
  criteria: {
    type: 'integer', default: 6, min: 1, max: 20, group: 'Writer', label: 'Criteria per rubric', under: underLanguage(4, 'writer'),
    help: 'How many criteria the writer picks.',
  },
  rubrics: {
    type: 'integer', default: 8, min: 2, max: 32, group: 'Writer', label: 'Rubrics per group', under: underLanguage(4, 'writer'),
    help: 'Rubrics sampled for each prompt when the writer trains.',
  },
  writerRate: {
    type: 'number', default: 0.03, min: 0, max: 1, group: 'Writer', label: 'Learning rate', under: underLanguage(0.001, 'writer'),
    help: 'Adam’s step size.',
  },
  writerKl: {
    type: 'number', default: 0.1, min: 0, max: 10, group: 'Writer', label: 'KL weight',
    help: 'How hard the writer is held to its start.',
  },
  writerTemperature: {
    type: 'number', default: 1, min: 0, max: 2, group: 'Writer', label: 'Temperature',
    help: 'For the rubrics that grade the policy. 0 always takes the likeliest criteria.',
  },
  steadyRubrics: {
    type: 'switch', default: true, group: 'Writer', label: 'Steady rubrics', only: { writer: 'compact' },
    help: 'The learning rate falls as the writer trains, and a pick that contradicts an earlier one is dropped.',
  },
  learnedCriteria: {
    type: 'integer', default: 16, min: 0, max: 40, group: 'Writer', label: 'Maximum learned criteria',
    help: 'Rules that the writer fits to tell the adversary’s attacks from real answers. They join its picks. 0 turns this off.',
  },
  newCriteria: {
    type: 'integer', default: 6, min: 1, max: 40, group: 'Writer', label: 'New criteria per round',
    help: 'The most criteria that it learns in one round.',
  },
  flags: {
    type: 'integer', default: 0, min: 0, max: 12, group: 'Writer', label: 'Maximum guard criteria', only: { writer: 'compact' },
    help: 'A hand-written guard joins the rubric for each flagrant fault in the group, up to this many. Guards are not learned.',
  },
  flagWeight: {
    type: 'integer', default: 10, min: 1, max: 20, group: 'Writer', label: 'Guard weight', only: { writer: 'compact' },
    help: 'Learned weights run from 1 to 5.',
  },
  seesGroup: {
    type: 'switch', default: true, group: 'Writer', label: 'Sees the answers',
    help: 'Off, the writer reads only the prompt.',
  },
  groupCriteria: {
    type: 'switch', default: true, group: 'Writer', label: 'Criteria against the group',
    help: 'Such as “Agrees with the other answers”.',
  },
  minedCriteria: {
    type: 'switch', default: true, group: 'Writer', label: 'Mined criteria',
    help: 'Phrases and points taken from the group’s answers.',
  },
  topicCriteria: {
    type: 'switch', default: true, group: 'Writer', label: 'On-topic criteria',
    help: 'Those that compare an answer with the prompt’s words.',
  },
  proposer: {
    ...kindSetting(PROPOSERS, 'A language model proposes criteria from each group, and the trained writer chooses among them too. It needs a language model as verifier.'),
    group: 'Writer', label: 'Prompted writer', only: { writer: 'compact' }, structural: true,
  },
  learnedWeights: {
    type: 'switch', default: true, group: 'Writer', label: 'Learned weights',
    help: 'Off, every criterion weighs the same.',
  },
} satisfies Schema;

// prettier-ignore
export const FAULT_PRIOR: NumberSetting = {
  type: 'number', default: 0, min: 0, max: 10, group: 'Writer', label: 'Prior on fault criteria', only: { writer: 'compact' }, structural: true,
  help: 'How strongly the untrained writer leans to criteria against flagrant faults, and to weighing them heavily. This is hand-written knowledge, and uses no label.',
};

/**
 * What policy and writer share. `separate`: nothing. `twins`: a kind of network and its start.
 * `adapters`: a frozen base. `shared`: the trained weights.
 */
export type WeightLayout = 'separate' | 'twins' | 'adapters' | 'shared';

export type ModelSettings = ValuesOf<typeof MODEL_SETTINGS>;
