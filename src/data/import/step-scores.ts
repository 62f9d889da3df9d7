// Scores that a judge or a person has already given to an agent's steps.
import { memoize } from 'es-toolkit';
import { z } from 'zod';
import type { Dimension, DimensionScore } from '../../core/agent-views';
import { plainKey } from '../../core/json';
import { droppedFields, parse, text } from './trajectory-fields';

/** One judge's score of one step on one dimension. */
export interface StepScore extends DimensionScore {
  judge: string;
  stepId: number;
}

export interface RecordedScores {
  scores: StepScore[];
  /** What the record says of the rubric, if it has one. */
  dimensions: Dimension[];
}

/** What a judge with no name is called. */
const UNNAMED = 'recorded';

const numeric = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> =>
  z.preprocess(
    (value) => (typeof value !== 'string' ? value : value.trim() ? Number(value.normalize('NFKC')) : undefined),
    schema,
  );
const name = text.pipe(z.string().trim().min(1, 'it is empty'));
const LEVEL = 'expected a whole score from 1 to 5';

export const stepId = numeric(z.int().nonnegative());
const mark = z.object({
  score: numeric(z.int(LEVEL).min(1, LEVEL).max(5, LEVEL)),
  confidence: numeric(z.number().min(0).max(1).nullish()).optional(),
  rationale: text,
});
const about = z.object({ trajectory_id: name, task_id: text, judge: text });

/** A label as a spreadsheet's row has it. */
const single = about.extend({ ...mark.shape, step_id: stepId, dimension: name });

/** AdaRubric's own record of a trajectory's evaluation. */
const evaluation = about.extend({
  step_evaluations: z.array(
    z.object({ step_id: stepId, dimension_scores: z.array(mark.extend({ dimension_name: name })) }),
  ),
  rubric_used: z
    .object({
      dimensions: z.array(
        z.object({
          name,
          description: text,
          weight: z.number().positive().default(1),
          scoring_criteria: z.record(z.string(), text).default({}),
        }),
      ),
    })
    .nullish(),
});

export type ScoresRecord = RecordedScores & { of: string; unused: string[] };

const holdsSteps = (record: object): boolean => 'steps' in record || 'messages' in record || 'traj' in record;

/** Whether a record is plainly one of these, in a file that is not yet known to be an agent's. */
export const isStepScores = (record: object): boolean =>
  !holdsSteps(record) &&
  'trajectory_id' in record &&
  ('step_evaluations' in record || ['step_id', 'dimension', 'score'].every((field) => field in record));

/** Undefined for a record of another kind. Throws the reason for which one of this kind is refused. */
export function readStepScores(record: object): ScoresRecord | undefined {
  if (holdsSteps(record)) return undefined;
  const scoreOf = (judge: string, stepId: number, dimension: string, given: z.infer<typeof mark>): StepScore => ({
    ...{ judge: judge.trim() || UNNAMED, stepId, dimension, score: given.score, confidence: given.confidence ?? 1 },
    ...(given.rationale && { rationale: given.rationale }),
  });
  if ('step_evaluations' in record) {
    const parsed = parse(evaluation, record);
    return {
      of: parsed.trajectory_id,
      scores: parsed.step_evaluations.flatMap(({ step_id, dimension_scores }) =>
        dimension_scores.map((given) => scoreOf(parsed.judge, step_id, given.dimension_name, given)),
      ),
      dimensions: (parsed.rubric_used?.dimensions ?? []).map(({ scoring_criteria, ...dimension }) => ({
        ...dimension,
        levels: [1, 2, 3, 4, 5].map((level) => scoring_criteria[level] ?? ''),
      })),
      unused: droppedFields(record, parsed),
    };
  }
  if (!('step_id' in record && 'score' in record)) return undefined;
  const parsed = parse(single, record);
  const scores = [scoreOf(parsed.judge, parsed.step_id, parsed.dimension, parsed)];
  return { of: parsed.trajectory_id, scores, dimensions: [], unused: droppedFields(record, parsed) };
}

/** Names that differ only in case, spacing or closing punctuation are one name, spelled as it first appears. */
function speller(): (name: string) => string {
  const getCacheKey = (name: string): string => plainKey(name.normalize('NFKC').replace(/[.,;:]+$/, ''));
  return memoize((name: string) => name, { getCacheKey });
}

/** People type a judge or a dimension anew on each row, and a slip would split its scores in two. */
export function spelledAlike(records: ScoresRecord[]): ScoresRecord[] {
  const [judgeOf, dimensionOf] = [speller(), speller()];
  return records.map((record) => ({
    ...record,
    dimensions: record.dimensions.map((dimension) => ({ ...dimension, name: dimensionOf(dimension.name) })),
    scores: record.scores.map((one) => ({ ...one, judge: judgeOf(one.judge), dimension: dimensionOf(one.dimension) })),
  }));
}
