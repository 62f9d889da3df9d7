// An agent's steps as a log of verdicts, so that step scores are compared as any judge's are.
import { group as groupBy } from 'd3-array';
import type { Dimension } from '../../core/agent-views';
import { opening } from '../../core/format';
import { perObject } from '../../core/memo';
import type { Trajectory, TrajectoryStep } from '../../core/trajectory';
import { logOf } from '../../data/convert';
import type { StepScore } from '../../data/import/step-scores';
import type { TrajectorySet } from '../../data/import/trajectories';
import { logOfRows } from '../../data/logs/builder';
import type { Log } from '../../data/logs/log';
import type { LogRow } from '../../data/logs/row';
import type { Data } from '../../data/sources';
import { judgeByRules, kindOf, templateFor } from '../../methods/adarubric/templates';

const RULES = 'built-in rules';
/** The steps from this one on share a tag. */
const LAST_TAGGED = 20;
/** A person who judges a step is shown this many before it, each cut to this length. */
const CONTEXT = { steps: 3, characters: 600 };

const textOf = ({ action, input, observation }: TrajectoryStep): string =>
  `${action}: ${input}${observation && `\n→ ${observation}`}`;

function promptOf({ task, steps }: Trajectory, place: number): string {
  const from = Math.max(0, place - CONTEXT.steps);
  const before = steps
    .slice(from, place)
    .map((step, k) => `Step ${from + k + 1}, ${opening(textOf(step), CONTEXT.characters)}`);
  return [task, ...before].join('\n\n');
}

/** Each step is an answer, each dimension a criterion, and each task a prompt. The tries' steps in one place are a group. */
const stepLog = perObject(({ title, rows }: TrajectorySet): Log => {
  const tasks = [...groupBy(rows, ({ trajectory }) => trajectory.taskId).values()];
  const templates = tasks.map((tries) => {
    const trajectories = tries.map(({ trajectory }) => trajectory);
    return templateFor(kindOf(trajectories), trajectories[0], Infinity);
  });
  // A dimension is known by its name, however it is capitalised, and worded as it is first described.
  const wordings = new Map<string, string>();
  const wordingOf = ({ name, description }: Pick<Dimension, 'name' | 'description'>): string => {
    const wording = wordings.get(name.toLowerCase()) ?? (description ? `${name}: ${description}` : name);
    wordings.set(name.toLowerCase(), wording);
    return wording;
  };
  rows.forEach(({ recorded }) => recorded?.dimensions.forEach(wordingOf));
  templates.forEach(({ dimensions }) => dimensions.forEach(wordingOf));

  const taskOf: number[] = [];
  const answers = tasks.flatMap((tries, task) =>
    tries.flatMap(({ trajectory, recorded }) => {
      const given = groupBy(recorded?.scores ?? [], ({ stepId }) => stepId);
      const ruled = judgeByRules(templates[task], trajectory);
      return trajectory.steps.map((step, place): LogRow => {
        const scores: Omit<StepScore, 'stepId'>[] = [
          ...(given.get(step.id) ?? []),
          ...ruled[place].map((score) => ({ ...score, judge: RULES })),
        ];
        const tags = [place + 1 < LAST_TAGGED ? `step ${place + 1}` : `step ${LAST_TAGGED} and later`];
        taskOf.push(task);
        return {
          prompt: promptOf(trajectory, place),
          // A criterion's tags belong to its prompt, so each place is a prompt until the log is built.
          promptKey: `${task} ${place}`,
          completion: textOf(step),
          source: trajectory.id,
          criteria: scores
            .filter(({ confidence }) => confidence > 0)
            .map(({ dimension: name, score: met, judge, rationale: reason }) => ({
              ...{ text: wordingOf({ name, description: '' }), weight: 1, scale: [1, 5] },
              ...{ met, judge, reason, tags },
            })),
        };
      });
    }),
  );

  // Steps of one task err together, so intervals are taken over tasks.
  const log = logOfRows(title, answers);
  const taskOfPrompt = new Map(Array.from(log.answers.prompt, (prompt, answer) => [prompt, taskOf[answer]]));
  return {
    ...log,
    prompts: tasks.map(([{ trajectory }]) => trajectory.taskId),
    criteria: log.criteria.map((criterion) => ({ ...criterion, prompt: taskOfPrompt.get(criterion.prompt) as number })),
    answers: { ...log.answers, prompt: Int32Array.from(taskOf) },
  };
});

/** The log whose judges are compared. */
export const judgedLog = (data: Data): Log => (data.kind === 'trajectories' ? stepLog(data) : logOf(data));
