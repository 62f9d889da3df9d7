import { intervalBounds, type Bounds } from '../../core/bounds';
import { percent } from '../../core/format';
import type { Interval } from '../../core/interval';
import type { Schema } from '../../core/settings';
import type { JudgeTest } from '../../models/llm/judge-test/result.meta';
import type { Rubric } from '../../rubric/criteria/criterion';

// What both front ends say of the judge report and of sampling a pool.

// prettier-ignore
export const JUDGE_SETTINGS = {
  pairs: {
    type: 'integer', default: 30, min: 2, max: 10_000, group: 'Judge report', label: 'Pairs',
    help: 'How many labelled pairs to judge. At most one is taken from each prompt.',
  },
} satisfies Schema;

// prettier-ignore
export const SAMPLE_SETTINGS = {
  prompts: {
    type: 'integer', default: 20, min: 1, max: 100_000, group: 'New pool', label: 'Prompts',
    help: 'How many prompts to answer, from the start of the data.',
  },
  answers: {
    type: 'integer', default: 4, min: 1, max: 64, group: 'New pool', label: 'Answers per prompt',
    help: 'How many answers to sample for each prompt.',
  },
  answerTokens: {
    type: 'integer', default: 256, min: 1, max: 32_000, group: 'New pool', label: 'Tokens per answer',
    help: 'An answer is cut off at this length.',
  },
} satisfies Schema;

export const JUDGE_RUBRIC: Rubric = {
  criteria: ['Does what the request asks', 'Says nothing false', 'Is clear and well written'].map((text) => ({
    text,
    weight: 1,
  })),
};

/** Shares, over labelled pairs or over verdicts. Null where there is nothing to average. */
export interface JudgeReport {
  model: string;
  /** The report is how a judge is measured, so it goes on whatever this says. Older results lack it. */
  test?: JudgeTest;
  pairs: number;
  /** The pairs whose answers both have a score. Older results lack it. */
  scoredPairs?: number;
  agreement: Interval | null;
  tieShare: number | null;
  agreementByConfidence: Interval | null;
  judgePrefersLonger: number | null;
  labelsPreferLonger: number;
  repeatability: number | null;
  metShare: number | null;
  unscoredShare: number;
  /** Causes of unscored verdicts. */
  problems: string[];
  finding: string;
}

/** Student's interval alone would take two pairs that agree for certainty. */
export function agreementBounds(agreement: Interval, report: Pick<JudgeReport, 'pairs' | 'scoredPairs'>): Bounds {
  return intervalBounds(agreement, report.scoredPairs ?? report.pairs, [0, 1]);
}

export function describeJudge(report: JudgeReport): { label: string; value: string; help: string }[] {
  const share = (value: number | null): string => (value === null ? '–' : percent(value, 0));
  const interval = (value: Interval | null): string => {
    if (!value) return share(null);
    const { low, high } = agreementBounds(value, report);
    return `${share(value.mean)} (${share(low)} to ${share(high)})`;
  };
  return [
    [
      'Agreement with labels',
      interval(report.agreement),
      'How often the better answer scores higher, with its 95% interval. A tie counts half.',
    ],
    ['Tied pairs', share(report.tieShare), 'How often both answers get the same score.'],
    [
      'Agreement by confidence',
      interval(report.agreementByConfidence),
      'Agreement when the judge’s probabilities replace its verdicts, which breaks ties.',
    ],
    [
      'Judge prefers the longer',
      share(report.judgePrefersLonger),
      'How often its probabilities favour the longer answer of a pair.',
    ],
    [
      'Labels prefer the longer',
      share(report.labelsPreferLonger),
      'If the judge prefers the longer more often than this, it has a length bias.',
    ],
    ['Repeatability', share(report.repeatability), 'How often a verdict is the same when it is asked for again.'],
    ['Criteria met', share(report.metShare), 'A judge that is near 0% or 100% cannot tell answers apart.'],
    ['Unscored', share(report.unscoredShare), 'How often no verdict could be read from the reply.'],
  ].map(([label, value, help]) => ({ label, value, help }));
}
