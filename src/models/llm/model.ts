import { percent } from '../../core/format';

export interface Message {
  role: 'system' | 'user';
  content: string;
}

/** One criterion, to be judged on one answer. */
export interface Case {
  prompt: string;
  answer: string;
  criterion: string;
}

/** A failure carries its cause, and is never read as a verdict or as text. */
export interface Failure {
  problem: string;
}

export interface Ruling {
  met: boolean;
  /** The probability of the verdict given, against its opposite, where the model tells it. */
  confidence?: number;
  /** From 0 to 1, on a graded scale or from a split vote. `met` then says whether it is above a half. */
  grade?: number;
  /** What the judge wrote before its verdict. */
  reason?: string;
}

export type Judgement = Ruling | Failure;

export interface Completion {
  messages: Message[];
  maxTokens: number;
  temperature: number;
  /** Tells samples of the same request apart, and seeds them. */
  repeat: number;
  /** The JSON Schema of the reply. A server that can is held to it. */
  schema?: object;
}

export type Reply = { text: string; cutOff: boolean } | Failure;

export type Keep<Output> = (index: number, output: Output) => void;

/** A model in the browser or on a server. */
export interface LanguageModel {
  /** The model, where it runs, and the sampling settings that it adds. */
  identity: string;
  name: string;
  /** Cases in one `judge`, and calls at once, that suit it. */
  batch: number;
  parallel: number;
  /** The messages that a case becomes. */
  render(asked: Case): Message[];
  /** The cases of one `judge` must be about one answer, since they go in one call. */
  byAnswer?: boolean;
  /** `keep` hears of a verdict that is ready before the others, so that it is not lost if they are stopped. */
  judge(cases: Case[], repeat: number, signal: AbortSignal, keep?: Keep<Judgement>): Promise<Judgement[]>;
  complete(request: Completion, signal: AbortSignal): Promise<Reply>;
}

/** The share of the criterion's weight that is earned. */
export function verdictOf(judgement: Judgement): number | null {
  return 'problem' in judgement ? null : (judgement.grade ?? Number(judgement.met));
}

export function describeJudgement(judge: string, judgement: Judgement): string {
  if ('problem' in judgement) return `${judge} gave no verdict: ${judgement.problem}.`;
  const { met, confidence, grade, reason } = judgement;
  const said = grade === undefined ? `said ${met ? 'yes' : 'no'}` : `gave ${percent(grade, 0)}`;
  const sure = confidence === undefined ? '' : `, with a confidence of ${percent(confidence, 0)}`;
  return `${judge} ${said}${sure}${reason ? `: ${reason}` : '.'}`;
}

/** The chance that the criterion is met; the verdict itself where there is no confidence. */
export function probabilityOf(judgement: Judgement): number | null {
  if ('problem' in judgement) return null;
  if (judgement.grade !== undefined) return judgement.grade;
  return judgement.met ? (judgement.confidence ?? 1) : 1 - (judgement.confidence ?? 1);
}

export interface Cost {
  calls: number;
  tokens: number;
}
