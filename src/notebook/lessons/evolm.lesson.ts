import { note, type Lesson } from './lesson';

export const lesson: Lesson = {
  id: 'evolm',
  order: 60,
  shelf: 'The five methods',
  topic: 'EvoLM',
  title: 'Is a newer answer a better one?',
  lede: 'EvoLM uses no labels. Its writer learns rubrics that prefer the policy’s latest answers to its older ones, on the assumption that training made them better. Here labels, which training never sees, check that assumption.',
  cells: [
    {
      kind: 'prediction',
      spec: {
        question: 'In the last round, how often will the newer answer really be the better one?',
        figure: '1.preferredWasBetter',
        choices: [
          { text: 'Less than half the time', below: 0.4 },
          { text: 'About half the time', below: 0.65 },
          { text: 'Most of the time' },
        ],
      },
    },
    {
      kind: 'run',
      spec: {
        seed: 0,
        shared: { rounds: 6 },
        entries: [
          { method: 'evolm', settings: {} },
          { method: 'fixed', settings: {} },
        ],
      },
    },
    note(
      '## The signal lasts as long as the progress does',
      'In round 1 the preferred answer was really better in {{1.preferredWasBetter@1%}} of pairs, with ties counted as half. In the last round it was {{1.preferredWasBetter%}}, and {{1.identicalPairs%}} of the pairs were the same answer twice. Once a policy stops changing, “newer” says nothing.',
      'EvoLM’s quality went from {{1.quality@0}} to {{1.quality}}, and the fixed rubric’s to {{2.quality}}. Nothing in the method says which way is up: it amplifies whatever its first rubrics favour. Here the untrained writer leans against flagrant faults.',
      '**Take that lean away.** Under “Settings for EvoLM”, set “Eye for faults” and “Faults flagged” to 0, and play it again.',
    ),
    { kind: 'data', spec: { name: 'starter' } },
  ],
};
