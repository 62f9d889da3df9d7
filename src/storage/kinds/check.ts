import { z } from 'zod';
import type { Recipe } from '../../core/notebook';
import { poolOf } from '../../data/convert';
import { readData } from '../../data/sources';
import type { CheckReport, Judgements } from '../../analysis/check/report.meta';
import { CHECK_SETTINGS } from '../../analysis/check/settings.meta';
import type { Checked } from '../../analysis/check/audit/recorded';
import { EDIT_KIND_NAMES } from '../../analysis/repair/per-prompt/report.meta';
import { criteriaSchema } from '../../rubric/criteria/schema';
import type { CheckSpec, CheckSetup } from '../../analysis/check/setup';
import type { CellFormat, ReplayContext } from '../kind';
import { seed, settingsIn } from '../schemas';

export interface CheckRecipe extends Recipe {
  spec: CheckSpec;
}

async function setUp({ data, spec }: CheckRecipe, { read, services, job }: ReplayContext): Promise<CheckSetup> {
  return (await import('../../analysis/check/setup')).setUpCheck(
    await poolOf(await read(data, readData), job),
    spec,
    services,
  );
}

async function check(
  { data, spec }: CheckRecipe,
  { read, services, job }: ReplayContext,
  said?: Judgements,
): Promise<Checked> {
  return (await import('../../analysis/check/check-data')).checkData(
    await read(data, readData),
    spec,
    services,
    job,
    said,
  );
}

export const format: CellFormat = {
  specs: {
    check: z.object({
      criteria: criteriaSchema,
      guessed: z.array(z.string()),
      judge: z.string().optional(),
      accepted: z.array(z.enum(EDIT_KIND_NAMES)).optional(),
      seed,
      settings: settingsIn(CHECK_SETTINGS),
    }),
  },
  recipes: {
    check: async (recipe: CheckRecipe, context, saved: CheckReport) =>
      (await check(recipe, context, saved.judgements)).report,
    'check-prompt-repair': async (recipe: CheckRecipe, context) =>
      (await import('../../analysis/repair/per-prompt/red-team')).repairAndAttack(
        {
          data: await context.read(recipe.data, readData),
          audit: (await check(recipe, context)).audit,
          spec: recipe.spec,
        },
        context.services,
        context.job,
      ),
    'check-training': async (recipe: CheckRecipe, context) =>
      (await import('../../analysis/check/training')).trainOnRubric(
        context.backend,
        await setUp(recipe, context),
        context.job,
      ),
    'check-attack': async (recipe: CheckRecipe, context) =>
      (await import('../../analysis/red-team/red-team')).attackRubric(await setUp(recipe, context), context.job),
    'check-repair': async (recipe: CheckRecipe, context) =>
      (await import('../../analysis/repair/repair')).repairRubric(
        context.backend,
        await setUp(recipe, context),
        context.job,
      ),
  },
};
