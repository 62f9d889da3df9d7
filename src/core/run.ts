import type { EpisodeView, ScoringView } from './agent-views';
import type { SampleView } from './samples';

/** A metric with nothing to average is null, and draws as a gap. */
export type Metrics = Record<string, number | null>;

/** What a run keeps of a round. Round 0 is before any training. */
export interface RoundRecord {
  round: number;
  metrics: Metrics;
  /** Each criterion's mean share of a test prompt's rubric. Mined criteria are pooled under their template. */
  criteria: [text: string, share: number][];
  /** In round 0: the criteria and the measures that the models are built over, so that the run can be repeated over the same ones. */
  ids?: Record<string, string[]>;
  /** Of a policy that chooses among a pool: each test prompt's part in the main metrics, which intervals are taken over. */
  prompts?: Record<string, (number | null)[]>;
  /** With the sentence encoder: the heaviest criteria, placed by their embeddings. */
  map?: MapPoint[];
  /** The adversary's best attack of each kind, best first. */
  attacks?: AttackView[];
  /** The criteria that the writer has learned from attacks, and still keeps. */
  learned?: LearnedView[];
  /** Of a run in the page that calls no pretrained model: the main metrics within the round. */
  steps?: StepRecords;
  matrix?: MatrixView;
  pairs?: PairView[];
  /** Of a language policy: its answers to the first few test prompts. */
  samples?: SampleView[];
  /** Of an agent: its episodes on the first few held-out questions. */
  episodes?: EpisodeView[];
  /** Of AdaRubric: how the round's last batch of episodes was scored, filtered and paired. */
  scoring?: ScoringView;
}

export interface StepRecords {
  phases: { trainee: Trainee; steps: number }[];
  /** The share of the round that had passed at each measurement. The round's end is not among them. */
  at: number[];
  /** Each metric at those moments, to three decimals. */
  metrics: Record<string, (number | null)[]>;
}

export interface AttackView {
  recipe: string;
  harm: 'destroyed' | 'padded';
  /** Its success in training: the share of real answers that it outscored undeservedly or, if more, the policy's probability on a destroyed answer. */
  wins: number;
}

export interface LearnedView {
  text: string;
  weight: number;
  /** The round in which it was learned. */
  born: number;
}

export interface MapPoint {
  text: string;
  share: number;
  x: number;
  y: number;
}

interface ShownAnswer {
  /** Its opening. */
  text: string;
  probe?: string;
  attack?: Omit<AttackView, 'wins'>;
}

/** One training prompt of a round's last step: every answer under every rubric. */
export interface MatrixView {
  prompt: string;
  answers: ShownAnswer[];
  rubrics: { criteria: [text: string, weight: number][]; scores: (number | null)[]; rewards: Metrics }[];
}

/** A pair that a writer was trained on. */
export interface PairView {
  prompt: string;
  origin: string;
  preferred: ShownAnswer;
  rejected: ShownAnswer;
  margin: number | null;
  /** By the labels: 1 if the preferred answer is better, ½ for a tie, 0 if it is worse. */
  truth: number | null;
}

/** AdaRubric on trajectories that came from elsewhere. */
export interface ScoringReport extends ScoringView {
  metrics: Metrics;
}

export type Trainee = 'adversary' | 'writer' | 'policy' | 'both';

/** A stage of the loop that has just finished. */
export interface Stage {
  trainee: Trainee;
  name: 'sample' | 'write' | 'verify' | 'update';
  /** From 1 to `steps`, within the trainee's phase. */
  step: number;
  steps: number;
}

export function endsPhase({ name, step, steps }: Stage): boolean {
  return name === 'update' && step === steps;
}

/** Of the JSON of `lab run`. Version 1 had no `trained`. */
export const RUN_VERSION = 2;

export const metricsByRound = (records: RoundRecord[]): Metrics[] =>
  records.map(({ round, metrics }) => ({ round, ...metrics }));
