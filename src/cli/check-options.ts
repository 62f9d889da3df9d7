import { Option, type Command } from 'commander';
import type { BackendChoice } from '../core/backends';
import { createJob } from '../core/job';
import type { ModelSetup } from '../core/model-setup';
import { Refusal } from '../core/refusal';
import { parseSeeds } from '../core/seeds';
import type { Schema, SettingValues } from '../core/settings';
import type { ColumnMap } from '../data/import/columns';
import type { Pool } from '../data/pool';
import type { ModelClients, Services } from '../models/services';
import { modelsNeeded } from '../models/kinds.meta';
import type { Rubric } from '../rubric/criteria/criterion';
import { DEFAULT_RUBRIC } from '../rubric/criteria/library';
import { modelOptions, withModels, type ModelOptions } from './model-host';
import { backendOption, mapOption, setOption, settingsHelp } from './options';
import { withProgress, type TrackProgress } from './output';

// What check, attack, repair, export and reward-server have in common.

export interface CheckOptions extends ModelOptions {
  map?: ColumnMap;
  match?: boolean;
  seed?: string;
  backend: BackendChoice;
  set?: SettingValues;
}

export function addCheckOptions(command: Command, settings: Schema, ...more: Option[]): Command {
  const options = [
    ...more,
    mapOption(),
    new Option('--match', 'guess rules for criteria that have none, in a rubric in Rubric Lab’s JSON format'),
    new Option('--seed <number>', 'the seed for sampling and training (default: 0, or the first seed of a saved run)'),
    backendOption('where to train'),
    setOption(),
    ...modelOptions(),
  ];
  options.forEach((option) => command.addOption(option));
  return command.addHelpText('after', settingsHelp(settings));
}

export function seedOf({ seed = '0' }: Pick<CheckOptions, 'seed'>): number {
  const seeds = parseSeeds(seed);
  if (seeds.length > 1) throw new Refusal(`--seed takes one seed, not "${seed}".`);
  return seeds[0];
}

/** The rubric for every prompt: the one given, else none if rows have their own, else the default. */
export function sharedRubric({ rows }: Pool, given?: Rubric): Rubric | undefined {
  if (given && rows.some((row) => row.rubric))
    console.error('The rubric that you gave replaces the rubrics in the data.');
  return given ?? (rows.some((row) => row.rubric) ? undefined : DEFAULT_RUBRIC);
}

export type { TrackProgress };

/** For work that runs several jobs at once, each with services of its own. */
export interface OpenModels {
  clients: ModelClients;
  setup: ModelSetup;
}

/** Sets up the models that the settings name. They report to whatever work is being tracked. */
export function withServices<Result>(
  options: ModelOptions,
  settings: SettingValues,
  work: (services: Services, track: TrackProgress, models: OpenModels) => Promise<Result>,
): Promise<Result> {
  let current = createJob();
  const track: TrackProgress = (label, task) =>
    (options.track ?? withProgress)(label, (job) => task((current = job))).finally(() => (current = createJob()));
  return withModels(options, modelsNeeded(settings), (clients, setup) =>
    work(
      clients.services(setup, () => current),
      track,
      { clients, setup },
    ),
  );
}
