import type { Bounds } from '../../core/bounds';
import type { SettingValues } from '../../core/settings';
import type { Scale } from '../../data/logs/row';

/** What a judge with no name is called. */
export const UNNAMED_JUDGE = 'recorded';
/** As a reference: on each criterion of each answer, the first person who ruled on it. */
export const ALL_PEOPLE = 'people';

/** A verdict that a person gave in the queue. It finds its answer by content, so it outlives a change in the log's files. */
export interface UserVerdict {
  /** Hashes of the prompt's opening and of the answer. `copy` counts the identical answers before it. */
  prompt: number;
  answer: number;
  copy: number;
  criterion: string;
  /** On the criterion's scale. */
  met: number;
  /** It was given on a disagreement, and not on a random sample. */
  contested?: boolean;
  /** The judges' verdicts were on show. */
  seen?: boolean;
}

export type VerdictPlace = Pick<UserVerdict, 'prompt' | 'answer' | 'copy' | 'criterion'>;
export const placeKey = ({ prompt, answer, copy, criterion }: VerdictPlace): string =>
  `${prompt} ${answer} ${copy} ${criterion}`;

export interface AgreementSpec {
  /** By default, or if the log has none of this name, a person, or else the first judge. */
  reference?: string;
  /** Whether a judge is a person, where its name does not say so rightly. */
  people?: Record<string, boolean>;
  /** The verdicts given in the queue, and the name that they go under. */
  own?: { name: string; verdicts: UserVerdict[] };
  settings: SettingValues;
}

/** Each is null where it is undefined, or does not suit the verdicts. */
export interface Measures {
  /** These three are on the scale's levels, to which a graded verdict is rounded. */
  exact: number | null;
  kappa: number | null;
  weightedKappa: number | null;
  /** Of verdicts with two levels. A positive is "met". */
  macroF1: number | null;
  falsePositiveRate: number | null;
  falseNegativeRate: number | null;
  /** Of graded verdicts, unrounded. `rmse` is on their scale, or in shares of it if there are several. */
  pearson: number | null;
  rmse: number | null;
  /** Of two answers that the reference tells apart on a criterion, how often the judge orders them alike. A tie counts half. */
  withinCriterion: number | null;
  /** The same for a judge that rates the longer answer higher. */
  withinCriterionByLength: number | null;
  /** Of two answers that only the judge tells apart on a criterion, how often it favours the longer. */
  lengthBias: number | null;
}

export type MeasureName = keyof Measures;

/** `counts[r][j]`: the reference gave `levels[r]` and the judge `levels[j]`. */
export interface Confusion {
  levels: number[];
  counts: number[][];
}

/** A judge against the reference, over some of the criteria. */
export interface Agreement extends Measures {
  judge: string;
  /** Verdicts that both gave, and the prompts that those are on. */
  n: number;
  prompts: number;
  /** Left out, because the verdict of the judge, or else of the reference, failed. */
  failed: number;
  referenceFailed: number;
  /** Among the `n`, those of which one lay between two levels. */
  rounded: number;
  /** The pairs of answers behind `withinCriterion` and `lengthBias`. */
  withinPairs: number;
  lengthPairs: number;
  /** 95% intervals over prompts. One prompt gives none. */
  intervals: Partial<Record<MeasureName, Bounds>>;
  /** One for each scale. */
  confusion: Confusion[];
}

/** What the judge's errors do to training, over the groups whose whole rubrics both judged. */
export interface Flips {
  groups: number;
  /** Those with an advantage other than zero under the reference. */
  answers: number;
  /** The shares of them whose advantage has the other sign under the judge, and whose advantage is zero. */
  flipped: number;
  erased: number;
  interval?: Bounds;
}

export interface JudgeAgreement extends Agreement {
  /** Its verdicts on which the reference was not asked. */
  unmatched: number;
  /** Most prompts have one answer, so pairs of answers are taken across prompts, under the same wording. */
  acrossPrompts: boolean;
  flips: Flips | null;
}

export interface CriterionAgreement extends Agreement {
  text: string;
  /** Between two people, on this criterion. */
  ceiling?: Pick<Agreement, 'n' | 'exact' | 'kappa' | 'weightedKappa'>;
}

export interface Finding {
  level: 'serious' | 'warning' | 'fine' | 'note';
  judge: string;
  sentence: string;
}

export interface AgreementReport {
  /** Every judge in the log, with its count of verdicts. */
  roster: { name: string; verdicts: number; failed: number; person: boolean }[];
  reference: string;
  /** The name under which the queue's verdicts count. */
  ownName?: string;
  /** The first of `judges`; null if no judge ruled where the reference did. */
  overall: JudgeAgreement | null;
  judges: JudgeAgreement[];
  /** One person against another, where two ruled on the same thing. */
  ceiling: Agreement | null;
  /** By tag, and by the weight's sign if there are both. */
  tags: (Agreement & { tag: string })[];
  /** By wording, whatever the prompt. Those with the most disagreements come first if there are many. */
  criteria: CriterionAgreement[];
  /** Rows of `criteria` and `tags` that a notebook does not keep. */
  omitted?: number;
  findings: Finding[];
  notes: string[];
}

/** A criterion by its wording, or a tag; with neither, all of them. */
export interface Scope {
  text?: string;
  tag?: string;
}

export interface QueueSpec extends AgreementSpec {
  /** With a judge, its disagreements with the reference. Without one, a random sample. */
  judge?: string;
  scope: Scope;
}

/** One criterion of one answer, for a person to judge. */
export interface QueueItem {
  at: VerdictPlace;
  prompt: string;
  /** The part that is graded. */
  answer: string;
  weight: number;
  scale?: Scale;
  /** The verdicts that a person can give, lowest first. */
  choices: number[];
  verdicts: { judge: string; met: number | null; reason?: string }[];
}

export const QUEUE_PAGE = 50;

export interface QueuePage {
  total: number;
  /** The first item that had no verdict from the person; `total` if all had one. */
  start: number;
  /** The place of the first of `items`. */
  from: number;
  items: QueueItem[];
}
