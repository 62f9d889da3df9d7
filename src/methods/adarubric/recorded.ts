// Step scores that came with the trajectories, in place of a writer and a judge.
import { group as groupBy } from 'd3-array';
import { uniq } from 'es-toolkit';
import type { TaskRubric } from '../../core/agent-views';
import { Refusal } from '../../core/refusal';
import { sum } from '../../core/statistics';
import type { TrajectorySet } from '../../data/import/trajectories';
import { namesPerson } from '../../data/logs/people';
import type { Verdicts } from './pipeline';

/** Those of the file's first judge who is no person, or else of its first person. A dimension that a step was not scored on does not apply to it. */
export function recordedVerdicts({ title, rows }: TrajectorySet): { rubrics: TaskRubric[]; verdicts: Verdicts[] } {
  const judges = uniq(rows.flatMap(({ recorded }) => recorded?.scores.map(({ judge }) => judge) ?? []));
  const judge = judges.find((name) => !namesPerson(name)) ?? judges.at(0);
  if (judge === undefined) throw new Refusal(`${title} holds no recorded step scores; choose another judge.`);
  const theirs = rows.map(({ recorded }) => recorded?.scores.filter((score) => score.judge === judge) ?? []);

  const shared = new Map<string, TaskRubric>();
  const rubrics = rows.map(({ recorded }, i) => {
    const dimensions = uniq(theirs[i].map(({ dimension }) => dimension))
      .sort()
      .map(
        (name) =>
          recorded?.dimensions.find((described) => described.name === name) ?? {
            ...{ name, description: '', weight: 1 },
            levels: Array<string>(5).fill(''),
          },
      );
    const total = sum(dimensions.map(({ weight }) => weight));
    const key = JSON.stringify(dimensions);
    const rubric = shared.get(key) ?? {
      title: `Scores by “${judge}”`,
      origin: 'recorded',
      dimensions: dimensions.map((dimension) => ({ ...dimension, weight: dimension.weight / total })),
    };
    shared.set(key, rubric);
    return rubric;
  });

  const verdicts = rows.map(({ trajectory }, i): Verdicts => {
    if (theirs[i].length === 0) return { problem: `the file has no score of it by “${judge}”` };
    const byStep = groupBy(theirs[i], ({ stepId }) => stepId);
    return trajectory.steps.map(({ id }) =>
      rubrics[i].dimensions.map(({ name }) => {
        const { score = 3, confidence = 0, rationale } = byStep.get(id)?.find((one) => one.dimension === name) ?? {};
        return { dimension: name, score, confidence, rationale };
      }),
    );
  });
  return { rubrics, verdicts };
}
