import type { Random } from '../core/random';
import type { Stage } from '../core/run';
import type { Schema, ValuesOf } from '../core/settings';
import type { Labels } from '../data/labels';
import type { Task } from '../data/split';
import type { Policy, Sampled, Verifier, Writer } from '../models/players';
import type { Rubric, VerdictTable } from '../rubric/criterion';
import type { RubricEdits } from '../rubric/edits';
import type { Score } from '../rubric/scoring';
import type { POOL_SETTINGS, WRITER_SETTINGS } from './description';

export interface Grades {
  /** For each answer of the group. */
  scores: Score[];
  /** Absent for a reward that is not a rubric. */
  rubric?: Rubric;
  verdicts?: VerdictTable;
}

/** What the policy is trained on. Metrics call the same two functions on test prompts. */
export interface Reward {
  write?: Writer['write'];
  grade(groups: Sampled[], rubrics?: Rubric[]): Promise<Grades[]>;
}

/** What the lab hands a method. It saves, restores and frees the players itself. */
export interface Context<S extends Schema = typeof POOL_SETTINGS> {
  settings: ValuesOf<S>;
  /** Training prompts only. */
  tasks: Task[];
  labelsOf(task: Task): Labels;
  policy: Policy;
  verifier: Verifier;
  createWriter(settings: ValuesOf<typeof WRITER_SETTINGS>): Writer;
  /** The person's rubric, if they gave one. */
  rubric?: Rubric;
  edits: RubricEdits;
}

export interface Training {
  reward: Reward;
  /** Round 1 is the first. It yields after each stage, so stepping, playing and cancelling are one code path. */
  round(round: number, random: Random): AsyncGenerator<Stage>;
}

export type Method<S extends Schema = typeof POOL_SETTINGS> = (context: Context<S>) => Training | Promise<Training>;
