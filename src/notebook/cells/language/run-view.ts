import { lazy } from 'react';
import { describeHeldOut } from '../../../environments/generation/settings.meta';
import { generates } from '../../../models/kinds.meta';
import { view as pool } from '../pool/run-view';
import type { RunView } from '../run/view';
import { diagnose } from './diagnosis';

/** What any run that trains the pretrained model has. */
export const TRAINING = { pictured: false, Live: lazy(() => import('./LiveDrafts')) };

export const view: RunView = {
  ...pool,
  ...TRAINING,
  fits: ({ settings }) => generates(settings, 'policy'),
  rank: 2,
  title: 'A language model learns from its rubric',
  charts: [
    { ...pool.charts[0], help: ({ settings }) => describeHeldOut(settings) },
    pool.charts[1],
    pool.charts[2],
    {
      title: 'Repeated 4-gram rate',
      help: 'Do answers repeat themselves?',
      span: [0, 0.4],
      lines: { repetition: 'Repetition' },
    },
  ],
  more: { keyPoints: 'Key points made', cutOffShare: 'Answers cut off', ...pool.more },
  diagnose,
  stages: pool.stages.with(0, { ...pool.stages[0], does: 'writes a group of answers' }),
  Evidence: lazy(() => import('./VariantAnswers')),
};
