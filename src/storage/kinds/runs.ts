import { z } from 'zod';
import { MAX_RUN_SEEDS, MAX_RUN_VARIANTS, MAX_VARIANTS, type Recipe } from '../../core/notebook';
import type { RoundRecord } from '../../core/run';
import { resolveSettings, type SettingValues } from '../../core/settings';
import { poolOf, trainingData } from '../../data/convert';
import { readData } from '../../data/sources';
import { planOf, type RunSpec } from '../../engine/plan';
import { runSeed } from '../../engine/run-seeds';
import { playSegments, type Segment } from '../../engine/segments';
import { environmentOf, METHOD_NAMES, METHODS, type MethodName } from '../../methods/list.meta';
import { rubricSchema } from '../../rubric/criteria/schema';
import type { CellFormat } from '../kind';
import { passing, seed, settingValues } from '../schemas';

export interface RoundsRecipe extends Recipe {
  /** Names this run's checkpoints, so that they never pass for those of another. */
  id: string;
  segments: Segment[];
}

export interface SeedRecipe extends Recipe {
  spec: RunSpec;
}

const method = z.enum(METHOD_NAMES);
const weighted = z.object({ text: z.string(), weight: z.number() });
const edits = z.object({
  pinned: z
    .array(weighted.loose())
    .refine(
      (criteria) =>
        criteria.every((criterion) => rubricSchema.safeParse({ criteria: [{ ...criterion, weight: 1 }] }).success),
      'a pinned criterion is not valid',
    ),
  banned: z.array(z.string()),
  reweighted: z.array(weighted),
});
const variantName = z.string().min(1).max(40).optional();
const variantSpec = z.object({
  method,
  settings: settingValues,
  rubric: rubricSchema.optional(),
  edits: edits.optional(),
});
const runSpec = variantSpec
  .extend({ seed })
  .superRefine(passing((spec) => resolveSettings(METHODS[spec.method].settings, spec.settings)));
const fork = z.object({
  title: z.string(),
  changes: z.array(z.string()),
  before: z.array(z.object({ spec: runSpec, until: z.int().min(0) })).min(1),
});

function checkVariants(variants: { method: MethodName; settings: SettingValues }[], shared: SettingValues): void {
  if (new Set(variants.map((variant) => environmentOf(variant.method))).size > 1)
    throw new Error('its methods need different kinds of data');
  for (const variant of variants) resolveSettings(METHODS[variant.method].settings, { ...shared, ...variant.settings });
}

const replayRounds: NonNullable<CellFormat['recipes']>[string] = async (
  { data, segments }: RoundsRecipe,
  { backend, services, read, job },
  saved: RoundRecord[],
) =>
  playSegments(
    { backend, services, recordsSteps: saved.some(({ steps }) => steps) },
    await trainingData(await read(data, readData), job),
    segments,
    { last: saved.length - 1, ids: saved[0].ids },
    job,
  );

export const format: CellFormat = {
  specs: {
    run: z
      .object({
        seed,
        seeds: z.int().min(1).max(MAX_RUN_SEEDS).optional(),
        shared: settingValues,
        variants: z
          .array(variantSpec.extend({ name: variantName, fork: fork.optional() }))
          .min(1)
          .max(MAX_RUN_VARIANTS),
      })
      .superRefine(passing(({ variants, shared }) => checkVariants(variants, shared))),
    compare: z
      .object({
        methods: z
          .array(z.strictObject({ method, settings: settingValues, name: variantName }))
          .min(1)
          .max(MAX_VARIANTS),
        shared: settingValues,
        seeds: z.string(),
        axes: z.array(z.object({ key: z.string(), values: z.string() })).max(2),
        target: z.string(),
      })
      .superRefine(passing(({ methods, shared }) => checkVariants(methods, shared))),
  },
  recipes: {
    rounds: replayRounds,
    // A Run cell's further seeds. They keep only their curves, so nothing can be exported from them.
    curves: replayRounds,
    async seed({ data, target, spec }: SeedRecipe, { backend, services, read, job }) {
      const targets = target && [await poolOf(await read(target, readData), job)];
      return runSeed(
        { backend, services },
        { data: await trainingData(await read(data, readData), job), targets },
        planOf(spec),
        job,
      );
    },
  },
};
