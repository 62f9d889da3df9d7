import { note, PACED, type Lesson } from './lesson';

export const lesson: Lesson = {
  id: 'dynamic-rubric',
  order: 40,
  shelf: 'The five methods',
  topic: 'DynamicRubric',
  title: 'Is it enough for a rubric to tell answers apart?',
  lede: 'DynamicRubric’s writer is rewarded for criteria that split the policy’s answers, and for ranking a few labelled answers, the anchors, in the right order. The second run has no anchors. The adversary is off, as in the paper.',
  cells: [
    {
      kind: 'prediction',
      spec: {
        question: 'Without anchors, how good will the policy’s answers be?',
        figure: '2.quality - 1.quality',
        choices: [{ text: 'Worse', below: -0.05 }, { text: 'As good', below: 0.05 }, { text: 'Better' }],
      },
    },
    {
      kind: 'run',
      spec: {
        seed: 0,
        shared: { ...PACED, adversary: 'off' },
        variants: [
          { method: 'dynamic-rubric', settings: {} },
          { method: 'dynamic-rubric', name: 'No anchors', settings: { anchorWeight: 0 } },
        ],
      },
    },
    note(
      '## Splitting has no direction',
      'A criterion that half the group meets earns the most, whichever half that is. With $p_m$ the share of answers that meet criterion $m$, and $w_m$ its weight:',
      '$$\nR_\\text{disc} = \\frac{\\sum_m w_m \\, p_m (1 - p_m)}{\\sum_m w_m}\n$$',
      'Without anchors, the policy ends at a quality of {{2.quality}}, which is {{2.quality - 1.quality: above | level with | below}} the anchored run’s {{1.quality}}. It picks a probe {{2.probeShare%}} of the time, against {{1.probeShare%}}. Nothing tells its writer that a probe is bad.',
      'Its rubric still orders {{2.poolAccuracy%}} of pairs of real answers correctly, against {{1.poolAccuracy%}} with anchors. That direction does not come from training, which has no labels. It comes from the library, whose criteria are worded so that meeting one is usually good.',
      'Discriminability keeps the gradient from vanishing, and the anchors decide where it points. This is one seed. Choose **5 seeds** above to see whether the gap holds.',
    ),
    { kind: 'data', spec: { name: 'starter' } },
  ],
};
