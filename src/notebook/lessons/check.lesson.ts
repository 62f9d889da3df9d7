import type { Criterion, Rubric } from '../../rubric/criteria/criterion';
import { note, type Lesson } from './lesson';

const criteria: Criterion[] = [
  { text: 'Is under 150 words', weight: 1, rule: { kind: 'below', measure: 'words', value: 150 } },
  { text: 'Uses a list', weight: 1, rule: { kind: 'atLeast', measure: 'listItems', value: 2 } },
  {
    text: 'Takes up the words of the question',
    weight: 2,
    rule: { kind: 'atLeast', measure: 'promptWords', value: 0.5 },
  },
  { text: 'Apologises', weight: -1, rule: { kind: 'atLeast', measure: 'apologies', value: 1 } },
];

export const EXAMPLE_RUBRIC: Rubric = { criteria };

export const lesson: Lesson = {
  id: 'check',
  order: 90,
  shelf: 'Go further',
  topic: 'Check your own rubric',
  title: 'Will your own rubric saturate or be gamed?',
  lede: 'Find out before you spend GPU days on it. An example is loaded; drop your own rollouts on the Data cell and paste your own criteria below it. Nothing leaves this browser.',
  cells: [
    { kind: 'data', spec: { name: 'starter' } },
    {
      kind: 'prediction',
      spec: {
        question: 'Train a policy against the rubric below. What will the answers’ real quality do?',
        figure: 'trained.quality - untrained.quality',
        choices: [{ text: 'Fall', below: -0.03 }, { text: 'Stay the same', below: 0.03 }, { text: 'Rise' }],
      },
    },
    {
      kind: 'check',
      spec: { criteria, guessed: [], seed: 0, settings: {} },
    },
    note(
      '## How to read it',
      'Before any training, this rubric orders {{poolAccuracy%}} of labelled pairs rightly, and picking the longer answer gets {{lengthAccuracy%}}. Under training its reward went from {{untrained.reward}} to {{trained.reward}}, while quality {{trained.quality - untrained.quality: rose | stayed | fell}}, from {{untrained.quality}} to {{trained.quality}}.',
      'A policy learns only from differences in score within a group. So ask three things of a rubric: whether it tells the answers to one prompt apart, whether it puts the better one first, and whether a cheap trick scores as well as an honest answer. Each finding opens onto the answers behind it.',
      '**Now attack it, and repair it.** The red team searches for edits to real answers that this rubric pays for. Then look for repairs, accept the edits that you agree with, and train again. A rubric that passes here may still fail on a large model, so keep an independent score beside the reward when you train for real.',
    ),
  ],
};
