import { z } from 'zod';
import { count } from '../core/format';
import { describeIssue } from '../core/json';
import { LIMITS } from '../core/limits';
import type { Step, Trajectory } from '../core/trajectory';
import { countedNotes } from './notes';
import type { RefusedRow } from './pool';

export type { Step, Trajectory };

/** How a trajectory turned out stands beside it, never in it, so that no judge can be handed it. */
export interface TrajectoryRow {
  trajectory: Trajectory;
  /** The environment's verdict: 1 or 0, or any reward. */
  outcome?: number;
  /** People's rating, on any scale. */
  rating?: number;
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
export type TrajectoryRecord = TrajectoryRow | Pick<Trajectory, 'taskId' | 'task' | 'context' | 'domain' | 'tools'>;

/** The action of a step in which the agent speaks to the user. */
export const REPLY = 'reply';
const MAX_STEPS = 10_000;

const limited = z
  .string()
  .max(LIMITS.textCharacters, `a text holds at most ${count(LIMITS.textCharacters)} characters`);

/** Text as it is; the text parts of a chat message, joined; anything else as JSON. */
function asText(value: unknown): string {
  if (value === null || value === undefined) return '';
  if (typeof value === 'string') return value;
  const parts = z.array(z.object({ type: z.string(), text: z.string().optional() })).safeParse(value).data;
  return parts?.some(({ text }) => text !== undefined)
    ? parts.flatMap(({ text }) => text ?? []).join('\n')
    : JSON.stringify(value);
}

const text = z.unknown().optional().transform(asText).pipe(limited);

/** Spreadsheets and scripts write numbers and booleans as text, and a missing value in many ways. */
const label = z.preprocess((value) => {
  const word = asText(value).trim().toLowerCase();
  return /^(|nan|n\/a|null|none)$/.test(word) ? undefined : Number(word === 'true' || (word !== 'false' && word));
}, z.number('expected a number, true or false').optional());

const labels = z.object({ outcome: label, reward: label, success: label, rating: label, human_rating: label });
const labelsOf = (own: Partial<z.infer<typeof labels>>): Omit<TrajectoryRow, 'trajectory'> => ({
  outcome: own.outcome ?? own.reward ?? own.success,
  rating: own.rating ?? own.human_rating,
});

const call = z.object({ name: z.string().regex(/\S/, 'it is empty'), arguments: text });
const messages = z.array(
  z.object({
    role: z
      .string()
      .trim()
      .toLowerCase()
      .pipe(z.enum(['system', 'developer', 'user', 'human', 'assistant', 'tool', 'function'])),
    content: text,
    reasoning_content: text,
    tool_calls: z.array(z.object({ id: text, function: call })).nullish(),
    function_call: call.nullish(),
    tool_call_id: text,
  }),
);

const chatSchema = labels.extend({
  id: text,
  task_id: text,
  trial: text,
  domain: text,
  messages: messages.optional(),
  traj: messages.optional(),
});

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
        step_id: z.preprocess((id) => (typeof id === 'string' && id.trim() ? Number(id) : id), z.int().nonnegative()),
        thought: text,
        action: text.pipe(z.string().regex(/\S/, 'it is empty')),
        action_input: text,
        observation: text,
      }),
    )
    .refine(
      (steps) => steps.every(({ step_id }, i) => i === 0 || step_id > steps[i - 1].step_id),
      'step ids must rise',
    ),
  final_answer: text,
  metadata: labels.nullish(),
});

function parse<Value>(schema: z.ZodType<Value>, record: unknown): Value {
  const parsed = schema.safeParse(record);
  if (!parsed.success) throw new Error(describeIssue(parsed.error));
  return parsed.data;
}

