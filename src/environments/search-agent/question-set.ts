import { memoize } from 'es-toolkit';
import { perObject } from '../../core/memo';
import type { QuestionSet } from '../../data/questions';
import { chainQuestions } from '../../data/starter/questions/chains';

// Runs share what they have worked out about a set, so each horizon's is built once.
const chainsOf = perObject((set: QuestionSet) =>
  memoize((hops: number): QuestionSet => ({ ...set, ...chainQuestions(hops) })),
);

/** The starter questions are built to suit `hops`. Any others are as they came. */
export const withHops = (set: QuestionSet, hops: number): QuestionSet =>
  set.starter && hops > 2 ? chainsOf(set)(hops) : set;
