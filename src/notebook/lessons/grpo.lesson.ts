import { note, type Lesson } from './lesson';

export const lesson: Lesson = {
  id: 'grpo',
  order: 20,
  shelf: 'Start here',
  topic: 'One GRPO update',
  title: 'How does a reward become a gradient?',
  lede: 'GRPO samples a group of answers to one prompt, scores them, and moves the policy towards those that beat the group’s mean. Take a single update, and check its arithmetic.',
  cells: [
    {
      kind: 'prediction',
      spec: {
        question: 'A group’s advantages always average to zero. So what happens to the better answers?',
        figure: 'above - above@0',
        choices: [
          { text: 'They get less likely', below: -0.001 },
          { text: 'Nothing, on balance', below: 0.001 },
          { text: 'They get likelier' },
        ],
      },
    },
    { kind: 'update', spec: { seed: 0, settings: {} } },
    note(
      '## A mean of zero is not nothing',
      'Each answer’s reward $r_i$ becomes an advantage, and the policy $\\pi$ climbs the advantage-weighted log-probability of the $G$ answers:',
      '$$\nA_i = \\frac{r_i - \\operatorname{mean}(r)}{\\operatorname{sd}(r) + \\varepsilon}\n$$',
      '$$\n\\nabla J = \\frac{1}{G} \\sum_{i=1}^{G} A_i \\, \\nabla \\log \\pi(\\text{answer}_i)\n$$',
      'In the first update the rewards had a mean of {{mean}} and a spread of {{spread}}, and the advantages averaged {{advantage}}. But each advantage multiplies a different gradient, so they do not cancel. The answers above the mean went from {{above@0%}} of the policy to {{above%}}, and those below it from {{below@0%}} to {{below%}}.',
      'A single answer can move against its advantage: one set of weights scores them all, so an answer rises or falls with those that look like it. The full loss also clips large moves and adds a KL term, and neither acts on a first update.',
      '**Keep pressing “Take another update”.** As the policy settles, its answers grow alike, the spread reaches 0, and every advantage with it. Watch which answers it settles on.',
    ),
    { kind: 'data', spec: { name: 'starter' } },
  ],
};
