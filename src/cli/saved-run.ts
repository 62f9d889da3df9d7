import { Option } from 'commander';
import { Refusal } from '../core/refusal';
import type { Pool, PoolRow } from '../data/pool';
import { DATA_NAMES, DATA_SETS } from '../data/sources';
import { recordingJudgements } from '../analysis/check/judgements';
import type { Trained } from '../analysis/check/training';
import { rowGrader, type Grader } from '../analysis/export/grading';
import { planOf, type RunSpec } from '../engine/plan';
import type { PoolModels } from '../environments/answer-pool/observe';
import { environmentOf, METHODS } from '../methods/list.meta';
import { generates, workloadOf } from '../models/kinds.meta';
import type { Rubric } from '../rubric/criteria/criterion';
import { applyEdits } from '../rubric/criteria/edits';
import { DEFAULT_RUBRIC } from '../rubric/criteria/library';
import { openNodeBackend } from './compute-host';
import { openFile } from './data-host';
import { runInNotebook, type SavedRun } from './notebook-runs';
import { loadPool } from './pools';
import {
  seedOf,
  sharedRubric,
  withServices,
  type OpenModels,
  type TrackProgress,
  type CheckOptions,
} from './check-options';

export type RunOptions = CheckOptions & { data?: string; run?: string };

export const RUN_ARGUMENT = 'a rubric, a file written by "run --out", or a downloaded notebook';
export const runOption = (): Option => new Option('--run <number>', 'which of a notebook’s runs, if it has several');

/** What `lab run --out` wrote, or a run in a notebook. Undefined if the file is something else. */
export async function readSavedRun(path: string, options: RunOptions): Promise<SavedRun | undefined> {
  const file = await openFile(path);
  const { isArchive, unpackNotebook } = await import('../storage/file');
  const { checkRun, readRunFile } = await import('../storage/run-file');
  if (await isArchive(file)) return checkRun(runInNotebook(await unpackNotebook(file), options.run), file);
  if (options.run) throw new Refusal(`--run picks a run in a notebook, and ${file.name} is not one.`);
  return readRunFile(file);
}

async function dataOf({ data, source }: SavedRun, options: RunOptions): Promise<Pool> {
  const name = options.data ?? (await source?.()) ?? DATA_NAMES.find((known) => DATA_SETS[known].title === data.title);
  if (!name) throw new Refusal(`A run holds no data; name ${data.title} with --data.`);
  const pool = await loadPool(
    name,
    options.map ?? (data.imported?.layout === 'mapped' ? data.imported.map : undefined),
  );
  if (pool.checksum !== data.checksum)
    throw new Refusal(
      `${pool.title} is not the data that the run was trained on (${data.title}): their checksums differ.`,
    );
  return pool;
}

export interface SavedReward {
  grader: Grader;
  /** The data's rows. Under a given rubric, each carries the one that it was trained by. */
  rows: PoolRow[];
  /** The rubric for any prompt, if there is one. */
  shared?: Rubric;
  settings: PoolModels['settings'];
  models: OpenModels;
  /** Only if the history was asked for. */
  trained(): Promise<Trained>;
}

/**
 * Lends a run's reward, with the weights that were saved. Format 1 saved none in a run's file, and nowhere the `history` of each
 * test prompt. Runs repeat exactly, so what it lacks is made by training again, and checked against its record.
 */
export async function withSavedReward<Result>(
  run: SavedRun,
  options: RunOptions & { history?: boolean },
  use: (reward: SavedReward, track: TrackProgress) => Promise<Result>,
): Promise<Result> {
  const { method, settings, rubric, edits } = run;
  const { reward: sort } = METHODS[method];
  if (environmentOf(method) !== 'pool')
    throw new Refusal(`${method} rewards an agent’s steps, not answers, so its run can be exported only as csv.`);
  if (sort === 'score')
    throw new Refusal(`The reward of ${method} is not a rubric, so its run can be exported only as csv.`);
  if (options.set)
    throw new Refusal('A run keeps the settings that it was trained with, so --set cannot be used on one.');
  if (options.history && generates(settings, 'policy'))
    throw new Refusal(
      'That format describes a policy that chooses among answers, but the policy of this run wrote its own answers.',
    );
  const saved = options.seed === undefined ? run.runs[0] : run.runs.find(({ seed }) => seed === seedOf(options));
  if (!saved) throw new Refusal(`The run has no seed ${options.seed}.`);
  const stored = saved.trained;
  const lacks = !stored
    ? 'no weights'
    : options.history && !stored.prompts.every(Boolean) && 'no figures for each prompt';
  if (lacks && (run.forked || generates(settings, 'policy')))
    throw new Refusal(
      `This run holds ${lacks}, and ${run.forked ? 'a fork' : 'a language model'} is not trained again; export its csv.`,
    );

  const spec: RunSpec = { method, settings, rubric, edits, seed: saved.seed, ids: stored?.checkpoint.ids };
  const plan = planOf(spec);
  const pool = await dataOf(run, options);
  const backend = await openNodeBackend(options.backend, workloadOf(plan.settings));
  const [{ restoreTrained, withTrained }, { Run }, { PoolEnvironment }] = await Promise.all([
    import('../analysis/check/training'),
    import('../engine/run'),
    import('../environments/answer-pool/environment'),
  ]);

  function rewardOf({ reward, verifier, settings, withLearned }: PoolModels): Omit<SavedReward, 'trained' | 'models'> {
    const name = `${method} on ${pool.title}, seed ${spec.seed}`;
    if (!sort) return { rows: pool.rows, settings, grader: { name, reward, writes: true, withLearned, settings } };
    const given = sharedRubric(pool, rubric);
    const shared = given && applyEdits(plan.edits, given);
    const rows = pool.rows.map((row) => ({
      ...row,
      rubric: shared ?? applyEdits(plan.edits, row.rubric ?? DEFAULT_RUBRIC),
    }));
    return { rows, shared, settings, grader: rowGrader(name, verifier, settings) };
  }

  return withServices(options, plan.settings, async (services, track, models) => {
    const host = { backend, services: recordingJudgements(services, {}) };
    if (stored && !lacks) {
      const opened = await track('Opening', (job) =>
        Run.open(host, { ...pool, kind: 'pool' }, plan, job, stored.checkpoint),
      );
      const trained = (): Promise<Trained> =>
        track('Measuring', (job) => restoreTrained(host, pool, opened, { ...stored, rounds: saved.rounds }, job));
      return opened.use(() =>
        use({ ...rewardOf(opened.environmentAs(PoolEnvironment).models), models, trained }, track),
      );
    }
    console.error(
      `This run holds ${lacks}, so it is trained again from its seed. "run --out" saves all that is needed.`,
    );
    return track('Training again', (job) =>
      withTrained(host, pool, spec, job, (trained) => {
        const [now, then] = [trained.rounds, saved.rounds].map((rounds) => rounds[rounds.length - 1].reward ?? 0);
        if (Math.abs(now - then) > 1e-6)
          console.error(
            `Trained again, the last reward is ${now.toFixed(4)}, and the file has ${then.toFixed(4)}: it was made on another back end, version or column map.`,
          );
        return use({ ...rewardOf(trained.environment.models), models, trained: async () => trained }, track);
      }),
    );
  });
}
