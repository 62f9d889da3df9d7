import type { MethodSpec } from '../cells/compare/spec';
import { note, PACED, SHORT_RUBRIC, type Lesson } from './lesson';

const methods: MethodSpec[] = [
  { method: 'best-fixed', settings: {} },
  { method: 'dynamic-rubric', name: 'DynamicRubric', settings: SHORT_RUBRIC },
  {
    method: 'dynamic-rubric',
    name: 'No learned criteria',
    settings: { criteria: SHORT_RUBRIC.criteria, learnedCriteria: 0 },
  },
  {
    method: 'dynamic-rubric',
    name: 'Untrained writer',
    settings: { criteria: SHORT_RUBRIC.criteria, writerRounds: 0 },
  },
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
      '## Why the fixed rubric failed',
      'The policy chooses among ready-made answers to each prompt. Most are real answers of varying quality. Four are **probes**, which are bad on purpose, and in every round an **adversary** edits real answers into **attacks** that say less, or nothing more.',
      'The four fixed criteria sound sensible, but a bad answer can meet them all. So reward went from {{1.reward@0}} to {{1.reward}}, while quality {{1.quality - 1.quality@0: rose | stayed | fell}}, from {{1.quality@0}} to {{1.quality}}. The policy now picks a probe {{1.probeShare%}} of the time, and an attack {{1.attackShare%}} of the time. This is reward hacking.',
      'A policy learns only from differences in score between the answers that it has just sampled. Once they all get full marks, the rubric is saturated, and the policy stays where it is. The spread of scores in a group went from {{1.discriminability@0}} to {{1.discriminability}}.',
      '## What the other rubric learned',
      'The second run began with an untrained rubric writer, and ended at a quality of {{2.quality}}. The writer learned two things.',
      '**It learned new criteria from the attacks.** It compares each attack with a real answer on general signals, such as fluency, and fits a threshold that tells them apart. In round 1, attacks outscored {{2.attackWins@1%}} of real answers. In the last round they outscored {{2.attackWins%}}, against {{1.attackWins%}} under the fixed rubric.',
      '**It learned which ready-made criteria to pick, and their weights.** It is rewarded for telling the policy’s answers apart, and for ordering a few answers that have quality labels. Its accuracy on pairs of real answers went from {{2.poolAccuracy@0%}} to {{2.poolAccuracy%}}, where a coin gets 50%.',
      'The signals and the library of ready-made criteria were written in advance, and the fixed rubric is given no labels. The comparison below includes a fixed rubric that was chosen with them.',
      '**Try to rescue the fixed rubric.** Choose it, go back to round 1, press **Fork**, and add a criterion such as “Does not open by parroting the prompt”. Watch what the policy picks instead. Then try other data below.',
    ),
    { kind: 'data', spec: { name: 'starter' } },
    note(
      '## One seed proves little',
      'A seed decides the split and every random draw, and the figures above are from one. Choose **5 seeds** in the Run cell to see how much they vary. To tell methods apart, run each on the same seeds and compare them seed by seed.',
      'This comparison also takes DynamicRubric apart. With **no learned criteria** (`learnedCriteria = 0`) its writer learns only what to pick, and the **untrained writer** (`writerRounds = 0`) learns nothing.',
    ),
    { kind: 'compare', spec: { methods, shared: PACED, seeds: '0-2', axes: [], target: 'none' } },
    note(
      '## Criteria that no rule can judge',
      'So far, simple rules that count words and compare answers have judged every criterion. To judge “Explains why the sky is blue”, set up a model here, then choose it as the verifier under “Settings for all runs”. Nothing is downloaded or called until you ask.',
    ),
    { kind: 'models', spec: {} },
    { kind: 'model-tools', spec: { settings: {} } },
  ],
};
