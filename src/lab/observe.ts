import type { Random } from '../core/random';
import { chunks } from '../core/statistics';
import type { LabelledTask } from '../data/split';
import type { Grades } from '../methods/method';
import type { Sampled } from '../models/players';
import type { Group } from '../rubric/group';
import type { Players } from './players';

/** What the players do with one test prompt. */
export interface Observation extends Grades {
  task: LabelledTask;
  /** For each answer in the pool. */
  probabilities: number[];
  group: Group;
}

/** Prompts in a batch, to bound the size of a tensor. */
export const OBSERVED_AT_ONCE = 128;

export async function gradeGroups({ reward }: Players, groups: Sampled[], random?: Random): Promise<Grades[]> {
  return reward.grade(groups, await reward.write?.(groups, random));
}

/** Uses the same draws in every round, so that only a change in the players changes what is seen. */
export async function observe(players: Players, tasks: LabelledTask[]): Promise<Observation[]> {
  const observations: Observation[] = [];
  for (const batch of chunks(tasks, OBSERVED_AT_ONCE)) {
    const { outputs, distributions = [] } = await players.policy.sample(
      batch,
      players.settings.groupSize,
      players.random.at('test', 'answers'),
    );
    const grades = await gradeGroups(players, outputs, players.random.at('test', 'rubrics'));
    batch.forEach((task, i) =>
      observations.push({ task, probabilities: distributions[i], group: outputs[i].group, ...grades[i] }),
    );
  }
  return observations;
}
