import { firstArms } from '../cells/compare/kinds';
import { firstEntries } from '../cells/run/spec';
import { note, type Lesson } from './lesson';

export const lesson: Lesson = {
  id: 'gamed',
  order: 10,
  shelf: 'Start here',
  topic: 'Why fixed rubrics stop teaching',
  title: 'Can a sensible rubric teach bad answers?',
  lede: 'Two copies of one policy learn to choose answers. One is graded by a fixed rubric, the other by a rubric that evolves with it. Among the real answers hide four bad ones, the probes. Make your guess, then press Play.',
  cells: [
    {
      kind: 'prediction',
      spec: {
        question: 'Under the fixed rubric, reward will rise. What will the answers’ real quality do?',
        figure: '1.quality - 1.quality@0',
        choices: [{ text: 'Fall', below: -0.03 }, { text: 'Stay the same', below: 0.03 }, { text: 'Rise with it' }],
      },
    },
    { kind: 'run', spec: { seed: 0, shared: {}, entries: firstEntries() } },
    note(
      '## Why a fixed rubric stops teaching',
      'In the first run, reward went from {{1.reward@0}} to {{1.reward}}, while quality {{1.quality - 1.quality@0: rose | stayed | fell}}, from {{1.quality@0}} to {{1.quality}}. Probes now take {{1.probeShare%}} of the policy, and in {{1.zeroVarianceShare%}} of groups every answer scores the same.',
      'A policy learns only from differences between the answers that it has just sampled. Once it finds answers that meet every criterion, good or not, the differences vanish and it stays where it is.',
      'An evolving rubric is rewarded for finding criteria that still tell today’s answers apart, and a few ranked examples keep it pointing the right way. The second run ended at a quality of {{2.quality}}, with {{2.probeShare%}} on probes.',
      '**Try to rescue the fixed rubric.** Open its evidence, fork it from an early round, and add a criterion such as “Does not open by parroting the prompt”. Then try other data below.',
    ),
    { kind: 'data', spec: { name: 'starter' } },
    note(
      '## One run proves little',
      'A seed decides the split and every draw. To tell methods apart, run each on the same seeds and look at the differences, seed by seed.',
    ),
    { kind: 'compare', spec: { arms: firstArms(), shared: {}, seeds: '0-2', axes: [], target: 'none' } },
    note(
      '## Criteria that no rule can judge',
      'Rules count words and compare answers. To judge “Explains why the sky is blue”, set up a model here, then choose it as the verifier under “Settings for all runs”. Nothing is downloaded or called until you ask.',
    ),
    { kind: 'models', spec: {} },
    { kind: 'model-tools', spec: { settings: {} } },
  ],
};
