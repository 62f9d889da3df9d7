import { Option } from 'commander';
import { memoize } from 'es-toolkit';
import { existsSync, openAsBlob, statSync } from 'node:fs';
import { totalmem } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { byteSize, counted } from '../core/format';
import {
  DEFAULT_MODELS,
  MODEL_ROLES,
  PRECISIONS,
  type ModelChoice,
  type ModelRole,
  type ModelSetup,
  type Precision,
  type ServerSetup,
  type StoredModel,
} from '../core/model-setup';
import { createJob } from '../core/job';
import { Refusal } from '../core/refusal';
import { refuseUnfit } from '../data/model-files/fit';
import {
  assembleModel,
  downloadModel,
  planBytes,
  planDownload,
  PUBLIC_HUB,
  storedModel,
  type ModelHost,
} from '../data/model-files/model-files';
import type { LanguageRole } from '../models/kinds.meta';
import type { CachedModel } from '../models/llm/cached';
import { describeTest, WEAK_FIGURES } from '../models/llm/judge-test/result.meta';
import { ModelClients } from '../models/services';
import { localModels } from '../models/llm/local-models';
import { describeServed, servedModels } from '../models/llm/server/connection-test';
import { loadLibrary, type Runtime } from '../models/llm/transformers';
import { diskFiles, diskResults } from './disk-stores';
import { printable, withProgress, type TrackProgress } from './output';
import { judgePromptOf, refuseServerOnly, serverOptions, serverSetup, type ServerOptions } from './server-options';

export type ModelOptions = Record<ModelRole, string> & {
  precision?: Precision;
  /** The library's, in place of progress on standard error. */
  track?: TrackProgress;
} & ServerOptions;

export function modelOptions(): Option[] {
  return [
    new Option('--encoder <id|folder>', 'the sentence encoder').default(DEFAULT_MODELS.encoder.name),
    new Option('--llm <id|folder>', 'the local language model that judges or proposes criteria').default(
      DEFAULT_MODELS.llm.name,
    ),
    new Option(
      '--precision <name>',
      `the precision of the local language model (default: ${DEFAULT_MODELS.llm.precision} for the default model, q4 for others)`,
    ).choices(Object.keys(PRECISIONS)),
    new Option('--base <id|folder>', 'the language model to train').default(DEFAULT_MODELS.base.name),
    new Option('--reader <id|folder>', 'the agent’s question-answering model').default(DEFAULT_MODELS.reader.name),
    ...serverOptions(),
  ].map((option) => option.helpGroup('Models:'));
}

export const modelHost: ModelHost = {
  hub: (path, init) => fetch(`${(process.env.HF_ENDPOINT || PUBLIC_HUB).replace(/\/$/, '')}/${path}`, init),
  store: diskFiles('models-v1'),
};

export async function nodeRuntime(): Promise<Runtime> {
  return { library: await loadLibrary(), device: 'cpu' };
}

export function choiceOf(role: ModelRole, options: ModelOptions): ModelChoice {
  const [name, usual] = [options[role], DEFAULT_MODELS[role]];
  if (role !== 'llm') return { ...usual, name };
  return { name, precision: options.precision ?? (name === usual.name ? usual.precision : 'q4') };
}

/** From a folder or from the cache. */
export async function findModel(choice: ModelChoice): Promise<StoredModel | undefined> {
  if (statSync(choice.name, { throwIfNoEntry: false })?.isDirectory()) {
    return assembleModel({ ...choice, name: basename(resolve(choice.name)) }, (path) =>
      existsSync(join(choice.name, path)) ? openAsBlob(join(choice.name, path)) : undefined,
    );
  }
  return storedModel(choice, modelHost);
}

/** The same, or else from the hub, with its size said first. */
export async function obtainModel(choice: ModelChoice, track: TrackProgress = withProgress): Promise<StoredModel> {
  const stored = await findModel(choice);
  if (stored) return stored;
  await nodeRuntime();
  return track(choice.name, async (job) => {
    const plan = await planDownload(choice, modelHost, job.signal);
    refuseUnfit(plan, { name: 'cpu', memory: totalmem() });
    console.error(`Downloading ${choice.name} (${byteSize(planBytes(plan))}).`);
    const model = await downloadModel(plan, modelHost, job);
    if (model.warning) console.error(model.warning);
    return model;
  });
}

/** The server of the options. With no model named, the only one that it serves. */
export async function serverWithModel(options: ModelOptions, clients: ModelClients): Promise<ServerSetup> {
  const setup = serverSetup(options);
  if (setup.model) return setup;
  const names = await servedModels(clients.server(setup), clients.network, createJob().signal);
  if (names.length !== 1) throw new Refusal(`Name the server’s model with --model.${describeServed(names)}`);
  return { ...setup, model: names[0] };
}

export function createClients(): ModelClients {
  const clients = new ModelClients(localModels(nodeRuntime), { fetch }, diskResults());
  // Each seed is a run of its own, and would say the same again.
  const say = memoize((line: string) => console.error(line));
  clients.onJudgeTest = (test) => say(printable(describeTest(test) + (test.passed ? '' : ` ${WEAK_FIGURES}`)));
  return clients;
}

/** Sets up only the models that are needed, and afterwards says what the server cost, even if the work stopped. */
export async function withModels<Result>(
  options: ModelOptions,
  needs: Partial<Record<keyof ModelSetup, boolean>>,
  work: (clients: ModelClients, setup: ModelSetup) => Promise<Result>,
): Promise<Result> {
  const clients = createClients();
  const setup: ModelSetup = { server: needs.server ? await serverWithModel(options, clients) : undefined };
  if (needs.llm && !needs.server) refuseServerOnly(options);
  const judgePrompt = judgePromptOf(options);
  for (const role of MODEL_ROLES)
    if (needs[role]) setup[role] = await obtainModel(choiceOf(role, options), options.track);
  if (setup.llm && judgePrompt) setup.llm = { ...setup.llm, judgePrompt };
  try {
    return await work(clients, setup);
  } finally {
    // The next run may be on another back end.
    if (setup.base) await (await import('../models/llm/decoder/base')).unloadIdleDecoders();
    if (clients.storeProblem) console.error(clients.storeProblem);
    const usage = setup.server && clients.usageOf(setup.server);
    if (usage)
      console.error(
        [`The server took ${counted(usage.calls, 'call')} and ${counted(usage.tokens, 'token')}.`, ...usage.notes].join(
          ' ',
        ),
      );
  }
}

/** The server if one is named, and otherwise the local model. */
export function withLanguageModel<Result>(
  options: ModelOptions,
  label: string,
  work: (model: CachedModel) => Promise<Result>,
): Promise<Result> {
  const role: LanguageRole = options.server ? 'server' : 'llm';
  return withModels(options, { [role]: true }, (clients, setup) =>
    withProgress(label, (job) => work(clients.services(setup, () => job).language(role))),
  );
}
