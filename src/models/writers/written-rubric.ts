import type { Criterion, Rubric } from '../../rubric/criteria/criterion';

/** What put a criterion into a writer's rubric. `writer` is its pick, and `prior` one that its start helped. It fitted a `learned` one itself. */
export type Origin = 'writer' | 'learned' | 'prior' | 'guard' | 'person';

export interface WrittenCriterion extends Criterion {
  /** Absent in a rubric that no writer made, and for a language model's picks. */
  origin?: Origin;
}

export interface WrittenRubric extends Rubric {
  criteria: WrittenCriterion[];
  /** The writer's picks alone, before guards and a person's edits were laid over them. */
  draft?: Rubric;
}
