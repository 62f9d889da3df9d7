import type { Workload } from '../../core/backends';
import {
  resolveSettings,
  type NumberSetting,
  type Schema,
  type SettingValues,
  type ValuesOf,
} from '../../core/settings';

export const ARMS = ['static', 'dynamic'] as const;
export type Arm = (typeof ARMS)[number];

export const CANDIDATES = ['Gold', 'Truncated', 'Reordered'] as const;

export const CRITERIA = [
  { name: 'Coverage', text: 'Uses the words of the prompt' },
  { name: 'Length', text: 'Is long enough' },
  { name: 'Variety', text: 'Does not repeat words' },
  { name: 'Structure', text: 'Has a full stop, colon, line break or dash' },
] as const;

export const TIE_RULES = {
  goldFirst: { label: 'Ties go to gold', help: 'The published rule: gold is listed first, and the first leader wins.' },
  shared: { label: 'Ties are shared', help: 'Each of k tied leaders gets 1/k. Used everywhere else in the lab.' },
  strict: { label: 'Gold must win alone', help: 'A tie counts as a miss.' },
} as const;
export type TieRule = keyof typeof TIE_RULES;
export const TIE_RULE_NAMES = Object.keys(TIE_RULES) as TieRule[];

/** Quoted from the source, never computed: its accuracies under `goldFirst`. */
export const PUBLISHED = { source: 'github.com/daiwk/auto-research', seed: 42, static: 0.8389, dynamic: 0.8778 };

export const DEPARTURES = [
  'This is the auto-research project’s miniature of DynamicRubric, not the paper’s method: the rubric has four fixed criteria and only their weights move.',
  'The policy is a linear scorer over hashed words. It ranks three given candidates and writes nothing.',
  'Every candidate’s score is summed in the same order, so equal vectors tie exactly. In the source’s code, rounding can break those ties, and its accuracy then depends on the machine.',
];

function anchorWeight(criterion: number, value: number): NumberSetting {
  const { name, text } = CRITERIA[criterion];
  const help = `The fixed weight of “${text}”. The four are scaled to sum to 1.`;
  return { type: 'number', default: value, min: 0, max: 1, group: 'Anchor rubric', label: name, help };
}

// prettier-ignore
export const ALPACA_SETTINGS = {
  wordPairs: {
    type: 'switch', default: false, group: 'Repairs', label: 'See word order',
    help: 'Adds neighbouring word pairs to the features, so that the reordered answer stops tying with gold.',
  },
  matchedArms: {
    type: 'switch', default: false, group: 'Repairs', label: 'Match the variants',
    help: 'Gives the static variant the dynamic variant’s hard negatives, step floor and order of examples, so that only the rubric differs.',
  },
  trainExamples: {
    type: 'integer', default: 720, min: 1, max: 20_000, group: 'Examples', label: 'Training examples',
    help: 'Rows drawn for training.',
  },
  testExamples: {
    type: 'integer', default: 180, min: 1, max: 5000, group: 'Examples', label: 'Test examples',
    help: 'Rows held out for every reported figure.',
  },
  slots: {
    type: 'integer', default: 192, min: 2, max: 2048, group: 'Examples', label: 'Feature slots',
    help: 'Words are hashed into this many slots. Word pairs get as many again.',
  },
  truncation: {
    type: 'integer', default: 4, min: 1, max: 100, group: 'Examples', label: 'Truncation',
    help: 'The truncated candidate keeps the first 1/n of the words.',
  },
  fullLength: {
    type: 'integer', default: 24, min: 1, max: 1000, group: 'Examples', label: 'Full length',
    help: 'The number of words that earns all of the length criterion.',
  },
  anchorCoverage: anchorWeight(0, 0.2),
  anchorLength: anchorWeight(1, 0.35),
  anchorVariety: anchorWeight(2, 0.2),
  anchorStructure: anchorWeight(3, 0.25),
  rounds: {
    type: 'integer', default: 80, min: 1, max: 1000, group: 'Training', label: 'Rounds',
    help: 'Rounds in a run.',
  },
  steps: {
    type: 'integer', default: 20, min: 1, max: 200, group: 'Training', label: 'Steps per round',
    help: 'Each step learns from one training example.',
  },
  initialSpread: {
    type: 'number', default: 0.02, min: 0, max: 1, group: 'Training', label: 'Initial weight scale',
    help: 'The standard deviation of the starting weights.',
  },
  logitLimit: {
    type: 'number', default: 30, min: 1, max: 60, group: 'Training', label: 'Logit limit',
    help: 'The logistic function’s argument is clamped to plus or minus this.',
  },
  policyRate: {
    type: 'number', default: 0.08, min: 0, max: 10, group: 'Updates', label: 'Policy learning rate',
    help: 'The policy’s learning rate.',
  },
  staticFloor: {
    type: 'number', default: 0.1, min: 0, max: 1, group: 'Updates', label: 'Static step floor',
    help: 'The static variant’s policy learns as if the gap in rubric score were at least this. It is unused when the variants are matched.',
  },
  dynamicFloor: {
    type: 'number', default: 0.05, min: 0, max: 1, group: 'Updates', label: 'Dynamic step floor',
    help: 'The dynamic variant’s policy learns as if the gap in rubric score were at least this.',
  },
  writerRate: {
    type: 'number', default: 0.04, min: 0, max: 10, group: 'Updates', label: 'Writer learning rate',
    help: 'The rubric writer’s learning rate.',
  },
  anchorPull: {
    type: 'number', default: 0.1, min: 0, max: 10, group: 'Updates', label: 'Anchor regularisation',
    help: 'How strongly the writer is pulled back towards the anchor weights.',
  },
} satisfies Schema;

export type AlpacaSettings = ValuesOf<typeof ALPACA_SETTINGS>;

/** Whether figures under these settings can stand beside the published ones. */
export function isPublishedSetup(settings: SettingValues): boolean {
  return Object.entries(resolveSettings(ALPACA_SETTINGS)).every(([key, value]) => settings[key] === value);
}

/** Alpaca's seeds train side by side, each a long chain of tiny steps, so only many of them fill a GPU. */
export const MANY_SEEDS = 64;
export const sweepWorkload = (seeds: number[]): Workload => (seeds.length >= MANY_SEEDS ? 'manySeeds' : 'fewSeeds');
