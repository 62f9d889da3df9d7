import type { Schema } from '../../core/settings';
import { POOL_SETTINGS, WRITER_SETTINGS, type MethodDescription } from '../description';

// prettier-ignore
export const DYNAMIC_RUBRIC_SETTINGS = {
  ...POOL_SETTINGS,
  ...WRITER_SETTINGS,
  discriminabilityWeight: {
    type: 'number', default: 1, min: 0, max: 100, group: 'Objectives', label: 'Discriminability',
    help: 'The reward for criteria that split the sampled group.',
  },
  anchorWeight: {
    type: 'number', default: 3, min: 0, max: 100, group: 'Objectives', label: 'Anchor',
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
  summary: 'A writer reads each group of answers and writes a rubric for it. Writer and policy learn in turn.',
  source: 'arXiv 2607.20083',
  phases: ['writer', 'policy'],
  settings: DYNAMIC_RUBRIC_SETTINGS,
  departures: [],
};
