import { z } from 'zod';
import { describeIssue, parseJson } from '../core/json';
import { LIMITS } from '../core/limits';
import { messageOf, Refusal } from '../core/refusal';
import type { Rubric } from './criterion';
import { ruleByWording } from './library';
import { MEASURE_NAMES } from './measures';

const measure = z.enum(MEASURE_NAMES);
const wording = z
  .string()
  .overwrite((text) => text.replace(/\s+/g, ' '))
  .trim()
  .min(1)
  .max(2000);

const ruleSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['atLeast', 'below']), measure, value: z.number() }),
  z.object({ kind: z.enum(['aboveGroup', 'belowGroup', 'topOfGroup']), measure }),
  z.object({ kind: z.literal('mentions'), phrase: wording.max(200) }),
  z.object({ kind: z.literal('makesPoint'), sentence: wording }),
]);

const criterionSchema = z
  .object({ text: wording, weight: z.number().min(-1e6).max(1e6), rule: ruleSchema.nullish() })
  .transform(({ text, weight, rule }) => ({ text, weight, rule: rule ?? ruleByWording(text) }));

/** A criterion with no rule gets the one that its wording names, if any. */
export const rubricSchema = z.object({
  criteria: z
    .array(criterionSchema)
    .max(LIMITS.criteria, `a rubric holds at most ${LIMITS.criteria} criteria`)
    .refine(
      (criteria) => criteria.some(({ weight }) => weight !== 0),
      'at least one criterion needs a weight other than 0',
    )
    .refine(
      (criteria) => new Set(criteria.map(({ text }) => text)).size === criteria.length,
      'two criteria have the same text',
    ),
});

export async function readRubricFile(file: File): Promise<Rubric> {
  try {
    if (file.size > 10e6) throw new Error('it is far larger than a rubric can be');
    const parsed = rubricSchema.safeParse(parseJson(await file.text()));
    if (!parsed.success) throw new Error(describeIssue(parsed.error));
    return parsed.data;
  } catch (error) {
    throw new Refusal(
      `${file.name} is not a rubric (${messageOf(error)}); the format is {"criteria": [{"text": "…", "weight": 1}]}.`,
    );
  }
}
