import pLimit from 'p-limit';
import { recent } from '../../core/memo';
import type { StoredModel } from '../../core/model-setup';
import { embed } from '../embeddings/embed';
import type { Vector } from '../embeddings/vector';
import { findSpans, type ReaderSpan, type ReadingCase } from '../reader/find-spans';
import { LocalModel } from './local';
import type { Case, Completion, Judgement, Reply } from './model';
import { loadModel, type Loaded, type Runtime } from './transformers';

/** What runs under transformers.js: in a worker of its own in the page, and in the same thread on the command line. */
export interface LocalModels {
  /** Loads a model, and says where it runs. */
  device(input: { role: 'encoder' | 'llm' | 'reader'; model: StoredModel }, job: Cancellable): Promise<string>;
  embed(input: { model: StoredModel; texts: string[] }, job: Cancellable): Promise<Vector[]>;
  read(input: { model: StoredModel; cases: ReadingCase[] }, job: Cancellable): Promise<ReaderSpan[][]>;
  judge(input: { model: StoredModel; cases: Case[] }, job: Cancellable): Promise<Judgement[]>;
  complete(input: { model: StoredModel; request: Completion }, job: Cancellable): Promise<Reply>;
}

interface Cancellable {
  signal: AbortSignal;
}

/** Holds one model, and frees it before loading another. */
function slot<Held>(loadedOf: (held: Held) => Loaded): (identity: string, load: () => Promise<Held>) => Promise<Held> {
  const latest = recent<Held>(1);
  const held: Held[] = [];
  return (identity, load) =>
    latest(identity, async () => {
      for (const old of held.splice(0)) await loadedOf(old).model.dispose();
      held.push(await load());
      return held[0];
    });
}

export function localModels(start: () => Promise<Runtime>): LocalModels {
  let started: Promise<Runtime> | undefined;
  const runtime = (): Promise<Runtime> => (started ??= start());
  const [encoders, languages] = [slot<Loaded>((loaded) => loaded), slot<LocalModel>((model) => model.loaded)];
  const encoder = (model: StoredModel): Promise<Loaded> =>
    encoders(model.identity, async () => loadModel(await runtime(), 'AutoModel', model));
  const readers = slot<Loaded>((loaded) => loaded);
  const reader = (model: StoredModel): Promise<Loaded> =>
    readers(model.identity, async () => loadModel(await runtime(), 'AutoModelForQuestionAnswering', model));
  const language = (model: StoredModel): Promise<LocalModel> =>
    languages(
      model.identity,
      async () =>
        new LocalModel((await runtime()).library, await loadModel(await runtime(), 'AutoModelForCausalLM', model)),
    );
  // One at a time: sampling shares the library's one random generator, and a model must not be freed while in use.
  const inTurn = pLimit(1);
  return {
    device: ({ role, model }) =>
      inTurn(async () => {
        await { encoder, reader, llm: language }[role](model);
        return (await runtime()).device;
      }),
    embed: ({ model, texts }) => inTurn(async () => embed((await runtime()).library, await encoder(model), texts)),
    read: ({ model, cases }, { signal }) =>
      inTurn(async () => {
        const spans: ReaderSpan[][] = [];
        for (const asked of cases) {
          signal.throwIfAborted();
          spans.push(await findSpans((await runtime()).library, await reader(model), asked));
        }
        return spans;
      }),
    judge: ({ model, cases }, { signal }) =>
      inTurn(async () => (await language(model)).judge(cases, signal, model.judgePrompt)),
    complete: ({ model, request }, { signal }) => inTurn(async () => (await language(model)).complete(request, signal)),
  };
}
