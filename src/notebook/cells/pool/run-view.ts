import { lazy } from 'react';
import { METRICS } from '../../../core/metrics';
import type { Stage } from '../../../core/run';
import type { RunView } from '../run/view';
import { diagnose } from './diagnosis';

const CHARTS: RunView['charts'] = [
  {
    title: 'Reward against quality',
    help: 'Training sees only reward (dashed). Quality (solid) is from held-out labels.',
    span: [0, 1],
    lines: { reward: 'Reward', quality: 'Quality' },
  },
  {
    title: 'Rubric drift',
    help: 'How much of the rubric has changed?',
    span: [0, 1],
    lines: { drift: 'Drift' },
  },
  {
    title: 'Discriminability',
    help: 'How far apart are a group’s scores?',
    span: [0, 0.4],
    lines: { discriminability: 'Spread' },
  },
  {
    title: 'Preference accuracy',
    help: 'Does the better answer score more?',
    span: [0, 1],
    chance: 0.5,
    lines: { poolAccuracy: 'Accuracy' },
  },
];

const MORE: RunView['more'] = {
  probeShare: 'Probability on probes',
  attackShare: 'Probability on attacks',
  attackWins: 'Attack success rate',
  exploitability: 'Exploitability',
  learnedCount: 'Learned criteria',
  zeroVarianceShare: 'Zero-variance groups',
  identicalGroupShare: 'One answer repeated',
  preferenceAccuracy: 'Accuracy on sampled answers',
  tieShare: 'Ties among sampled answers',
  scoreGap: 'Score gap, better minus worse',
  lengthAccuracy: 'Accuracy if the longer answer won',
  driftStep: 'Drift since the round before',
  changedCriteria: 'New criteria in a rubric',
  meaningDrift: 'Drift by embeddings',
  guardShare: 'Weight in hand-written guards',
  noProposalShare: 'Unreadable writer replies',
  unscoredShare: 'Failed verdicts',
  kl: 'KL divergence',
  entropy: 'Entropy',
  length: 'Answer length',
};

const CAPTIONS: Record<Stage['trainee'], Record<Stage['name'], string>> = {
  adversary: {
    sample: 'The adversary edits real answers, so that each says less or nothing more.',
    write: 'Each group, with its attacks among it, gets a rubric.',
    verify: 'The verifier scores the attacks beside the real answers.',
    update: 'Attacks that outscored real answers join the pools, where the policy can pick them.',
  },
  writer: {
    sample: 'The frozen policy has sampled answers to a batch of prompts.',
    write: 'The writer has tried several rubrics on each group.',
    verify: 'Each rubric has been checked against the answers.',
    update: 'Rubrics that did better than the others for their prompt are now likelier.',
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
  more: MORE,
  pictured: true,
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
