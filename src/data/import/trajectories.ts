import { group as groupBy } from 'd3-array';
import { sumBy, uniq } from 'es-toolkit';
import { z } from 'zod';
import { count } from '../../core/format';
import { REPLY, type TrajectoryStep, type Trajectory } from '../../core/trajectory';
import { countedNotes, listed } from '../notes';
import type { RefusedRow } from '../pool';
import {
  readStepScores,
  spelledAlike,
  stepId,
  type RecordedScores,
  type ScoresRecord,
  type StepScore,
} from './step-scores';
import { readChat, usesTools, type Chat } from './trajectory-chat';
import { droppedFields, labels, labelsOf, parse, text, type Labels } from './trajectory-fields';

export type { TrajectoryStep, Trajectory };

/** How a trajectory turned out stands beside it, never in it, so that no judge can be handed it. */
export interface TrajectoryRow extends Labels {
  trajectory: Trajectory;
  /** The messages that it was read from, if it was a chat. */
  chat?: Chat;
  /** The step scores that the file has for it. */
  recorded?: RecordedScores;
}

export interface TrajectorySet {
  title: string;
  checksum: string;
  rows: TrajectoryRow[];
  refused: RefusedRow[];
  /** What was counted, changed or left out on the way in, a sentence each. */
  notes: string[];
}

export type TrajectoryLayout = 'openai-tools' | 'tau-bench' | 'adarubric';

/** AdaRubric keeps a task in a record of its own, which its trajectories name. */
type TaskRecord = Pick<Trajectory, 'taskId' | 'task' | 'context' | 'domain' | 'tools'>;
export type TrajectoryRecord = (TrajectoryRow | { about: TaskRecord } | ScoresRecord) & { unused: string[] };

const MAX_STEPS = 10_000;

const adaTask = z.object({
  task_id: text,
  instruction: text,
  task: text,
  domain: text,
  context: text,
  expected_tools: z.array(z.string()).nullish(),
});

const adaSchema = labels.extend({
  ...adaTask.shape,
  trajectory_id: text,
  steps: z
    .array(
      z.object({
        step_id: stepId,
        thought: text,
        action: text.pipe(z.string().regex(/\S/, 'it is empty')),
        action_input: text,
        observation: z.union([z.null(), text]).default(null),
      }),
    )
    .refine(
      (steps) => steps.every(({ step_id }, i) => i === 0 || step_id > steps[i - 1].step_id),
      'step ids must rise',
    ),
  final_answer: text,
  metadata: labels.nullish(),
});

function fromAdaRubric(record: unknown, row: number): TrajectoryRecord {
  const stated = parse(adaTask, record);
  const { task_id, instruction, task, domain, context, expected_tools } = stated;
  const about = { taskId: task_id, task: instruction || task, context, domain, tools: expected_tools ?? [] };
  if (instruction && task_id && !Object.hasOwn(record as object, 'steps'))
    return { about, unused: droppedFields(record, stated) };
  const parsed = parse(adaSchema, record);
  const { trajectory_id, final_answer, metadata } = parsed;
  const steps = parsed.steps.map(({ step_id, thought, action, action_input, observation }): TrajectoryStep => ({
    ...{ id: step_id, thought, action, input: action_input, observation: observation ?? '' },
    ...(observation === null && action !== REPLY && { status: 'no result' }),
  }));
  // The answer stands outside the steps here, where no judge would see it.
  const last = steps.at(-1);
  if (last && !last.input.includes(final_answer))
    steps.push({ id: last.id + 1, thought: '', action: REPLY, input: final_answer, observation: '' });
  const { unused, ...found } = labelsOf(parsed, 'metadata', metadata);
  return {
    trajectory: { id: trajectory_id || `row ${row}`, ...about, steps },
    ...found,
    unused: [...droppedFields(record, parsed), ...unused],
  };
}

const SIGNS: [TrajectoryLayout, z.ZodType][] = [
  ['tau-bench', z.object({ traj: z.array(z.unknown()) })],
  ['tau-bench', z.object({ messages: z.array(z.unknown()), reward_info: z.object({}) })],
  [
    'adarubric',
    z.object({ steps: z.array(z.looseObject({})).refine((steps) => steps.some((step) => 'action' in step)) }),
  ],
  ['openai-tools', z.object({ messages: usesTools })],
];

