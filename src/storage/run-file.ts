import { z } from 'zod';
import { describeIssue, isFields, parseExactJson } from '../core/json';
import { decodeArrays } from '../core/json-arrays';
import type { Computation, DataRef, DataSpec } from '../core/notebook';
import { messageOf, Refusal } from '../core/refusal';
import { RUN_VERSION } from '../core/run';
import { DATA_NAMES, DATA_SETS } from '../data/sources';
import type { SeedRun, TrainedModels } from '../engine/run-seeds';
import { METHOD_NAMES } from '../methods/list.meta';
import { rubricSchema } from '../rubric/criteria/schema';
import { checked } from './formats';
import type { SeedRecipe } from './kinds/runs';
import { checkVersion } from './migrations/migrate.meta';
import { withFormerDefaults } from './migrations/pin-defaults.meta';
import { seed, settingValues } from './schemas';

const tensor = z.looseObject({ shape: z.array(z.int()), values: z.instanceof(Float32Array) });
const named = <Value extends z.ZodType>(value: Value): z.ZodRecord<z.ZodString, Value> => z.record(z.string(), value);

/** Names and shapes are checked as a run loads them. */
const trainedSchema = z.object({
  checkpoint: z.looseObject({
    round: z.int(),
    ids: named(z.array(z.string())),
    constants: named(z.unknown()),
    memory: named(z.unknown()),
    networks: named(z.object({ steps: z.int(), tensors: named(tensor) })),
  }),
  prompts: z.array(named(z.array(z.number().nullable())).nullish()),
});

const fileSchema = z.object({
  appVersion: z.string(),
  backend: z.enum(['webgpu', 'cpu']),
  method: z.enum(METHOD_NAMES),
  settings: settingValues,
  rubric: rubricSchema.optional(),
  models: named(z.string()).optional(),
  data: z.looseObject({
    title: z.string(),
    checksum: z.string(),
    imported: z.object({ layout: z.string(), map: named(z.string()).optional() }).optional(),
  }),
  runs: z
    .array(
      z.looseObject({
        seed,
        rounds: z.array(named(z.number().nullable())).min(1),
        transfers: z.array(z.looseObject({ data: z.string() })).optional(),
        trained: trainedSchema.optional(),
      }),
    )
    .min(1),
});

export type RunFile = Omit<z.infer<typeof fileSchema>, 'runs'> & {
  runs: (Omit<SeedRun, 'trained'> & { trained?: TrainedModels })[];
};

/** The same check of a run that was taken from a notebook. */
export function checkRun<Run>(run: Run, { name }: File): Run {
  const { error } = fileSchema.pick({ method: true, settings: true, rubric: true, runs: true }).safeParse(run);
  if (error) throw new Refusal(`The run in ${name} cannot be read: ${describeIssue(error)}.`);
  return run;
}

/** What `lab run --out` wrote, in either format. Undefined if the file is something else. */
export async function readRunFile(file: File): Promise<RunFile | undefined> {
  const value = await file
    .text()
    .then(parseExactJson)
    .catch(() => undefined);
  if (!isFields(value) || value.format !== 'rubric-lab-run') return undefined;
  try {
    const version = checkVersion(value.formatVersion, RUN_VERSION);
    const run = checked(fileSchema, decodeArrays(value)) as unknown as RunFile;
    return version === 1 ? { ...run, settings: withFormerDefaults(run.method, run.settings) } : run;
  } catch (error) {
    throw new Refusal(`${file.name} cannot be opened: ${messageOf(error)}.`);
  }
}

/** The command line's record of a run, as results to replay. It holds no data, so `given` are the person's own files. */
export async function computationsOfReport(
  file: File,
  given: NonNullable<DataSpec['file']>[],
  map?: DataSpec['map'],
): Promise<Computation<SeedRecipe>[]> {
  const report = await readRunFile(file);
  if (!report) throw new Refusal(`${file.name} cannot be opened: it is neither a saved notebook nor a saved run.`);
  const { method, settings, rubric, data, runs, backend, appVersion, models = {} } = report;
  const refOf = (title: string, checksum?: string): DataRef => {
    const imported = given.find((each) => (checksum ? each.checksum === checksum : each.name === title));
    const name = imported ? 'file' : DATA_NAMES.find((known) => DATA_SETS[known].title === title);
    if (!name) throw new Refusal(`This run was made on ${title}; give that same file, unchanged, with --data.`);
    return { name, file: imported, map, title, checksum: checksum ?? '' };
  };
  return runs.flatMap(({ trained, ...run }) =>
    (run.transfers ?? [undefined]).map((transfer) => ({
      label: `${method}, seed ${run.seed}${transfer ? `, then on ${transfer.data}` : ''}`,
      recipe: {
        kind: 'seed',
        data: refOf(data.title, data.checksum),
        target: transfer && refOf(transfer.data),
        spec: { method, seed: run.seed, settings, rubric, ids: trained?.checkpoint.ids },
      },
      backend,
      appVersion,
      models,
      figures: { ...run, transfers: transfer && [transfer] },
    })),
  );
}
