import type { Schema, ValuesOf } from '../../core/settings';
import { kindSetting, READERS, RETRIEVERS } from '../../models/kinds.meta';

// prettier-ignore
export const AGENT_SETTINGS = {
  rounds: {
    type: 'integer', default: 8, min: 1, max: 1000, group: 'Run', label: 'Rounds',
    help: 'The agent is measured after each. Round 0 is the agent after its warm-up.',
  },
  steps: {
    type: 'integer', default: 20, min: 1, max: 1000, group: 'Run', label: 'Steps per phase',
    help: 'Each step learns from one batch of episodes.',
  },
  batch: {
    type: 'integer', default: 64, min: 2, max: 512, group: 'Run', label: 'Episodes per step',
    help: 'Episodes in a batch, over all its questions.',
  },
  groupSize: {
    type: 'integer', default: 4, min: 2, max: 32, group: 'Run', label: 'Group size',
    help: 'Episodes on each question, wherever they are compared with each other.',
  },
  hops: {
    type: 'integer', default: 2, min: 2, max: 6, group: 'Run', label: 'Hops', structural: true,
    help: 'The dependent searches that a question needs. The agent may make one more. The starter questions are built to match, and other data stay as they are.',
  },
  evaluateOn: {
    type: 'choice', default: 'test', choices: ['test', 'tuning'] as const, group: 'Run', label: 'Measure on', structural: true,
    help: 'Choose settings on the tuning questions, and report on the test questions. Neither are trained on.',
  },
  policyHidden: {
    type: 'integer', default: 16, min: 0, max: 256, group: 'Agent', label: 'Hidden units', structural: true,
    help: '0 makes the agent linear.',
  },
  warmUpSteps: {
    type: 'integer', default: 80, min: 0, max: 10_000, group: 'Agent', label: 'Warm-up steps', structural: true,
    help: 'Batches in which the agent imitates a scripted teacher’s successful episodes.',
  },
  foresight: {
    type: 'integer', default: 1, min: 1, max: 32, group: 'Agent', label: 'Teacher’s candidate queries', structural: true,
    help: 'The queries that the teacher weighs before each search. At 1 it searches blind.',
  },
  policyRate: {
    type: 'number', default: 0.003, min: 0, max: 1, group: 'Agent', label: 'Learning rate',
    help: 'Adam’s step size, after the warm-up.',
  },
  temperature: {
    type: 'number', default: 0.5, min: 0.05, max: 5, group: 'Agent', label: 'Temperature',
    help: 'For training episodes, and the loss on them. The agent is measured on its likeliest actions.',
  },
  retriever: {
    ...kindSetting(RETRIEVERS, 'A search returns the one best of the question’s paragraphs. On HotpotQA, the encoder takes minutes to read them all the first time.'),
    group: 'Real models', label: 'Retriever', structural: true,
  },
  reader: {
    ...kindSetting(READERS, 'What proposes answers in the paragraphs that the agent has read. The agent learns which to give.'),
    group: 'Real models', label: 'Reader', structural: true,
  },
  encoder: {
    type: 'switch', default: false, group: 'Real models', label: 'Sentence encoder', structural: true,
    help: 'Tells the agent how close in meaning each sentence that it reads is to the question.',
  },
} satisfies Schema;

export type AgentSettings = ValuesOf<typeof AGENT_SETTINGS>;
