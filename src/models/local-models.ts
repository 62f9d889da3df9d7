import pLimit from 'p-limit';
import { recent } from '../core/memo';
import type { StoredModel } from '../core/model-setup';
import { LocalModel } from './language/local';
import type { Case, Completion, Judgement, Reply } from './language/model';
import { embed } from './meaning/embed';
import type { Vector } from './meaning/vector';
import { loadModel, type Loaded, type Runtime } from './transformers';

/** What runs under transformers.js: in a worker of its own in the page, and in the same thread on the command line. */
export interface LocalModels {
  /** Loads a model, and says where it runs. */
  device(input: { role: 'encoder' | 'llm'; model: StoredModel }, job: Cancellable): Promise<string>;
  embed(input: { model: StoredModel; texts: string[] }, job: Cancellable): Promise<Vector[]>;
  judge(input: { model: StoredModel; cases: Case[] }, job: Cancellable): Promise<Judgement[]>;
  complete(input: { model: StoredModel; request: Completion }, job: Cancellable): Promise<Reply>;
}

interface Cancellable {
  signal: AbortSignal;
}

export function localModels(start: () => Promise<Runtime>): LocalModels {
  let started: Promise<Runtime> | undefined;
  const runtime = (): Promise<Runtime> => (started ??= start());
  const [encoders, languages] = [recent<Loaded>(1), recent<LocalModel>(1)];
  const encoder = (model: StoredModel): Promise<Loaded> =>
    encoders(model.identity, async () => loadModel(await runtime(), 'AutoModel', model));
  const language = (model: StoredModel): Promise<LocalModel> =>
    languages(
      model.identity,
      async () =>
        new LocalModel((await runtime()).library, await loadModel(await runtime(), 'AutoModelForCausalLM', model)),
    );
  // One at a time: sampling shares the library's one random generator.
  const inTurn = pLimit(1);
  return {
    device: async ({ role, model }) =>
      (role === 'encoder' ? await encoder(model) : (await language(model)).loaded).device,
    embed: async ({ model, texts }) => embed((await runtime()).library, await encoder(model), texts),
    judge: ({ model, cases }, { signal }) => inTurn(async () => (await language(model)).judge(cases, signal)),
    complete: ({ model, request }, { signal }) => inTurn(async () => (await language(model)).complete(request, signal)),
  };
}
