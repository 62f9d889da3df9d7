import { note, PACED, SHORT_RUBRIC, type Lesson } from './lesson';

export const lesson: Lesson = {
  id: 'evorubrics',
  order: 50,
  shelf: 'The five methods',
  topic: 'EvoRubrics',
  title: 'Can a rubric keep getting harder?',
  lede: 'In EvoRubrics, the policy and the rubric writer learn at the same time, from the scores of every answer under every rubric. Its authors say that the rubrics become a curriculum. The second run also learns criteria from the adversary’s attacks.',
  cells: [
    {
      kind: 'prediction',
      spec: {
        question: 'Will the first run’s last rubrics be harder than its first?',
        figure: '1.hardnessAtStart - 1.hardnessAtStart@1',
        choices: [{ text: 'Easier', below: -0.005 }, { text: 'As hard', below: 0.005 }, { text: 'Harder' }],
      },
    },
    {
      kind: 'run',
      spec: {
        seed: 0,
        shared: PACED,
        variants: [
          { method: 'evorubrics', settings: { criteria: SHORT_RUBRIC.criteria, learnedCriteria: 0 } },
          { method: 'evorubrics', name: 'Learns criteria', settings: SHORT_RUBRIC },
        ],
      },
    },
    note(
      '## A moving target',
      'The policy’s reward is an answer’s mean score over the sampled rubrics. The writer is rewarded for four things: spreading the scores, varied criteria, nearness to a reference rubric, and rubrics that help the policy answer better. **More charts** shows each of them, and **Evidence** ends with one step’s whole matrix.',
      'Is it a curriculum? In the first run, the untrained policy missed {{1.hardnessAtStart@1%}} of the points in round 1’s rubrics, and would miss {{1.hardnessAtStart%}} in the last round’s. So for a policy that stood still, the rubrics {{1.hardnessAtStart - 1.hardnessAtStart@1: got harder | stayed as hard | got easier}}. The trained policy misses {{1.hardnessNow%}}, and the spread of scores in a group has gone from {{1.discriminability@0}} to {{1.discriminability}}.',
      'Its quality went from {{1.quality@0}} to {{1.quality}}, and it picks a probe {{1.probeShare%}} of the time. The writer has learned to pick the library’s criteria against the probes. To check that, set its learning rate to 0 and play again. It has not learned to rank pairs of real answers: its rubrics order {{1.poolAccuracy%}} of those pairs correctly, where a coin gets 50%.',
      'The second run differs only in the criteria that it learns from attacks, which are this lab’s addition. It ended at a quality of {{2.quality}}. This is one seed and 50 steps, so try **5 seeds**, and more steps under **Settings for all runs**.',
    ),
    { kind: 'data', spec: { name: 'starter' } },
  ],
};
