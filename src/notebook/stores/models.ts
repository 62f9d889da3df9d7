import { isEqual, pickBy, uniqBy } from 'es-toolkit';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { CallOptions } from '../../../workers/connection';
import {
  DEFAULT_MODELS,
  judgingOf,
  localIdentity,
  MODEL_ROLES,
  SERVER_SETTINGS,
  serverIdentity,
  type Endpoint,
  type Judging,
  type ModelChoice,
  type ModelRole,
  type ModelSetup,
  type ServerSetup,
  type ServerUsage,
  type StoredModel,
} from '../../core/model-setup';
import { resolveSettings, type SettingValues } from '../../core/settings';
import { refuseUnfit } from '../../data/model-files/fit';
import type { ModelPlan } from '../../data/model-files/model-files';
import { modelsNeeded, needsLanguageModel } from '../../models/kinds.meta';
import { track, type Activity } from './activity';
import { currentLab, type Lab } from './compute';
import { dataWorker } from './data';

export type ServerChoice = Omit<ServerSetup, 'key' | 'voters'> & Pick<Judging, 'voters'>;

/** What is remembered between visits. No key is part of it. */
interface Choices extends Record<ModelRole, ModelChoice> {
  server: ServerChoice;
}

export const useModelChoices = create(
  persist<Choices>(
    () => ({ ...DEFAULT_MODELS, server: { ...resolveSettings(SERVER_SETTINGS), address: '', model: '' } }),
    {
      name: 'rubric-lab-models',
      version: 1,
      // What an earlier visit stored may lack settings that have been added since.
      merge: (stored, fresh) => {
        const choices = stored as Partial<Choices> | undefined;
        return { ...fresh, ...choices, server: { ...fresh.server, ...choices?.server } };
      },
    },
  ),
);

interface LocalState {
  model?: StoredModel;
  /** From a folder, and so not in this browser's storage. */
  fromFolder?: boolean;
  offer?: { plan: ModelPlan; bytes: number };
  /** Where it runs, or would once it is downloaded. */
  device?: string;
  activity?: Activity;
}

interface ModelsState extends Record<ModelRole, LocalState> {
  /** By `keySlot`, so that a key can go only to the address that it was typed for. */
  keys: Record<string, string>;
  /** The models that each address has listed. */
  offered: Record<string, string[] | undefined>;
  usage?: ServerUsage;
  storeProblem?: string;
  test: Activity & { found?: string[] };
}

export const useModels = create<ModelsState>(() => ({
  encoder: {},
  llm: {},
  base: {},
  reader: {},
  keys: {},
  offered: {},
  test: {},
}));

/** A judge that has no address yet holds its key under its place. */
export const keySlot = (address: string, place: number): string => address || `judge ${place}`;

/** With every judge, whether or not it has been filled in. */
export function serverAsTyped(): ServerSetup & { voters: Endpoint[] } {
  const { keys } = useModels.getState();
  const { server } = useModelChoices.getState();
  const voters = (server.voters ?? []).map((voter) => ({ ...voter, key: keys[voter.address] ?? '' }));
  return { ...server, key: keys[server.address] ?? '', voters };
}

/** Without the voters that are unfinished, or that repeat another judge. */
function serverInUse(): ServerSetup {
  const server = serverAsTyped();
  const named = server.voters.filter(({ address, model }) => address && model);
  return { ...server, voters: uniqBy([server, ...named], ({ address, model }) => `${address} ${model}`).slice(1) };
}

/** For an estimate, which is handed no key. */
export const currentJudging = (): Judging | undefined => judgingOf(serverInUse());

export function currentSetup(): ModelSetup {
  const { encoder, llm, base, reader } = useModels.getState();
  const server = serverInUse();
  const { judgePrompt } = server;
  return {
    encoder: encoder.model,
    llm: llm.model && judgePrompt ? { ...llm.model, judgePrompt } : llm.model,
    base: base.model,
    reader: reader.model,
    server: server.address && server.model ? server : undefined,
  };
}

