import type { Notebook } from './notebook';

export const GAMED_LESSON: Notebook = {
  id: 'gamed',
  tab: 'Gaming a rubric',
  title: 'Watch a rubric get gamed',
  lede: 'Two copies of one policy learn to choose answers. One is graded by a fixed rubric, the other by a rubric that evolves with it. Among the real answers hide four bad ones, the probes. Press Play.',
  cells: [
    { kind: 'pool-run' },
    {
      kind: 'note',
      title: 'Why a fixed rubric stops teaching',
      paragraphs: [
        'A policy learns only from differences between the answers that it has just sampled. Once it finds answers that meet every criterion, good or not, the differences vanish and it stays where it is. An evolving rubric is rewarded for finding criteria that still tell today’s answers apart, and a few ranked examples keep it pointing the right way.',
        'Try to rescue the fixed rubric: open its evidence, fork it from an early round, and add a criterion such as “Does not open by parroting the prompt”. Then try other data below.',
      ],
    },
    { kind: 'pool-data' },
    {
      kind: 'note',
      title: 'One run proves little',
      paragraphs: [
        'A seed decides the split and every draw. To tell methods apart, run each on the same seeds and look at the differences, seed by seed.',
      ],
    },
    { kind: 'compare' },
    {
      kind: 'note',
      title: 'Criteria that no rule can judge',
      paragraphs: [
        'Rules count words and compare answers. To judge “Explains why the sky is blue”, set up a model here, then choose it as the verifier under “Settings for all runs”. Nothing is downloaded or called until you ask.',
      ],
    },
    { kind: 'models' },
    { kind: 'model-tools' },
  ],
};
