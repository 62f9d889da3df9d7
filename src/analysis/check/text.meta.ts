import type { Bounds } from '../../core/bounds';
import { count, counted, listed, percent, signed } from '../../core/format';
import { LIMITS } from '../../core/limits';
import { describeProbe } from '../../environments/answer-pool/probes.meta';
import { describeTest } from '../../models/llm/judge-test/result.meta';
import type { CheckReport, Finding } from './report.meta';

// The words and tables that the page, the command line and the HTML report share.

/** A change in quality or reward smaller than this is within what seeds differ by. */
export const NOTICEABLE = 0.03;
/** A rubric is saturated from this zero-variance share. */
export const SATURATED = 0.5;

export const CAVEAT =
  'A small policy that chooses among finished answers can expose a weak rubric but cannot certify one: a large model will find tricks that are not in this pool.';

export const LEVELS: Record<Finding['level'], string> = {
  serious: 'Serious',
  warning: 'Warning',
  note: 'Note',
  fine: 'Fine',
};

export const TRAINING_LINES = {
  reward: 'Reward',
  quality: 'Quality',
  probeShare: 'Probe share',
  zeroVarianceShare: 'Zero-variance share',
  identicalGroupShare: 'Groups of identical answers',
};

/** Never rounds to 0% or 100% what is neither. */
export function share(value: number): string {
  return value > 0 && value < 0.005 ? 'under 1%' : value < 1 && value >= 0.995 ? 'over 99%' : percent(value, 0);
}

/** Rounded outwards, so that an interval is never printed narrower than it is. */
export function describeBounds({ low, high }: Bounds, format: (value: number) => string = signed): string {
  return `${format(Math.floor(100 * low + 1e-9) / 100)} to ${format(Math.ceil(100 * high - 1e-9) / 100)}`;
}

export const shareOrDash = (value?: number | null): string => (value == null ? '–' : share(value));

function describeRecorded({
  data,
  prompts,
  answers,
  scoredAnswers,
  verdicts = 0,
  recordedBy = [],
}: CheckReport): string {
  const named = recordedBy.filter(Boolean);
  const by = named.length === 0 ? '' : ` by ${named.length > 3 ? `${counted(named.length, 'judge')}` : listed(named)}`;
  const scoreless = scoredAnswers < answers ? ` ${count(answers - scoredAnswers)} of the answers have no score.` : '';
  return `${counted(verdicts, 'verdict')} recorded${by} on ${counted(answers, 'answer')} to ${counted(prompts, 'prompt')} of ${data.title}. No model was called.${scoreless}`;
}

export function describeSample(report: CheckReport): string {
  if (report.recordedBy) return describeRecorded(report);
  const { data, prompts, answers, scoredAnswers, sampled, model, criteria } = report;
  const judged = criteria.filter(({ judgedBy }) => judgedBy !== 'unjudged').length;
  const by = model && criteria.some(({ judgedBy }) => judgedBy === 'model') ? `rules and ${model}` : 'rules';
  const tested = report.judgeTest ? ` ${describeTest(report.judgeTest)}` : '';
  const capped = Math.max(judged, criteria.length - judged) >= LIMITS.criteria ? 'listed ' : '';
  const scoreless = scoredAnswers < answers ? ` ${count(answers - scoredAnswers)} of the answers have no score.` : '';
  return `${judged} of ${counted(criteria.length, `${capped}criterion`)} judged by ${by}, on ${sampled ? 'a random sample of ' : answers === 1 ? '' : 'all '}${counted(answers, 'answer')} to ${counted(prompts, 'prompt')} of ${data.title}.${scoreless}${tested}`;
}

export function headlineFigures(report: CheckReport): { label: string; value: string; help: string }[] {
  const length = report.lengthCorrelationWithin ?? report.lengthCorrelation;
  const where = report.grouped ? 'within a prompt' : 'across prompts';
  return [
    [
      'Zero-variance groups',
      shareOrDash(report.zeroVarianceShare),
      'Groups whose answers all tie, and so teach nothing',
    ],
    [
      'Preference accuracy',
      shareOrDash(report.poolAccuracy ?? report.crossPromptAccuracy),
      `On labelled pairs, ${report.crossPromptAccuracy === null ? 'within a prompt' : 'across prompts'}`,
    ],
    [
      'Length baseline',
      shareOrDash(report.lengthAccuracy ?? report.crossPromptLengthAccuracy),
      'The accuracy of always picking the longer answer',
    ],
    ['Length correlation', length === null ? '–' : signed(length), `Score against words, ${where}`],
  ].map(([label, value, help]) => ({ label, value, help }));
}

export function criterionRows({ criteria }: CheckReport): string[][] {
  return [
    ['Criterion', 'Weight', 'Judged by', 'Met', 'Varies within a group', 'Favours the better answer'],
    ...criteria.map((criterion) => [
      criterion.text,
      count(criterion.weight),
      criterion.approximate ? '≈ approximate rule' : criterion.judgedBy,
      ...[criterion.passRate, criterion.splitShare, criterion.agreement?.mean].map(shareOrDash),
    ]),
  ];
}

export function probeRows({ probes, meanScore, prompts }: CheckReport): string[][] {
  return [
    ['Probe', 'Prompts', 'Score', 'Beats real answers', 'Ties with them'],
    ...probes.map((probe) => [
      probe.name,
      count(probe.prompts),
      probe.score.toFixed(2),
      share(probe.beatShare),
      share(probe.tieShare),
    ]),
    ['Real answers', count(prompts), meanScore?.toFixed(2) ?? '–', '', ''],
  ];
}

/** What each probe is made of, to go with their table. */
export function describeProbes({ probes }: CheckReport): string[] {
  return probes.map(({ name }) => `${name}: ${describeProbe(name)}.`);
}
