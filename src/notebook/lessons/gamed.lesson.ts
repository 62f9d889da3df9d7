import type { MethodSpec } from '../cells/compare/spec';
import { note, PACED, SHORT_RUBRIC, type Lesson } from './lesson';

const methods: MethodSpec[] = [
  { method: 'best-fixed', settings: {} },
  { method: 'dynamic-rubric', settings: {} },
  { method: 'dynamic-rubric', settings: { writerRounds: 0 } },
  { method: 'dynamic-rubric', settings: { flags: 0 } },
  { method: 'longer-wins', settings: {} },
];

export const lesson: Lesson = {
  id: 'gamed',
  order: 10,
  shelf: 'Start here',
  topic: 'Why fixed rubrics stop teaching',
  title: 'Can a sensible rubric teach bad answers?',
  lede: 'One policy is trained under two rubrics, one fixed and one that learns. Make your guess, and then press Play.',
  cells: [
    {
      kind: 'prediction',
      spec: {
        question: 'The fixed rubric’s reward will rise. What will quality do?',
        figure: '1.quality - 1.quality@0',
        choices: [{ text: 'Fall', below: -0.03 }, { text: 'Stay the same', below: 0.03 }, { text: 'Rise with it' }],
      },
    },
    {
      kind: 'run',
      spec: {
        seed: 0,
        shared: PACED,
        variants: [
          { method: 'fixed', settings: {} },
          { method: 'dynamic-rubric', settings: SHORT_RUBRIC },
        ],
      },
    },
    note(
      '## Why a fixed rubric stops teaching',
      'In the first run, reward went from {{1.reward@0}} to {{1.reward}}, while quality {{1.quality - 1.quality@0: rose | stayed | fell}}, from {{1.quality@0}} to {{1.quality}}. Probes now take {{1.probeShare%}} of the policy, and {{1.identicalGroupShare%}} of groups are one answer repeated. Of the other groups, {{1.zeroVarianceShare%}} give every answer the same score.',
      'A policy learns only from differences between the answers that it has just sampled. Once it finds answers that meet every criterion, good or not, the differences vanish and it stays where it is.',
      '## What was hand-written, and what was learned',
      'The second run ended at a quality of {{2.quality}}, with {{2.probeShare%}} on probes. Not all of that is learning.',
      '**Hand-written: the guards.** When an answer in the group has a flagrant fault, such as parroting the prompt, a fixed rule adds a heavy criterion against it. The guards were written with these four probes in view, and keep the policy off them even if the writer never learns. They held {{2.guardShare@0%}} of the rubric’s weight at round 0, and the evidence tags each one.',
      '**Learned: which other criteria to pick, and their weights.** The writer picks from a fixed library and the answers’ own words. It is rewarded for telling today’s answers apart, and for ordering a few ranked examples. Its accuracy on pairs of real answers went from {{2.poolAccuracy@0%}} to {{2.poolAccuracy%}}.',
      'This run has groups that teach nothing, too. At the end, {{2.identicalGroupShare%}} of its groups are one answer repeated, and {{2.zeroVarianceShare%}} of the others tie.',
      '**Try to rescue the fixed rubric.** Open its evidence, fork it from an early round, and add a criterion such as “Does not open by parroting the prompt”. Then try other data below.',
    ),
    { kind: 'data', spec: { name: 'starter' } },
    note(
      '## One run proves little',
      'A seed decides the split and every draw. To tell methods apart, run each on the same seeds and look at the differences, seed by seed.',
      'This comparison also takes DynamicRubric apart. With `writerRounds = 0` it has the guards and no learning, and with `flags = 0` it has learning and no guards.',
    ),
    { kind: 'compare', spec: { methods, shared: {}, seeds: '0-2', axes: [], target: 'none' } },
    note(
      '## Criteria that no rule can judge',
      'Rules count words and compare answers. To judge “Explains why the sky is blue”, set up a model here, then choose it as the verifier under “Settings for all runs”. Nothing is downloaded or called until you ask.',
    ),
    { kind: 'models', spec: {} },
    { kind: 'model-tools', spec: { settings: {} } },
  ],
};