/** What tells each model that is set up from any other. Figures from different ones must not join in one curve. */
export function modelIdentities(): Record<keyof ModelSetup, string | undefined> {
  const { encoder, llm, base, reader, server } = currentSetup();
  return {
    encoder: encoder?.identity,
    llm: llm && localIdentity(llm),
    base: base?.identity,
    reader: reader?.identity,
    server: server && serverIdentity(server),
  };
}

/** Those of the models that these settings use. */
export function identitiesFor(settings: SettingValues): Record<string, string | undefined> {
  const needs = modelsNeeded(settings);
  return pickBy(modelIdentities(), (_, role) => needs[role]);
}

/** Whether work with these settings can cost money or hours. */
export const isCostly = (settings: SettingValues): boolean =>
  needsLanguageModel(settings) || modelsNeeded(settings).base;

/** Gives the function that ends the subscription. */
export function onModelChange(listener: () => void): () => void {
  let known = modelIdentities();
  const compare = (): void => void (isEqual(known, (known = modelIdentities())) || listener());
  const ends = [useModels.subscribe(compare), useModelChoices.subscribe(compare)];
  return () => ends.forEach((end) => end());
}

/** Renders again whenever what is set up changes. */
export function useSetup(): ModelSetup {
  useModels();
  useModelChoices();
  return currentSetup();
}

function update(role: ModelRole, change: LocalState): void {
  useModels.setState((state) => ({ [role]: { ...state[role], ...change } }));
}

function work(role: ModelRole, run: (choice: ModelChoice, options: CallOptions) => Promise<LocalState>): Promise<void> {
  return track(
    (activity) => update(role, { activity }),
    async (options) => update(role, await run(useModelChoices.getState()[role], options)),
  );
}

/** Loading it at once shows a model that cannot run before any run depends on it. */
async function loaded(role: ModelRole, model: StoredModel, { signal }: CallOptions): Promise<LocalState> {
  update(role, { model, offer: undefined });
  // The model to train is loaded by a run, whose settings decide its layout.
  if (role === 'base') return {};
  return { device: await (await currentLab()).lab.call('loadModel', { role, model }, { signal }) };
}

/** Looks only in this browser's storage. */
export function findStored(role: ModelRole): Promise<void> {
  return work(role, async (choice, options) => ({ model: await dataWorker().call('storedModel', choice, options) }));
}

export function chooseModel(role: ModelRole, change: Partial<ModelChoice>): void {
  useModels.getState()[role].activity?.cancel?.();
  useModelChoices.setState((choices) => ({ [role]: { ...choices[role], ...change } }));
  useModels.setState({ [role]: {} });
  void findStored(role);
}

export function checkSize(role: ModelRole): Promise<void> {
  return work(role, async (choice, options) => {
    const offer = await dataWorker().call('planModel', choice, options);
    if (role === 'base') return { offer };
    const device = await (await currentLab()).lab.call('modelDevice', choice, options);
    refuseUnfit(offer.plan, device);
    return { offer, device: device.name };
  });
}

export function downloadOffer(role: ModelRole, plan: ModelPlan): Promise<void> {
  return work(role, async (_, options) =>
    loaded(role, await dataWorker().call('downloadModel', plan, options), options),
  );
}

export function openFolder(role: ModelRole, picked: File[]): Promise<void> {
  const [name] = picked[0].webkitRelativePath.split('/');
  const files = new Map(picked.map((file) => [file.webkitRelativePath.slice(name.length + 1), file]));
  return work(role, async ({ precision }, options) => {
    const model = await dataWorker().call('folderModel', { choice: { name, precision }, files }, options);
    update(role, { fromFolder: true });
    return loaded(role, model, options);
  });
}

export function removeModel(role: ModelRole): Promise<void> {
  return work(role, async (choice) => {
    if (!useModels.getState()[role].fromFolder) await dataWorker().call('removeModel', choice);
    await (await currentLab()).lab.call('unloadModels', undefined);
    return { model: undefined, device: undefined, fromFolder: false };
  });
}

export async function refreshUsage(lab: Lab): Promise<void> {
  const { server } = useModelChoices.getState();
  // A dead worker has been reported already, and the last count stays on show.
  await lab.call('modelStatus', { ...server, key: '', voters: [] }).then(useModels.setState, () => {});
}

for (const role of MODEL_ROLES) void findStored(role);
