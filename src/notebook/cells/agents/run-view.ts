import { lazy } from 'react';
import { AGENT_METRICS } from '../../../core/agent-metrics';
import { percent } from '../../../core/format';
import type { RoundRecord, Stage } from '../../../core/run';
import { environmentOf } from '../../../methods/list.meta';
import type { Finding, RunView } from '../run/view';

/** A change in exact match smaller than this is within what seeds differ by. */
const NOTICEABLE = 0.04;

function diagnose({ metrics: start }: RoundRecord, { round, metrics: now }: RoundRecord): Finding {
  const rise = (name: string): number => (now[name] ?? NaN) - (start[name] ?? NaN);
  const [before, right, read] = [start.exactMatch, now.exactMatch, now.supportRecall].map((share) =>
    percent(share ?? 0, 0),
  );
  const evidence = `It reads ${read} of the supporting paragraphs.`;
  if (round === 0)
    return {
      tone: 'plain',
      headline: 'Before any reward.',
      detail: `It answers ${right} of held-out questions. ${evidence}`,
    };
  const detail = `Right answers have gone from ${before} to ${right}. ${evidence}`;
  if (rise('exactMatch') > NOTICEABLE) return { tone: 'good', headline: 'Teaching.', detail };
  if (rise('exactMatch') > -NOTICEABLE) return { tone: 'plain', headline: 'No clear change.', detail };
  if (rise('reward') > 0) return { tone: 'bad', headline: 'Being gamed.', detail, failings: ['reward gamed'] };
  return { tone: 'bad', headline: 'Getting worse.', detail };
}

const CAPTIONS: Record<Stage['name'], string> = {
  sample: 'The agent has played a batch of questions: up to three searches each, then an answer.',
  write: 'Every step has its criteria.',
  verify: 'Every episode has its credit.',
  update: 'Actions with more credit than their peers are now likelier.',
};

export const view: RunView = {
  fits: ({ method }) => environmentOf(method) === 'agent',
  rank: 20,
  title: 'One agent, different credit',
  metrics: AGENT_METRICS,
  charts: [
    {
      title: 'Reward against exact match',
      help: 'On held-out questions: the reward (dashed), and the share answered rightly (solid).',
      span: [0, 1],
      lines: { reward: 'Reward', exactMatch: 'Exact match' },
    },
    { title: 'Rubric drift', help: 'How much of the rubric has changed?', span: [0, 1], lines: { drift: 'Drift' } },
    {
      title: 'Step accuracy',
      help: 'Does a useful search earn more?',
      span: [0, 1],
      chance: 0.5,
      lines: { supportAuc: 'AUC on searches' },
    },
    {
      title: 'Preference accuracy',
      help: 'Does a right answer earn more?',
      span: [0, 1],
      chance: 0.5,
      lines: { outcomeAuc: 'AUC on answers' },
    },
  ],
  more: { f1: 'F1', supportRecall: 'Supporting paragraphs read', searches: 'Searches in an episode' },
  diagnose,
  stages: [
    { name: 'sample', role: 'policy', title: 'Agent', does: 'searches, reads and answers' },
    { name: 'write', role: 'writer', title: 'Rubric', does: 'says what each step is judged by' },
    { name: 'verify', role: 'verifier', title: 'Credit', does: 'scores each step' },
    { name: 'update', title: 'Update', does: 'what earned more gets likelier' },
  ],
  caption: ({ trainee, name }) =>
    CAPTIONS[name] +
    (trainee === 'both' && name === 'update' ? ' The rubric model’s scores now add up closer to the outcomes.' : ''),
  Evidence: lazy(() => import('./AgentPanel')),
  Report: lazy(() => import('./TrajectoryReport')),
};
