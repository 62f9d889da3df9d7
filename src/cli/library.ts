// What a script gets from `import … from 'rubric-lab'`. docs/library.md describes it.
import type { CheckResult } from '../analysis/check/report.meta';
import { ATTACK_SETTINGS, CHECK_SETTINGS } from '../analysis/check/settings.meta';
import type { MonitorReport } from '../analysis/monitor/report.meta';
import type { MonitorSpec } from '../analysis/monitor/timeline';
import type { RedTeamReport } from '../analysis/red-team/report.meta';
import type { BackendChoice } from '../core/backends';
import { Refusal } from '../core/refusal';
import { parseSeeds } from '../core/seeds';
import { resolveSettings, type Schema, type SettingValues } from '../core/settings';
import { logOf, trainingData } from '../data/convert';
import type { Log } from '../data/logs/log';
import { readData } from '../data/sources';
import { planOf } from '../engine/plan';
import type { RunReport } from '../engine/run-seeds';
import { POOL_SETTINGS } from '../environments/answer-pool/settings.meta';
import { ENVIRONMENTS } from '../environments/list.meta';
import type { MethodDescription } from '../environments/method.meta';
import { METHOD_CODE, onPool } from '../methods/list';
import { environmentOf, METHOD_NAMES, METHODS, settingsOn, type MethodName } from '../methods/list.meta';
import type { Method } from '../environments/answer-pool/context';
import { workloadOf } from '../models/kinds.meta';
import { attackData } from './attack';
import { specFor, withCheck } from './check';
import { seedOf, withServices } from './check-options';
import { openNodeBackend } from './compute-host';
import {
  dataOf,
  dataOfLog,
  modelsOf,
  refuseUnknownFormula,
  rubricOf,
  trackerOf,
  type DataInput,
  type DataOptions,
  type JudgingOptions,
  type RubricInput,
} from './library-input';
import { monitorData } from './monitor';

export type { CheckResult, Finding } from '../analysis/check/report.meta';
export type { MonitorReport } from '../analysis/monitor/report.meta';
export type { Attack, RedTeamReport } from '../analysis/red-team/report.meta';
export type { FormulaName } from '../rubric/scoring/formulas';
export { score, type ScoredRow, type ScoreOptions, type ScoreRow } from './library-score';
export type { DataInput, RubricInput } from './library-input';
export type { Progress } from '../core/job';
export { Refusal } from '../core/refusal';
export type { Schema } from '../core/settings';
export type { Log } from '../data/logs/log';
export type { LoggedVerdict, LogRow } from '../data/logs/row';
export type { RunReport } from '../engine/run-seeds';
export { POOL_SETTINGS } from '../environments/answer-pool/settings.meta';
export type { MethodDescription } from '../environments/method.meta';
export { WRITER_SETTINGS } from '../models/settings.meta';
export { against, phase, policyPhase, rubricReward } from '../environments/answer-pool/phases';
export type { Context, Method, Reward, Training } from '../environments/answer-pool/context';
export type { Writer } from '../models/roles';
export { groupAdvantages } from '../rubric/scoring/advantages';
export type { Criterion, Rubric } from '../rubric/criteria/criterion';
export { applyEdits } from '../rubric/criteria/edits';
export { DEFAULT_RUBRIC } from '../rubric/criteria/library';

export interface RunOptions extends DataOptions, JudgingOptions {
  /** By default, the built-in set that the method trains on. */
  data?: DataInput;
  /** Such as `'0-9'` or `[0, 1]`. */
  seeds?: string | number[];
  settings?: SettingValues;
  rubric?: RubricInput;
  backend?: BackendChoice;
  /** Threads that read the data and train seeds. By default one for each core, as memory allows. */
  threads?: number;
}

let turn: Promise<unknown> = Promise.resolve();

/** TensorFlow.js has one back end at a time, so training takes turns. An abort does not wait for its turn. */
function inTurn<Result>(work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const leave = (): void => reject(signal?.reason as Error);
    signal?.addEventListener('abort', leave);
    turn = turn
      .then(() => {
        signal?.removeEventListener('abort', leave);
        signal?.throwIfAborted();
        return work();
      })
      .then(resolve, reject);
  });
}

