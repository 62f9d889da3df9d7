import type { Trajectory } from './trajectory';

// What the page shows of agents, as plain data.

export interface StepView {
  /** What the step was judged by, each with its score. Empty where there is no rubric. */
  criteria: [text: string, score: number][];
  /** Null if the judge failed, or was not asked. */
  reward: number | null;
  /** Null for a lone episode, which has no batch to be compared with. */
  advantage: number | null;
  /** By the labels: whether a search found a supporting paragraph that had not been read. Null for any other step. */
  foundSupport: boolean | null;
}

export interface EpisodeView {
  trajectory: Trajectory;
  steps: StepView[];
  /** Null until the episode has ended. */
  result: { gold: string; exactMatch: number; f1: number } | null;
}

export interface Dimension {
  name: string;
  description: string;
  weight: number;
  /** What scores 1 to 5 mean. */
  levels: string[];
}

/** AdaRubric's rubric. */
export interface TaskRubric {
  /** The kind of task, or the task, that it was written for. */
  title: string;
  origin: 'template' | 'model' | 'fallback' | 'recorded';
  dimensions: Dimension[];
}

export interface DimensionScore {
  dimension: string;
  /** From 1 to 5. */
  score: number;
  /** From 0 to 1; low where the step has little to do with the dimension. */
  confidence: number;
  rationale?: string;
}

export interface ScoredTrajectory {
  id: string;
  taskId: string;
  /** Its place in the view's `rubrics`. */
  rubric: number;
  /** [steps][scores]. */
  steps: DimensionScore[][];
  /** Null if the judge failed, and `problem` then says how. */
  score: number | null;
  problem: string | null;
  dimensions: Record<string, number>;
  /** The score as a reward, and each step's credit. */
  reward: number | null;
  stepRewards: number[];
  /** The first filter that it failed, by its place in `funnel`; null if it passed all. */
  failed: number | null;
  outcome: number | null;
  rating: number | null;
}

export interface ScoredPair {
  chosen: string;
  rejected: string;
  margin: number;
}

export interface ScoringView {
  rubrics: TaskRubric[];
  scored: ScoredTrajectory[];
  /** Each filter of the chain, with the number that it let through. */
  funnel: { filter: string; survivors: number }[];
  /** What a good average is, and what each dimension must reach. */
  thresholds: { score: number; dimension: number };
  pairs: ScoredPair[];
  trajectories: Trajectory[];
}
