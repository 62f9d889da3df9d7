import { BEST_FIXED, FIXED, LONGER_WINS, ORACLE } from './baselines/description';
import { bestFixed, fixed, longerWins, oracle } from './baselines/methods';
import type { MethodDescription } from './description';
import { DYNAMIC_RUBRIC } from './dynamic-rubric/description';
import { dynamicRubric } from './dynamic-rubric/method';
import { EVOLM } from './evolm/description';
import { evoLm } from './evolm/method';
import { EVORUBRICS } from './evorubrics/description';
import { evoRubrics } from './evorubrics/method';
import type { Training } from './method';

/** A method only composes the players that it is handed, so this list holds no tensor code and the page can load it. */
export const METHODS = {
  'dynamic-rubric': { ...DYNAMIC_RUBRIC, create: dynamicRubric },
  evorubrics: { ...EVORUBRICS, create: evoRubrics },
  evolm: { ...EVOLM, create: evoLm },
  fixed: { ...FIXED, create: fixed },
  'best-fixed': { ...BEST_FIXED, create: bestFixed },
  'longer-wins': { ...LONGER_WINS, create: longerWins },
  oracle: { ...ORACLE, create: oracle },
} satisfies Record<string, MethodDescription & { create(context: never): Training | Promise<Training> }>;

export type MethodName = keyof typeof METHODS;
export const METHOD_NAMES = Object.keys(METHODS) as MethodName[];

/** The method of a run on a pool. */
export const poolMethod = (name: MethodName): (typeof METHODS)[MethodName] => METHODS[name];