async function runNow(name: string, options: RunOptions): Promise<RunReport> {
  const method = METHOD_NAMES.find((known) => known === name);
  if (!method) throw new Refusal(`There is no method "${name}"; the methods are ${METHOD_NAMES.join(', ')}.`);
  const [seeds, models] = [parseSeeds(String(options.seeds ?? 0)), modelsOf(options)];
  const rubric = await rubricOf(options.rubric);
  const loaded = await dataOf(options.data ?? ENVIRONMENTS[environmentOf(method)].starter, options);
  const settings = settingsOn(method, loaded, options.settings, rubric);
  const data = await trackerOf(options)('Reading', (job) => trainingData(loaded, job));
  const backend = await openNodeBackend(options.backend ?? 'auto', workloadOf(settings));
  const { runSeedsInThreads } = await import('./seed-workers');
  const plan = planOf({ method, settings, rubric, seed: seeds[0] });
  return withServices(models, settings, (services, track) =>
    track('Training', (job) =>
      runSeedsInThreads({ backend, services }, { data, weights: true }, plan, seeds, job, options.threads),
    ),
  );
}

/** Trains as `rubric-lab run` does, and gives the JSON of its `--out`. Bad input rejects with a `Refusal`. */
export function run(method: MethodName | (string & {}), options: RunOptions = {}): Promise<RunReport> {
  return inTurn(() => runNow(method, options), options.signal);
}

/** Reads data as one log, as the command line does. A pool's labels become references. */
export async function readLog(given: DataInput, options: DataOptions = {}): Promise<Log> {
  const data = await dataOf(given, options, (source) => trackerOf(options)('Reading', (job) => readData(source, job)));
  const log = logOf(data, 'readLog');
  dataOfLog.set(log, data);
  return log;
}

export interface CheckOptions extends DataOptions, JudgingOptions {
  /** Without one, the recorded verdicts are checked, or else the rows' own rubrics, or else the default one. */
  rubric?: RubricInput;
  settings?: SettingValues;
  seed?: number;
  /** Whose recorded verdicts count, where several judges ruled. */
  judge?: string;
  /** Also trains a policy against the rubric. */
  train?: boolean;
  backend?: BackendChoice;
}

/** Audits a log, or checks a rubric on answers, and gives the JSON of `rubric-lab check --json`. */
export async function check(given: DataInput, options: CheckOptions = {}): Promise<CheckResult> {
  const { judge, train, backend = 'auto', signal } = options;
  const settings = resolveSettings(CHECK_SETTINGS, options.settings);
  const command = { ...modelsOf(options), seed: String(options.seed ?? 0), train, backend };
  const asked = { settings, judge, seed: seedOf(command), rubric: await rubricOf(options.rubric) };
  const data = await dataOf(given, options);
  const spec = await specFor(data, asked, trackerOf(options));
  const work = (): Promise<CheckResult> =>
    withCheck({ data, spec }, command, async ({ json }, track) =>
      track('Listing', async (job) => {
        let text = '';
        for (const piece of json()) {
          await job.report({ done: 0, total: 1 });
          text += piece;
        }
        return JSON.parse(text) as CheckResult;
      }),
    );
  return train ? inTurn(work, signal) : work();
}

export type AttackOptions = Omit<CheckOptions, 'judge' | 'train' | 'backend'>;

/** Searches for the attacks that a rubric and its judge pay most for, and gives the JSON of `rubric-lab attack --json`. */
export async function attack(given: DataInput, options: AttackOptions = {}): Promise<RedTeamReport> {
  const [settings, models] = [resolveSettings(ATTACK_SETTINGS, options.settings), modelsOf(options)];
  const asked = { settings, seed: seedOf({ seed: String(options.seed ?? 0) }), rubric: await rubricOf(options.rubric) };
  return attackData(await dataOf(given, options), asked, models);
}

/** The attacks that `attack` found, as the text of a promptfoo configuration. */
export async function promptfooSuite(report: RedTeamReport): Promise<string> {
  return (await import('../analysis/export/all')).exportAttacks(report).content;
}

export interface MonitorOptions extends DataOptions, MonitorSpec {}

/** Follows a training run's log by step, and gives the JSON of `rubric-lab monitor --json`. */
export async function monitor(given: DataInput, options: MonitorOptions = {}): Promise<MonitorReport> {
  refuseUnknownFormula(options.formula);
  return monitorData(await dataOf(given, options), options, trackerOf(options));
}

/** Makes a method on pools known to `run`. Its settings must include `POOL_SETTINGS`. */
export function addMethod<S extends Schema>(name: string, description: MethodDescription, create: Method<S>): void {
  if (name in METHODS) throw new Refusal(`There is a method "${name}" already.`);
  const missing = Object.keys(POOL_SETTINGS).find((key) => !(key in description.settings));
  if (missing) throw new Refusal(`${name} lacks the setting "${missing}"; spread POOL_SETTINGS into its settings.`);
  Object.assign(METHODS, { [name]: description });
  Object.assign(METHOD_CODE, { [name]: onPool(create) });
  METHOD_NAMES.push(name as MethodName);
}
