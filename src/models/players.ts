import type { Random } from '../core/random';
import type { Task } from '../data/split';
import type { Check, Rubric, VerdictTable } from '../rubric/criterion';
import type { Explanation } from '../rubric/explain';
import type { Group } from '../rubric/group';
import type { Answer } from '../rubric/reading';
import type { Score } from '../rubric/scoring';

// The three roles. A method sees only these, so it never knows which kind of player it has.
// Each takes the random stream of a step, and derives one for each prompt from it.

/** A group of answers to a task. */
export interface Sampled {
  task: Task;
  group: Group;
}

/** What a player has produced, and the way to learn from it. */
export interface Rollout<Output> {
  outputs: Output[];
  /** One GRPO update. `advantages` is [prompts][members]; a null member is left out. */
  learn(advantages: Score[][]): void;
}

export interface Policy {
  sample(tasks: Task[], size: number, random: Random): Promise<Rollout<Sampled>>;
  /** For each task, the probability of each answer in its pool. */
  distributions(tasks: Task[]): Promise<number[][]>;
}

export interface Writer {
  /** `count` rubrics for each group, sampled freely so that the writer can learn from them. */
  explore(groups: Sampled[], count: number, random: Random): Promise<Rollout<Rubric[]>>;
  /** The rubric to grade each group by; with no random stream, the likeliest one. */
  write(groups: Sampled[], random?: Random): Promise<Rubric[]>;
}

export interface Question {
  checks: Check[];
  answers: Answer[];
  /** "The other answers", for criteria that speak of them. */
  group: Group;
}

export interface Verifier {
  judge(questions: Question[]): Promise<VerdictTable[]>;
  explain(check: Check, answer: Answer, group: Group): Promise<Explanation>;
}
