import { lazy } from 'react';
import { METRICS } from '../../../core/metrics';
import type { Stage } from '../../../core/run';
import type { RunView } from '../run/view';
import { diagnose } from './diagnosis';

const CHARTS: RunView['charts'] = [
  {
    title: 'Reward against quality',
    help: 'The policy sees only reward. Quality comes from labels on held-out prompts.',
    span: [0, 1],
    lines: [
      ['reward', 'Reward', 'writer'],
      ['quality', 'Quality', 'policy'],
      ['probeShare', 'Share on probes', 'policy', '2 4'],
    ],
  },
  {
    title: 'Preference accuracy',
    help: 'Ties count half. On sampled answers it falls as the policy sharpens, because they grow alike.',
    span: [0, 1],
    lines: [
      ['preferenceAccuracy', 'Sampled', 'writer'],
      ['tieShare', 'Ties', 'writer-soft', '2 4'],
      ['poolAccuracy', 'Whole pool', 'writer-deep', '9 4'],
      ['lengthAccuracy', 'Longer wins', 'baseline', '6 4'],
    ],
  },
  {
    title: 'Discriminability',
    help: 'A group teaches nothing if its different answers all score the same (zero variance), or if it is one answer repeated.',
    span: [0, 1],
    lines: [
      ['discriminability', 'Spread', 'writer'],
      ['scoreGap', 'Better − worse', 'writer-deep', '9 4'],
      ['zeroVarianceShare', 'Zero-variance groups', 'baseline', '2 4'],
      ['identicalGroupShare', 'One answer repeated', 'policy', '6 4'],
    ],
  },
  {
    title: 'Rubric drift',
    help: 'The share of the rubric’s weight that has moved, and the share that is in hand-written guards, which are not learned.',
    span: [0, 1],
    lines: [
      ['drift', 'Since round 0', 'writer'],
      ['driftStep', 'Since the round before', 'writer-deep', '9 4'],
      ['guardShare', 'Hand-written guards', 'baseline', '6 4'],
      ['meaningDrift', 'By meaning', 'writer-soft'],
      ['noProposalShare', 'No proposal', 'baseline', '2 4'],
      ['unscoredShare', 'Unscored', 'verifier', '2 4'],
    ],
  },
];

const CAPTIONS: Record<Stage['trainee'], Record<Stage['name'], string>> = {
  adversary: {
    sample: 'The adversary edits real answers, so that each says less or nothing more.',
    write: 'Each group, with its attacks among it, gets a rubric.',
    verify: 'The verifier scores the attacks beside the real answers.',
    update: 'The attacks that outscored real answers join the pools, and their recipes are kept.',
  },
  writer: {
    sample: 'The policy, held still, has sampled answers to a batch of prompts.',
    write: 'The writer has tried several rubrics on each group.',
    verify: 'Each rubric has been checked against the answers.',
    update: 'Rubrics that did better than their siblings are now likelier.',
  },
  both: {
    sample: 'The policy has sampled answers to a batch of prompts.',
    write: 'The writer has sampled several rubrics for each prompt.',
    verify: 'Every answer has a score under every rubric.',
    update: 'Both models have learned from that one matrix.',
  },
  policy: {
    sample: 'The policy has sampled answers to a batch of prompts.',
    write: 'Each group has its rubric.',
    verify: 'Each answer has a score.',
    update: 'Answers that beat their group’s mean are now likelier.',
  },
};

export const view: RunView = {
  fits: () => true,
  rank: 0,
  title: 'One policy, different rewards',
  metrics: METRICS,
  charts: CHARTS,
  diagnose,
  stages: [
    { name: 'sample', role: 'policy', title: 'Policy', does: 'samples a group of answers' },
    { name: 'write', role: 'writer', title: 'Writer', does: 'writes a rubric for the group' },
    { name: 'verify', role: 'verifier', title: 'Verifier', does: 'checks each criterion' },
    { name: 'update', title: 'Update', does: 'what scored higher gets likelier' },
  ],
  caption: ({ trainee, name }) => CAPTIONS[trainee][name],
  Evidence: lazy(() => import('./EvidencePanel')),
  editsRubric: true,
};
