// Joins each method to its environment. Code is loaded when it runs, so that a lesson on a pool starts without the agent's.
import type { ScoringReport } from '../core/run';
import type { Schema } from '../core/settings';
import type { Trajectory } from '../core/trajectory';
import type { TrajectorySet } from '../data/import/trajectories';
import { dataAs, type Data } from '../data/sources';
import type { Context, Method } from '../environments/answer-pool/context';
import type { Environment, Plan, Setup } from '../environments/environment';
import type { AgentContext, AgentMethod } from '../environments/search-agent/context';
import type { Cost } from '../models/llm/model';
import { bestFixed, fixed, heaviestCriteria, longerWins, oracle, randomCriteria } from './baselines/methods';
import { dynamicRubric } from './dynamic-rubric/method';
import { evoLm } from './evolm/method';
import { evoRubrics } from './evorubrics/method';
import type { MethodName } from './list.meta';

export interface MethodCode {
  open(setup: Setup, data: Data): Promise<Environment>;
  /** For a method that `scoresTrajectories`. */
  score?(set: TrajectorySet, setup: Omit<Setup, 'state'>): Promise<ScoringReport>;
  /** For a method whose calls a dry run cannot count: what so many rounds cost, judging by a sample of episodes. */
  countCalls?(sample: Trajectory[], data: Data, plan: Plan): Promise<(rounds: number) => Cost>;
}

// A method's context has the settings of its description, which extend its environment's.

export function onPool<S extends Schema>(create: Method<S>): MethodCode {
  return {
    async open(setup, data) {
      const { PoolEnvironment } = await import('../environments/answer-pool/environment');
      const pool = dataAs(data, ['pool'], setup.plan.method.title);
      return PoolEnvironment.open(setup, pool, (context) => create(context as Context<S>));
    },
  };
}

function onQuestions<S extends Schema>(load: () => Promise<AgentMethod<S>>): MethodCode {
  return {
    async open(setup, data) {
      const [{ SearchEnvironment }, create] = await Promise.all([
        import('../environments/search-agent/environment'),
        load(),
      ]);
      const set = dataAs(data, ['questions'], setup.plan.method.title);
      return SearchEnvironment.open(setup, set, (context) => create(context as AgentContext<S>));
    },
  };
}

export const METHOD_CODE: Record<MethodName, MethodCode> = {
  'dynamic-rubric': onPool(dynamicRubric),
  evorubrics: onPool(evoRubrics),
  evolm: onPool(evoLm),
  fixed: onPool(fixed),
  'best-fixed': onPool(bestFixed),
  'heaviest-criteria': onPool(heaviestCriteria),
  'random-criteria': onPool(randomCriteria),
  'longer-wins': onPool(longerWins),
  oracle: onPool(oracle),
  arco: onQuestions(async () => (await import('./arco/method')).arco),
  adarubric: {
    ...onQuestions(async () => (await import('./adarubric/method')).adaRubric),
    score: async (...input) => (await import('./adarubric/score-trajectories')).scoreTrajectories(...input),
    countCalls: async (...input) => (await import('./adarubric/cost')).countCalls(...input),
  },
  'outcome-only': onQuestions(async () => (await import('./baselines/outcome-only')).outcomeOnly),
  'step-oracle': onQuestions(async () => (await import('./baselines/step-oracle')).stepOracle),
};
