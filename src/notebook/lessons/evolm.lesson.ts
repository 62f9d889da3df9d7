import { note, PACED, SHORT_RUBRIC, type Lesson } from './lesson';

export const lesson: Lesson = {
  id: 'evolm',
  order: 60,
  shelf: 'The five methods',
  topic: 'EvoLM',
  title: 'Is a newer answer a better one?',
  lede: 'EvoLM uses no labels. Its writer learns rubrics that prefer the policy’s latest answers to its older ones, on the assumption that training made them better. The second run also learns criteria from the adversary’s attacks, which needs no labels either.',
  cells: [
    {
      kind: 'prediction',
      spec: {
        question: 'At the end of the first run, how often will the newer answer be better?',
        figure: '1.preferredWasBetter',
        choices: [{ text: 'Less than half', below: 0.4 }, { text: 'About half', below: 0.65 }, { text: 'Mostly' }],
      },
    },
    {
      kind: 'run',
      spec: {
        seed: 0,
        shared: PACED,
        variants: [
          { method: 'evolm', settings: { criteria: SHORT_RUBRIC.criteria, learnedCriteria: 0 } },
          { method: 'evolm', name: 'Learns criteria', settings: SHORT_RUBRIC },
        ],
      },
    },
    note(
      '## Newer is better only while training helps',
      'Quality labels, which training never sees, can check the assumption. In round 1 of the first run, the preferred answer was really better in {{1.preferredWasBetter@1%}} of pairs, with ties counted as half. In the last round it was {{1.preferredWasBetter%}}, and {{1.identicalPairs%}} of the pairs were the same answer twice.',
      'Nothing in the method says which way is up. Whatever the policy drifts towards is newer, so the writer learns to reward it, even if it is a probe. Quality {{1.quality - 1.quality@0: rose | stayed | fell}}, from {{1.quality@0}} to {{1.quality}}, and the policy now picks a probe {{1.probeShare%}} of the time.',
      '## Attacks give it a direction',
      'An attack is known to be no better than the answer that it was made from, without any label. The second run differs only in learning criteria from that contrast. It ended at a quality of {{2.quality}}, and picks a probe {{2.probeShare%}} of the time.',
      'Those criteria tell damaged answers from real ones. They are not fitted to rank real answers, and the rubric orders {{2.poolAccuracy%}} of those pairs correctly, where a coin gets 50%.',
      '**Is it the probes?** Under **Settings for all runs**, switch them off and play it again. This is one seed, so try **5 seeds** too.',
    ),
    { kind: 'data', spec: { name: 'starter' } },
  ],
};
