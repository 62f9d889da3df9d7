import type { Job } from '../core/job';
import {
  cleanAddress,
  judgesOf,
  type ModelSetup,
  type ServerSetup,
  type ServerUsage,
  type StoredModel,
} from '../core/model-setup';
import { messageOf, Refusal } from '../core/refusal';
import { Embeddings, EmbeddingCache } from './embeddings/embeddings';
import type { LanguageRole } from './kinds.meta';
import { cachedModel, type CachedModel } from './llm/cached';
import type { JudgeTest } from './llm/judge-test/result.meta';
import type { LocalModels } from './llm/local-models';
import type { LanguageModel } from './llm/model';
import { localJudgeMessages } from './llm/judge-prompt.meta';
import { withMemoryFallback, type ResultStore } from './llm/result-cache';
import { ServerModel } from './llm/server/chat';
import { Transport, type Network } from './llm/server/transport';
import { votingModel } from './llm/vote';
import { cachedReader, type Reader } from './reader/reader';

/** Pretrained models, as a run asks for them. Each refuses if it has not been set up. */
export interface Services {
  embeddings(): Embeddings;
  reader(): Reader;
  language(role: LanguageRole): CachedModel;
  /** The model to train, and the work under way, which it reports to. */
  trainable(): { model: StoredModel; job(): Job };
  /** Hears how a judge did on the built-in test, when work goes on with it. */
  onJudgeTest?(test: JudgeTest): void;
}

const missing = (what: string): never => {
  throw new Refusal(`This needs ${what}, which has not been set up; see the Models cell.`);
};
const ROLE_NAMES = {
  encoder: 'the sentence encoder',
  llm: 'a local language model',
  server: 'a model server',
  base: 'a language model to train',
  reader: 'a pretrained reader',
};

export const NO_SERVICES: Services = {
  embeddings: () => missing(ROLE_NAMES.encoder),
  reader: () => missing(ROLE_NAMES.reader),
  language: (role) => missing(ROLE_NAMES[role]),
  trainable: () => missing(ROLE_NAMES.base),
};

const serverName = ({ address, model }: ServerSetup): string => JSON.stringify([cleanAddress(address), model]);

/** One for a thread. It remembers what each encoder has read and what each server has cost. */
export class ModelClients {
  storeProblem?: string;
  onJudgeTest?: Services['onJudgeTest'];
  private readonly store: ResultStore;
  private readonly servers = new Map<string, Transport>();
  private memory = { identity: '', value: new EmbeddingCache() };

  constructor(
    readonly local: LocalModels,
    readonly network: Network,
    store: ResultStore,
  ) {
    this.store = withMemoryFallback(
      store,
      (error) =>
        (this.storeProblem = `Results could not be cached (${messageOf(error)}), so a later run will ask for them again.`),
    );
  }

  /** The setup's first judge, and those that vote with it. They spend one budget. */
  judges(setup: ServerSetup): ServerModel[] {
    const first = serverName(setup);
    return judgesOf(setup).map((own, place) => {
      const name = place === 0 ? first : first + serverName(own);
      const transport = this.servers.get(name) ?? new Transport(this.network, own, this.usageOf(setup));
      this.servers.set(name, transport);
      transport.setup = own;
      return new ServerModel(transport);
    });
  }

  server(setup: ServerSetup): ServerModel {
    return this.judges(setup)[0];
  }

  usageOf(setup: ServerSetup): ServerUsage | undefined {
    return this.servers.get(serverName(setup))?.usage;
  }

  /** A role's judge as work uses it, with `cached` making each of its models so. */
  language(setup: ModelSetup, role: LanguageRole, cached: (model: LanguageModel) => CachedModel): CachedModel {
    if (role !== 'server' || !setup.server) return cached(this.model(setup, role));
    return votingModel(this.judges(setup.server).map(cached), setup.server.vote);
  }

  model(setup: ModelSetup, role: LanguageRole): LanguageModel {
    if (role === 'server') return this.server(setup.server ?? missing(ROLE_NAMES.server));
    const model = setup.llm ?? missing(ROLE_NAMES.llm);
    return {
      identity: model.identity,
      name: model.name,
      batch: 48,
      parallel: 1,
      render: (asked) => localJudgeMessages(asked, model.judgePrompt),
      judge: (cases, _, signal) => this.local.judge({ model, cases }, { signal }),
      complete: (request, signal) => this.local.complete({ model, request }, { signal }),
    };
  }

  /** `job` gives the work under way. */
  services(setup: ModelSetup, job: () => Job, store = this.store): Services {
    return {
      language: (role) => this.language(setup, role, (model) => cachedModel(model, store, job)),
      onJudgeTest: this.onJudgeTest,
      trainable: () => ({ model: setup.base ?? missing(ROLE_NAMES.base), job }),
      reader: () => {
        const model = setup.reader ?? missing(ROLE_NAMES.reader);
        const read: Reader['read'] = (cases) => this.local.read({ model, cases }, job());
        return cachedReader({ identity: model.identity, read }, store, job);
      },
      embeddings: () => {
        const model = setup.encoder ?? missing(ROLE_NAMES.encoder);
        const { identity } = model;
        if (this.memory.identity !== identity) this.memory = { identity, value: new EmbeddingCache() };
        return new Embeddings(
          { identity, embed: (texts, signal) => this.local.embed({ model, texts }, { signal }) },
          this.memory.value,
          store,
          job,
        );
      },
    };
  }
}
