import { note, type Lesson } from './lesson';

export const lesson: Lesson = {
  id: 'adarubric',
  order: 80,
  shelf: 'The five methods',
  topic: 'AdaRubric',
  title: 'What can a good average hide?',
  lede: 'AdaRubric picks dimensions that suit the task, and scores every step on each. Episodes that pass a filter are paired, and the agent learns to prefer the better of each pair. It starts untrained, and is never told whether an answer was right. The first run filters on each dimension, and the second on their average.',
  cells: [
    {
      kind: 'prediction',
      spec: {
        question:
          'Take a try that succeeded and one that failed. Without being told which is which, how often will the rubric score the success higher?',
        figure: '1.outcomeAuc@0',
        choices: [
          { text: 'About half the time', below: 0.6 },
          { text: 'More often than not', below: 0.95 },
          { text: 'Always' },
        ],
      },
    },
    {
      kind: 'run',
      spec: {
        seed: 0,
        shared: { rounds: 4, steps: 6, warmUpSteps: 0, policyRate: 0.01 },
        variants: [
          { method: 'adarubric', name: 'Filter on each', settings: {} },
          { method: 'adarubric', name: 'Filter on average', settings: { filter: 'absolute' } },
        ],
      },
    },
    note(
      '## An average forgives, and a threshold on each dimension does not',
      'The rubric put a success above a failure {{1.outcomeAuc@0%}} of the time. The first filter asks every dimension to reach 2.5, and the second asks only for a score of 3. In the evidence, the shaded corner holds the difference: tries whose good steps make up for a real fault, such as an answer of the wrong kind. Choose one to see its steps.',
      [
        '| Filter | Passed | Right before | Right after |',
        '| --- | --- | --- | --- |',
        '| On each dimension | {{1.passShare%}} | {{1.exactMatch@0%}} | {{1.exactMatch%}} |',
        '| On the average | {{2.passShare%}} | {{2.exactMatch@0%}} | {{2.exactMatch%}} |',
      ].join('\n'),
      'Strictness has a price. Only survivors are paired, so a stricter filter leaves fewer pairs, and never shows the agent its worst habits.',
      '**Score a real agent.** Choose τ-bench below, or a file of your own agent’s chats with tool calls. Those tries are only scored, under the first filter, and no agent is trained. The cell then reports how well the scores predict success, beside a rule that simply prefers the shorter try.',
    ),
    { kind: 'data', spec: { name: 'starter-questions' } },
  ],
};
