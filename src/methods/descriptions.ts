import { BEST_FIXED, FIXED, LONGER_WINS, ORACLE } from './baselines/description';
import type { MethodDescription } from './description';
import { DYNAMIC_RUBRIC } from './dynamic-rubric/description';

export const DESCRIPTIONS = {
  'dynamic-rubric': DYNAMIC_RUBRIC,
  fixed: FIXED,
  'best-fixed': BEST_FIXED,
  'longer-wins': LONGER_WINS,
  oracle: ORACLE,
} satisfies Record<string, MethodDescription>;

export type MethodName = keyof typeof DESCRIPTIONS;
export const METHOD_NAMES = Object.keys(DESCRIPTIONS) as MethodName[];
