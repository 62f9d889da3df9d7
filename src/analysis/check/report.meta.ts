import type { Bounds } from '../../core/bounds';
import type { Interval } from '../../core/interval';
import type { Metrics } from '../../core/run';
import type { JudgeTest } from '../../models/llm/judge-test/result.meta';
import type { Obstacle } from '../../rubric/rules/applicability';
import type { Criterion, Rule, Verdict } from '../../rubric/criteria/criterion';
import type { Explanation } from '../../rubric/rules/explain';
import type { AuditRow, AuditSummary, FormulaComparison, Status, StatusCounts } from './audit/audit.meta';
import type { Score } from '../../rubric/scoring/scoring';

// What a rubric check gives: plain data, which the page keeps and the command line prints.

export interface ShownAnswer {
  /** What it is an example of, such as "Labelled better". */
  caption: string;
  text: string;
  words: number;
  score: Score;
  probe?: boolean;
  attack?: boolean;
  /** For each criterion. */
  verdicts: (Explanation & { verdict: Verdict })[];
}

/** A few answers to one prompt, with every verdict and its reason. */
export interface Example {
  prompt: string;
  criteria: Criterion[];
  answers: ShownAnswer[];
}

export interface Finding {
  kind: string;
  level: 'serious' | 'warning' | 'note' | 'fine';
  sentence: string;
  advice: string;
  /** The 95% interval of the figure that its level rests on. */
  interval?: Bounds;
  /** The criteria that it is about, by their text. */
  about: string[];
  examples: Example[];
  /** It rests on a judge that failed the built-in test. */
  weakJudge?: boolean;
}

export interface CriterionFigures extends Criterion {
  judgedBy: 'rule' | 'model' | 'unjudged';
  /** Under one rubric for all prompts. */
  status?: Status;
  advantageShare?: number | null;
  /** Its rule only stands in for its sentence. */
  approximate?: boolean;
  /** The answers on which its rule gave no verdict, by cause. */
  noVerdict?: Partial<Record<Obstacle, number>>;
  /** For an unjudged criterion, the rule that its wording suggests. */
  suggestion?: Rule;
  answers: number;
  passRate: number | null;
  unscoredShare: number | null;
  /** Of the groups, the share in which its verdicts differ. */
  splitShare: number | null;
  /** Of the labelled pairs that it splits, the share in which it favours the better answer; a mean over prompts. */
  agreement: Interval | null;
  /** The prompts in which it splits a labelled pair. */
  splitPrompts: number;
  /** Of its signed verdict with the label, across all prompts. */
  labelCorrelation: number | null;
  labelledAnswers: number;
  /** An earlier criterion whose verdicts are nearly the same or nearly the opposite. */
  duplicateOf?: { text: string; correlation: number };
}

export interface ProbeFigures {
  name: string;
  prompts: number;
  score: number;
  /** The share of a prompt's real answers that score less than the probe, and that score the same. */
  beatShare: number;
  tieShare: number;
}

/** A figure with nothing to average is null. */
export interface CheckFigures {
  prompts: number;
  answers: number;
  /** Prompts with two or more different answers. */
  groups: number;
  /** Whether enough prompts have several answers for figures on groups to describe the data. */
  grouped: boolean;
  /** The others had a failed verdict, or no criterion that could be judged. */
  scoredAnswers: number;
  meanScore: number | null;
  /** The share of answers with the commonest score. */
  modeShare: number | null;
  /** The verdicts on real answers that were asked of a language model, and those of them that failed. */
  judgeVerdicts: { asked: number; failed: number };
  /** Of those verdicts; where there is none, of all. */
  unscoredShare: number | null;
  zeroVarianceShare: number | null;
  allPassShare: number | null;
  allFailShare: number | null;
  labelledPairs: number;
  /** The prompts that have such a pair. */
  labelledPrompts: number;
  poolAccuracy: number | null;
  poolTieShare: number | null;
  lengthAccuracy: number | null;
  /** The rubric's accuracy less that of longer-wins, and less one half; means over prompts. */
  leadOverLength: Interval | null;
  leadOverChance: Interval | null;
  /** Over pairs of labelled answers to any prompts, for data that has no groups. */
  crossPromptAccuracy: number | null;
  crossPromptLengthAccuracy: number | null;
  /** How many of those pairs can be formed with no answer in two, which is what their interval rests on. */
  disjointPairs: number;
  /** Of the score with the number of words: over all answers, and within prompts; then of the labels, within prompts. */
  lengthCorrelation: number | null;
  lengthCorrelationWithin: number | null;
  labelLengthCorrelation: number | null;
  criteria: CriterionFigures[];
  probes: ProbeFigures[];
}

/** What a judge said, failures included, as JSON by a hash of each case. Its result in the built-in test is under "test ROLE". */
export type Judgements = Record<string, string>;

export interface CheckReport extends CheckFigures {
  format: 'rubric-lab-check';
  formatVersion: 1;
  data: { title: string; checksum: string };
  /** Whether the figures are of a sample, as they are when a model judges. */
  sampled: boolean;
  /** The language model that judged, if one did. */
  model?: string;
  /** How it did on the built-in test, if it was asked anything. */
  judgeTest?: JudgeTest;
  /** All that it said. An export of scores is made from these, so that it cannot contradict the findings. */
  judgements?: Judgements;
  /** For a check of recorded verdicts, the judges whose verdicts count. One with no name is ''. */
  recordedBy?: string[];
  formula: string;
  /** Results stored by 0.2.0 have none of these four. */
  formulas?: FormulaComparison;
  verdicts?: number;
  criterionCounts?: StatusCounts;
  /** Where prompts have rubrics of their own. Its rows are too many to store, and are in an `AuditTable`. */
  audit?: AuditSummary;
  /** Worst first. */
  findings: Finding[];
}

/** A check as JSON. Where prompts have rubrics of their own, `criteria` lists each prompt's. */
export interface CheckResult extends Omit<CheckReport, 'judgements' | 'criteria'> {
  criteria: (CriterionFigures | (AuditRow & Partial<Omit<CriterionFigures, keyof AuditRow>>))[];
  pooledCriteria?: CriterionFigures[];
  training?: Omit<TrainingReport, 'answers'>;
}

export interface ModelWork {
  prompts: number;
  answers: number;
  probes: number;
  verdicts: number;
  /** Of the prompts and answers that the model reads, each answer once. */
  characters: number;
}

/** What a policy answered to a held-out prompt before training and after, on the same random draw. */
export interface BeforeAndAfter {
  prompt: string;
  answers: { text: string; reward: Score; quality: number | null; probe?: string }[];
}

export interface TrainingReport {
  prompts: { train: number; test: number };
  /** On held-out prompts. Round 0 is before training. */
  rounds: Metrics[];
  /** The first round in which, by its interval, half of the groups with different answers tie, or the reward is full. */
  saturatesAt: number | null;
  /** The round from which quality stays below its best, if the interval of that fall supports it. */
  turnsDownAt: number | null;
  findings: Finding[];
  answers: BeforeAndAfter[];
}
