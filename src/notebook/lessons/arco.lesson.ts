import { note, type Lesson } from './lesson';

export const lesson: Lesson = {
  id: 'arco',
  order: 70,
  shelf: 'The five methods',
  topic: 'ARCO',
  title: 'Which step earned the right answer?',
  lede: 'An agent searches up to three times, and then answers. All that it is told is whether it was right. ARCO trains a rubric model beside it, which scores each step so that the scores add up to that outcome. Here both agents start untrained.',
  cells: [
    {
      kind: 'prediction',
      spec: {
        question:
          'Take one search that found evidence and one that did not. The rubric model is not shown the answer key when it scores. How often will it still score the useful one higher after training?',
        figure: '2.supportAuc',
        choices: [
          { text: 'About half the time', below: 0.65 },
          { text: 'Three times in four', below: 0.85 },
          { text: 'Nearly always' },
        ],
      },
    },
    {
      kind: 'run',
      spec: {
        seed: 0,
        shared: { rounds: 6, steps: 6, warmUpSteps: 0, policyRate: 0.02 },
        variants: [
          { method: 'outcome-only', settings: {} },
          { method: 'arco', settings: { sparseRounds: 1, denseRate: 0.01 } },
        ],
      },
    },
    note(
      '## One number for the episode, or one for each step',
      'Credited with the outcome alone, the first agent went from {{1.exactMatch@0%}} right to {{1.exactMatch%}}. The second had the outcome for one round, and after that only the rubric model’s step rewards. It ended at {{2.exactMatch%}}.',
      'The rubric model ranked a search that found evidence above one that did not {{2.supportAuc@0%}} of the time after copying a scripted teacher who knew the training questions’ evidence, and {{2.supportAuc%}} of the time at the end. In between, its only lesson was that an episode’s step rewards $s_t$ should add up to the outcome $R$:',
      '$$\nL = \\Big(\\sum_t s_t - R\\Big)^2\n$$',
      'A step is then credited with the rewards from it onwards, less what steps in the same position usually get. That is only as good as the rubric model: where it misjudges an answer, the agent learns the mistake.',
      '**Try to fool it.** In the evidence, choose ARCO and “Play it yourself”. Repeat a search, or give a wrong year from the right paragraph. For real questions, choose HotpotQA below and restore the default settings.',
    ),
    { kind: 'data', spec: { name: 'starter-questions' } },
  ],
};
