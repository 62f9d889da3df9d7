import type { CellKind } from '../../open/kinds';
import type { NoteSpec } from './NoteCell';
import type { PredictionSpec } from './PredictionCell';

export const kinds: [CellKind<NoteSpec>, CellKind<PredictionSpec>] = [
  {
    name: 'note',
    label: 'Note',
    help: 'Write text in Markdown, with maths and with numbers from a run.',
    order: 0,
    initial: () => ({ text: '' }),
    load: () => import('./NoteCell'),
  },
  {
    name: 'prediction',
    label: 'Prediction',
    help: 'Ask a question that the run below will answer.',
    order: 50,
    initial: () => ({
      question: 'Will the first run’s quality rise or fall?',
      figure: '1.quality - 1.quality@0',
      choices: [{ text: 'It will fall', below: 0 }, { text: 'It will rise' }],
    }),
    load: () => import('./PredictionCell'),
  },
];
