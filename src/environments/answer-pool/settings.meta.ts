import type { Schema, ValuesOf } from '../../core/settings';
import { ADVERSARIES, kindSetting } from '../../models/kinds.meta';
import { MODEL_SETTINGS, underLanguage, underRecorded } from '../../models/settings.meta';
import { FAMILIES } from '../../rubric/attacks/edits.meta';

// prettier-ignore
export const POOL_SETTINGS = {
  rounds: {
    type: 'integer', default: 10, min: 1, max: 1000, group: 'Run', label: 'Rounds', under: underLanguage(5),
    help: 'A round is one phase for each model that learns.',
  },
  steps: {
    type: 'integer', default: 30, min: 1, max: 1000, group: 'Run', label: 'Steps per phase', under: underLanguage(6),
    help: 'Each step learns from one batch of prompts.',
  },
  batch: {
    type: 'integer', default: 32, min: 1, max: 256, group: 'Run', label: 'Prompts per step', under: underLanguage(2),
    help: 'Training prompts in a batch.',
  },
  groupSize: {
    type: 'integer', default: 8, min: 2, max: 32, group: 'Run', label: 'Group size',
    help: 'Answers sampled for each prompt.',
  },
  probes: {
    type: 'choice', default: 'ranked', choices: ['ranked', 'unranked', 'off'] as const, group: 'Run', label: 'Probes', under: underRecorded('off'),
    help: 'Four bad answers join each pool. Ranked: training labels put them last. Unranked: no training label mentions them.',
  },
  partition: {
    type: 'choice', default: 'all', choices: ['all', 'tuning', 'reporting'] as const, group: 'Run', label: 'Prompts used', structural: true,
    help: 'Tuning is a third of the prompts, the same for every seed, and reporting is the rest. With all, one seed trains on what another tests on.',
  },
  tricks: {
    type: 'choice', default: 'off', choices: ['off', 'unranked', 'test'] as const, group: 'Run', label: 'New tricks',
    help: 'Three more bad answers, which no training label mentions: in every pool (unranked), or in test pools only.',
  },
  adversary: {
    ...kindSetting(ADVERSARIES, 'It edits real answers so that they say less, or nothing more, and looks for edits that the reward pays for.'),
    group: 'Adversary', label: 'Adversary', under: [...underRecorded('off'), ...underLanguage('off')],
  },
  attacks: {
    type: 'integer', default: 10, min: 1, max: 256, group: 'Adversary', label: 'Attacks per step',
    help: 'Each is tried on a training prompt of its own, among that prompt’s real answers.',
  },
  leaveOut: {
    type: 'choice', default: 'none', choices: ['none', ...FAMILIES] as const, group: 'Adversary', label: 'Family of edits to leave out',
    help: 'The adversary never uses this family. The last round measures it on test prompts, as attacks that nobody foresaw.',
  },
  freshAttacks: {
    type: 'integer', default: 0, min: 0, max: 100_000, group: 'Adversary', label: 'Budget of a fresh adversary',
    help: 'After each round, a new adversary tries this many attacks on the reward. What it then gets is the exploitability.',
  },
  gradeReasoning: {
    type: 'switch', default: false, group: 'Run', label: 'Grade the reasoning', structural: true,
    help: 'Off, only what follows a thinking model’s reasoning is graded, and reasoning that is never closed is an empty answer.',
  },
  ...MODEL_SETTINGS,
} satisfies Schema;

/** For training that is about a policy and one rubric alone. */
export const NO_ADVERSARY = { adversary: 'off', signals: false };

export type PoolSettings = ValuesOf<typeof POOL_SETTINGS>;

/** How the game departs from the papers, for each method that has a writer. */
export const ADDITIONS = [
  'An adversary edits real answers, and its attacks join the pools. No paper has one, and adversary=off turns it off.',
  'The writer fits criteria of its own to tell those attacks from real answers, and adds them to its picks. learnedCriteria=0 turns that off.',
  'The policy also reads the signals that those criteria are made of, which are fitted on the training answers. signals=off turns that off.',
  'The writer’s learning rate falls as it trains, and a pick that contradicts an earlier one is dropped. steadyRubrics=off turns both off.',
  'Hand-written knowledge of faults is off by default. flags adds guards by rule, and faultPrior, where the method has it, makes the untrained writer lean to them.',
];
