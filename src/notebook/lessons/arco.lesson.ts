import { note, type Lesson } from './lesson';

const LIGHT_KL = { policyKl: 0.002 };

export const lesson: Lesson = {
  id: 'arco',
  order: 70,
  shelf: 'The five methods',
  topic: 'ARCO',
  title: 'Which step earned the right answer?',
  lede: 'Each question needs six searches, and each search depends on the last. The first agent is told only whether its answer was right. The second is also given ARCO’s rubric model, which scores each step so that the scores add up to that outcome. Both start untrained, and play as many episodes.',
  cells: [
    {
      kind: 'prediction',
      spec: {
        question: 'How many more of the questions will the agent with the rubric model get right than the first?',
        figure: '2.exactMatch - 1.exactMatch',
        choices: [{ text: 'No more', below: 0.05 }, { text: 'A few more', below: 0.25 }, { text: 'Far more' }],
      },
    },
    {
      kind: 'run',
      spec: {
        seed: 0,
        shared: { hops: 6, steps: 10, warmUpSteps: 0, policyHidden: 0, policyRate: 0.15 },
        variants: [
          { method: 'outcome-only', settings: LIGHT_KL },
          { method: 'arco', settings: { ...LIGHT_KL, sparseRounds: 0, outcomeWeight: 1, denseRate: 0.15 } },
        ],
      },
    },
    note(
      '## One number for the episode, or one for each step',
      'An untrained agent almost never follows a whole chain by luck, so the outcome alone has little to reward. That agent ended at {{1.exactMatch%}} right, having found {{1.supportRecall%}} of the evidence. A step reward pays for each link on the way. ARCO’s agent ended at {{2.exactMatch%}} right, having found {{2.supportRecall%}}.',
      'The rubric model first copies a scripted teacher, who knows the training questions’ evidence. It then ranked a search that found evidence above one that did not {{2.supportAuc@0%}} of the time. After that, its only lesson is that an episode’s step rewards $s_t$ should add up to the outcome $R$:',
      '$$\nL = \\Big(\\sum_t s_t - R\\Big)^2\n$$',
      'A step is credited with the rewards from it onwards, less what steps in the same position usually get.',
      '## Where it does not help',
      'This is one seed, and a good one. In ten seeds measured for the docs, ARCO’s agent ended at 59% on average and learned nothing in three. The outcome alone, at its best settings, ended at 8%. ARCO has no clear lead in these cases, each of which you can set above:',
      [
        '- **A short chain.** With 2 hops the outcome is signal enough, and even a perfect step reward adds little. The same holds on HotpotQA.',
        '- **An agent that already searches.** After 80 warm-up steps at 4 hops, the outcome alone does as well.',
        '- **A teacher who does not know the evidence,** as in the paper. At 4 hops the lead is gone, so it came from what the teacher knew.',
        '- **An outcome’s weight of 0,** as in the paper. At 4 hops the agent then finds most of the evidence, but answers worse than on the outcome alone.',
      ].join('\n'),
      '**Try to fool it.** In the evidence, choose ARCO and “Play it yourself”. Repeat a search, or give a wrong number from the right paragraph. For real questions, choose HotpotQA below and restore the default settings.',
    ),
    { kind: 'data', spec: { name: 'starter-questions' } },
  ],
};