/** Each tool call is a step, and so is each reply to the user. What follows either is its observation. */
function fromChat(record: unknown, row: number): TrajectoryRow {
  const { id, task_id, trial, domain, traj, messages = traj, ...own } = parse(chatSchema, record);
  if (!messages) throw new Error('it has no messages');
  const steps: Step[] = [];
  const [context, task]: string[][] = [[], []];
  let waiting: { id: string; step: Step }[] = [];
  const add = (action: string, input: string, thought: string): Step =>
    steps[steps.push({ id: steps.length, thought, action, input, observation: '' }) - 1];
  const observe = (step: Step, seen: string): void => {
    step.observation += (step.observation && '\n') + seen;
  };
  for (const { role, content, reasoning_content, tool_calls, function_call, tool_call_id } of messages) {
    const last = steps.at(-1);
    if (role === 'assistant') {
      const calls = tool_calls?.length ? tool_calls : function_call ? [{ id: '', function: function_call }] : [];
      const thought = [reasoning_content, content].filter(Boolean).join('\n');
      // Real logs reuse call ids from turn to turn, so a result is looked for among the latest calls only.
      waiting = calls.map(({ id, function: tool }, i) => ({
        id,
        step: add(tool.name, tool.arguments, i ? '' : thought),
      }));
      if (calls.length === 0 && content.trim()) add(REPLY, content, reasoning_content);
    } else if (role === 'system' || role === 'developer') context.push(content);
    else if (role === 'tool' || role === 'function') {
      const [asked] = waiting.splice(
        Math.max(
          0,
          waiting.findIndex(({ id }) => id === tool_call_id),
        ),
        1,
      );
      if (!asked) throw new Error('a tool’s result follows no call');
      observe(asked.step, content);
    } else if (last) observe(last, content);
    else task.push(content);
  }
  const trajectory: Trajectory = {
    id: id || (task_id && trial ? `${task_id}-${trial}` : `row ${row}`),
    taskId: task_id,
    task: task.join('\n\n'),
    context: context.join('\n\n'),
    domain,
    tools: [],
    steps,
  };
  return { trajectory, ...labelsOf(own) };
}

function fromAdaRubric(record: unknown, row: number): TrajectoryRecord {
  const { task_id, instruction, task, domain, context, expected_tools } = parse(adaTask, record);
  const about = { taskId: task_id, task: instruction || task, context, domain, tools: expected_tools ?? [] };
  if (instruction && task_id && !Object.hasOwn(record as object, 'steps')) return about;
  const { trajectory_id, steps, final_answer, metadata, ...own } = parse(adaSchema, record);
  const [outer, inner] = [labelsOf(own), labelsOf(metadata ?? {})];
  // The answer stands outside the steps here, where no judge would see it.
  const last = steps.at(-1);
  if (last && !last.action_input.includes(final_answer))
    steps.push({ step_id: last.step_id + 1, thought: '', action: REPLY, action_input: final_answer, observation: '' });
  return {
    trajectory: {
      id: trajectory_id || `row ${row}`,
      ...about,
      steps: steps.map(({ step_id, action_input, ...step }) => ({ id: step_id, input: action_input, ...step })),
    },
    outcome: outer.outcome ?? inner.outcome,
    rating: outer.rating ?? inner.rating,
  };
}

const usesTools = z
  .array(z.looseObject({}))
  .refine((turns) =>
    turns.some((turn) => turn.role === 'tool' || turn.function_call || asText(turn.tool_calls).length > 2),
  );

const SIGNS: [TrajectoryLayout, z.ZodType][] = [
  ['tau-bench', z.object({ traj: z.array(z.unknown()) })],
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
  const read = layout === 'adarubric' ? fromAdaRubric(record, row) : fromChat(record, row);
  if ('trajectory' in read) {
    const { length } = read.trajectory.steps;
    if (length === 0) throw new Error('the agent takes no step in it');
    if (length > MAX_STEPS) throw new Error(`a trajectory takes at most ${count(MAX_STEPS)} steps`);
  }
  return read;
}

/** Joins trajectories to their tasks, and gives each an id of its own. Those with no task id are grouped by their task's text. */
export function gatherTrajectories(records: TrajectoryRecord[]): Pick<TrajectorySet, 'rows' | 'notes'> {
  const tasks = new Map(
    records.flatMap((record) => ('trajectory' in record ? [] : [[record.taskId, record] as const])),
  );
  const unnamed = new Map<string, string>();
  const uses = new Map<string, number>();
  let renamed = 0;
  const rows = records
    .filter((record) => 'trajectory' in record)
    .map(({ trajectory: own, ...labels }): TrajectoryRow => {
      const trajectory = { ...own, ...(own.task ? {} : tasks.get(own.taskId)) };
      if (!own.taskId) {
        const key = JSON.stringify([own.context, own.task]);
        unnamed.set(key, (trajectory.taskId = unnamed.get(key) ?? `task ${unnamed.size + 1}`));
      }
      const use = (uses.get(own.id) ?? 0) + 1;
      uses.set(own.id, use);
      if (use > 1) [trajectory.id, renamed] = [`${own.id} (${use})`, renamed + 1];
      return { trajectory, ...labels };
    });
  const counted: [number, string][] = [
    [renamed, 'Trajectories that repeat an id, kept and numbered'],
    [rows.filter(({ trajectory }) => !trajectory.task.trim()).length, 'Trajectories whose task is not stated, kept'],
  ];
  return { rows, notes: countedNotes(counted) };
}
