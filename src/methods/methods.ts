import { bestFixed, fixed, longerWins, oracle } from './baselines/methods';
import type { MethodName } from './descriptions';
import { dynamicRubric } from './dynamic-rubric/method';
import type { Training } from './method';

/** Kept apart from the descriptions, which the page's thread loads. */
export const METHODS: Record<MethodName, (context: never) => Training | Promise<Training>> = {
  'dynamic-rubric': dynamicRubric,
  fixed,
  'best-fixed': bestFixed,
  'longer-wins': longerWins,
  oracle,
};
