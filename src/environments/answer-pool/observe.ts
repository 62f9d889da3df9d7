import { chunk } from 'es-toolkit';
import type { Random } from '../../core/random';
import type { Metrics } from '../../core/run';
import type { Policy, Sampled, Verifier } from '../../models/roles';
import type { Group } from '../../rubric/text/group';
import type { HeldOutCheck } from '../generation/held-out';
import type { Grades, Reward } from './context';
import type { PoolSettings } from './settings.meta';
import type { LabelledTask } from './split';

/** What it takes to answer a prompt and to grade the answers. */
export interface PoolModels {
  settings: PoolSettings;
  random: Random;
  policy: Policy;
  verifier: Verifier;
  reward: Reward;
  /** Makes another verifier judge the run's learned criteria too, as `verifier` does. */
  withLearned(verifier: Verifier): Verifier;
  /** Present when the policy writes its answers, which then have no labels. */
  heldOut?: HeldOutCheck;
}

/** What the models do with one test prompt. */
export interface Observation extends Grades, LabelledTask {
  /** For each answer in the pool. */
  probabilities: number[];
  group: Group;
  /** Where the policy wrote the group: the held-out check of each answer, and its own metrics on the batch. */
  checks?: Metrics[];
  measured?: Metrics;
}

/** Prompts in a batch, to bound the size of a tensor. */
export const OBSERVED_AT_ONCE = 128;

export async function gradeGroups({ reward }: PoolModels, groups: Sampled[], random?: Random): Promise<Grades[]> {
  return reward.grade(groups, await reward.write?.(groups, random));
}

/** Uses the same draws in every round, so that only a change in the models changes what is seen. */
export async function observe(models: PoolModels, tasks: LabelledTask[]): Promise<Observation[]> {
  const observations: Observation[] = [];
  for (const batch of chunk(tasks, OBSERVED_AT_ONCE)) {
    const { outputs, distributions, measure } = await models.policy.sample(
      batch.map(({ task }) => task),
      models.settings.groupSize,
      models.random.at('test', 'answers'),
    );
    const grades = await gradeGroups(models, outputs, models.random.at('test', 'rubrics'));
    const measured = await measure?.();
    for (const [i, prompt] of batch.entries()) {
      const { group } = outputs[i];
      const checks = await models.heldOut?.(group.answers);
      observations.push({ ...prompt, probabilities: distributions?.[i] ?? [], group, checks, measured, ...grades[i] });
    }
  }
  return observations;
}