/** A file is in a layout if any of its records is: a chat in which the agent happened to call no tool shows no sign. */
export function trajectoryLayout(record: unknown): TrajectoryLayout | undefined {
  return SIGNS.find(([, sign]) => sign.safeParse(record).success)?.[0];
}

/** One record, with keys in lower case. Throws the reason for which it is refused. */
export function readTrajectory(layout: TrajectoryLayout, record: unknown, row: number): TrajectoryRecord {
  const read =
    readStepScores(record as object) ?? (layout === 'adarubric' ? fromAdaRubric(record, row) : readChat(record, row));
  if ('trajectory' in read) {
    const { length } = read.trajectory.steps;
    if (length === 0) throw new Error('the agent takes no step in it');
    if (length > MAX_STEPS) throw new Error(`a trajectory takes at most ${count(MAX_STEPS)} steps`);
  }
  return read;
}

/** Gives each row its step scores, and says what came of them. Of two by one judge on the same thing, the later counts. */
function joinScores(rows: TrajectoryRow[], records: ScoresRecord[]): string[] {
  const byTrajectory = groupBy(spelledAlike(records), ({ of }) => of);
  let [placed, kept] = [0, 0];
  for (const row of rows) {
    const theirs = byTrajectory.get(row.trajectory.id);
    if (!theirs) continue;
    const ids = new Set(row.trajectory.steps.map(({ id }) => id));
    const found = theirs.flatMap(({ scores }) => scores).filter((score) => ids.has(score.stepId));
    const keyOf = ({ judge, stepId, dimension }: StepScore): string => JSON.stringify([judge, stepId, dimension]);
    const scores = [...new Map(found.map((score) => [keyOf(score), score])).values()];
    row.recorded = { scores, dimensions: theirs.flatMap(({ dimensions }) => dimensions) };
    [placed, kept] = [placed + found.length, kept + scores.length];
  }
  const named = (field: 'judge' | 'dimension'): string =>
    listed(uniq(rows.flatMap(({ recorded }) => recorded?.scores.map((score) => `“${score[field]}”`) ?? [])));
  return countedNotes([
    [kept, `Step scores by ${named('judge')} on ${named('dimension')}, kept`],
    [
      sumBy(records, ({ scores }) => scores.length) - placed,
      'Step scores of a trajectory or a step that the file lacks, left out',
    ],
    [placed - kept, 'Step scores that a later one by the same judge replaces'],
  ]);
}

/** Joins trajectories to their tasks and their step scores, and gives each an id of its own. Those with no task id are grouped by their task's text. */
export function gatherTrajectories(records: TrajectoryRecord[]): Pick<TrajectorySet, 'rows' | 'notes'> {
  const tasks = new Map(records.flatMap((record) => ('about' in record ? [[record.about.taskId, record.about]] : [])));
  const unnamed = new Map<string, string>();
  const uses = new Map<string, number>();
  let renamed = 0;
  const rows = records
    .filter((record) => 'trajectory' in record)
    .map(({ trajectory: read, chat, outcome, rating }): TrajectoryRow => {
      const trajectory = { ...read, ...(read.task ? {} : tasks.get(read.taskId)) };
      if (!read.taskId) {
        const key = JSON.stringify([read.context, read.task]);
        unnamed.set(key, (trajectory.taskId = unnamed.get(key) ?? `task ${unnamed.size + 1}`));
      }
      const use = (uses.get(read.id) ?? 0) + 1;
      uses.set(read.id, use);
      if (use > 1) [trajectory.id, renamed] = [`${read.id} (${use})`, renamed + 1];
      return { trajectory, chat, outcome, rating };
    });
  const unanswered = rows.flatMap(({ trajectory }) => trajectory.steps.filter(({ status }) => status === 'no result'));
  const counted: [number, string][] = [
    [renamed, 'Trajectories that repeat an id, kept and numbered'],
    [rows.filter(({ trajectory }) => !trajectory.task.trim()).length, 'Trajectories whose task is not stated, kept'],
    [unanswered.length, 'Tool calls with no result, which do not count as successes'],
  ];
  const scored = joinScores(
    rows,
    records.filter((record) => 'scores' in record),
  );
  return { rows, notes: [...countedNotes(counted), ...scored] };
}

export const unusedFields = (records: TrajectoryRecord[]): string[] => [
  ...new Set(records.flatMap(({ unused }) => unused)),
];
