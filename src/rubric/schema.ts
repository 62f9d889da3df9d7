import { z } from 'zod';
import { describeIssue } from '../core/json';
import { LIMITS } from '../core/limits';
import type { Rubric } from './criterion';
import { ruleByWording } from './library';
import { MEASURE_NAMES } from './measures';

export const MAX_PARTS = 8;

const measure = z.enum(MEASURE_NAMES);
const wording = z
  .string()
  .overwrite((text) => text.replace(/\s+/g, ' '))
  .trim()
  .min(1)
  .max(2000);

const simpleRule = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['atLeast', 'below']), measure, value: z.number() }),
  z.object({ kind: z.enum(['aboveGroup', 'belowGroup', 'topOfGroup']), measure }),
  z.object({ kind: z.literal('mentions'), phrase: wording.max(200) }),
  z.object({ kind: z.literal('avoids'), phrase: wording.max(200) }),
  z.object({ kind: z.literal('makesPoint'), sentence: wording }),
]);

const ruleSchema = z.discriminatedUnion('kind', [
  ...simpleRule.options,
  z.object({ kind: z.enum(['anyOf', 'allOf']), rules: z.array(simpleRule).min(1).max(MAX_PARTS) }),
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

/** Throws the first thing wrong with a rubric in the lab's own format. */
export function parseRubric(value: unknown): Rubric {
  const parsed = rubricSchema.safeParse(value);
  if (!parsed.success) throw new Error(describeIssue(parsed.error));
  return parsed.data;
}
