import { STYLE_SETTINGS, type JudgeStyle } from './judge-style';
import { changedKeys, resolveSettings, type Schema, type ValuesOf } from './settings';

export { cleanAddress } from './server-address';

/** `base` is the model that is trained. The others only run, under transformers.js. */
export const MODEL_ROLES = ['encoder', 'llm', 'base', 'reader'] as const;
export type ModelRole = (typeof MODEL_ROLES)[number];

/** The file name's suffix for each precision, as transformers.js publishes them. */
export const PRECISIONS = { fp32: '', q8: '_quantized', q4: '_q4', q4f16: '_q4f16' } as const;
export type Precision = keyof typeof PRECISIONS;

export interface ModelChoice {
  /** An id on the Hugging Face hub, or a folder's name. */
  name: string;
  /** `safetensors` stands for the published weights, in place of an ONNX export. */
  precision: Precision | 'safetensors';
}

// q8 scales activations by batch, so it suits only the reader, which takes one paragraph at a time.
export const DEFAULT_MODELS: Record<ModelRole, ModelChoice> = {
  encoder: { name: 'Xenova/all-MiniLM-L6-v2', precision: 'fp32' },
  llm: { name: 'onnx-community/Qwen3-0.6B-ONNX', precision: 'q4f16' },
  base: { name: 'HuggingFaceTB/SmolLM2-135M-Instruct', precision: 'safetensors' },
  reader: { name: 'Xenova/distilbert-base-cased-distilled-squad', precision: 'q8' },
};

/** A model that is on this machine. */
export interface StoredModel extends ModelChoice {
  /** Follows the files' content, so that cached results never pass to another model of the same name. */
  identity: string;
  /** By their path in the model's repository. */
  files: Record<string, Blob>;
  /** Present if it was downloaded but could not be kept. */
  warning?: string;
  /** The person's own wording, for a model that judges. */
  judgePrompt?: string;
}

// prettier-ignore
export const REQUEST_SETTINGS = {
  maxCalls: {
    type: 'integer', default: 1000, min: 0, max: 1e9, group: 'Budget', label: 'Calls',
    help: 'Work pauses at this many calls, retries included. Raise it to go on; nothing is asked twice.',
  },
  maxTokens: {
    type: 'integer', default: 1_000_000, min: 0, max: 1e12, group: 'Budget', label: 'Tokens',
    help: 'Work pauses at this many tokens, sent and received. Calls in progress still finish.',
  },
  concurrency: {
    type: 'integer', default: 4, min: 1, max: 1024, group: 'Requests', label: 'Concurrent calls',
    help: 'The most open calls to each judge. It is halved while the server limits the rate, and raised again as it recovers.',
  },
  timeout: {
    type: 'number', default: 60, min: 0.05, max: 3600, group: 'Requests', label: 'Time-out, seconds',
    help: 'How long to wait for the reply to one call.',
  },
  replyTokens: {
    type: 'integer', default: 256, min: 1, max: 100_000, group: 'Requests', label: 'Maximum reply length',
    help: 'The most tokens in a reply. A model that reasons before it answers needs a few thousand.',
  },
  reasoningEffort: {
    type: 'choice', default: 'auto', choices: ['auto', 'none', 'minimal', 'low', 'medium', 'high'] as const, group: 'Requests', label: 'Reasoning effort',
    help: 'How long a thinking model may reason. auto leaves that to the server, but turns thinking off if it leaves no room for the verdict.',
  },
} satisfies Schema;

export const SERVER_SETTINGS = { ...STYLE_SETTINGS, ...REQUEST_SETTINGS };

export interface Endpoint {
  address: string;
  model: string;
  /** Never stored, and never part of a run. */
  key: string;
}

export interface ServerSetup extends Endpoint, JudgeStyle, ValuesOf<typeof REQUEST_SETTINGS> {
  /** Further judges, which are asked in the same way and vote with this one. */
  voters?: Endpoint[];
}

/** The setup of each judge on its own, the first one first. */
export const judgesOf = ({ voters = [], ...first }: ServerSetup): ServerSetup[] => [
  first,
  ...voters.map((voter) => ({ ...first, ...voter })),
];

type Named = Omit<Endpoint, 'key'>;
export type Judging = Partial<JudgeStyle & Pick<ServerSetup, 'reasoningEffort'>> & { voters?: Named[] };

/** What shapes a server's verdicts beside its address, model and reply length, where that is not the default. No key. */
export function judgingOf(setup: Omit<ServerSetup, 'key' | 'voters'> & Judging): Judging | undefined {
  const { judgePrompt, voters = [], ...values } = setup;
  const schema = { ...STYLE_SETTINGS, reasoningEffort: REQUEST_SETTINGS.reasoningEffort };
  const changed = changedKeys(schema, values).filter((key) => key !== 'vote' || voters.length > 0);
  const judging = {
    ...Object.fromEntries(changed.map((key) => [key, values[key as keyof typeof schema]])),
    ...(judgePrompt && { judgePrompt }),
    ...(voters.length > 0 && { voters: voters.map(({ address, model }) => ({ address, model })) }),
  };
  return Object.keys(judging).length > 0 ? judging : undefined;
}

/** The same for a run's file, which holds no address. */
export function judgingRecord({ llm, server }: ModelSetup): string | undefined {
  const { voters, ...judging } = (server && judgingOf(server)) ?? { judgePrompt: llm?.judgePrompt };
  const record = JSON.stringify({ ...judging, voters: voters?.map(({ model }) => model) });
  return record === '{}' ? undefined : record;
}

/** What tells one local judge from another in a saved result: its files, and on the next line any prompt of its own. */
export const localIdentity = ({ identity, judgePrompt }: StoredModel): string =>
  judgePrompt ? `${identity}\n${judgePrompt}` : identity;

export function localOfIdentity(saved: string): StoredModel {
  const [identity, ...prompt] = saved.split('\n');
  return { name: 'the saved model', precision: 'fp32', identity, files: {}, judgePrompt: prompt.join('\n') };
}

/** What tells one server judge from another in a saved result: one line, and a second for `judgingOf`. */
export function serverIdentity(setup: ServerSetup): string {
  const judging = judgingOf(setup);
  return `${setup.address} ${setup.replyTokens} ${setup.model}${judging ? `\n${JSON.stringify(judging)}` : ''}`;
}

/** An identity in a few words. It may come from someone else's file, so it is not parsed. */
export function describeServer(identity: string): string {
  const [first, judging] = identity.split('\n');
  return first.split(' ').slice(2).join(' ') + (judging ? ', with options of its own' : '');
}

/** The setup that an identity stands for, with no key. */
export function serverOfIdentity(identity: string): ServerSetup {
  const [first, judging = '{}'] = identity.split('\n');
  const [address, replyTokens, ...model] = first.split(' ');
  const { voters, ...style } = JSON.parse(judging) as Judging;
  return {
    ...resolveSettings(SERVER_SETTINGS),
    ...style,
    voters: voters?.map((voter) => ({ ...voter, key: '' })),
    address,
    replyTokens: Number(replyTokens),
    model: model.join(' '),
    key: '',
  };
}

/** The models that a person has made available. A run names roles in its settings, and holds none of this. */
export interface ModelSetup extends Partial<Record<ModelRole, StoredModel>> {
  server?: ServerSetup;
}

export interface ServerUsage {
  calls: number;
  tokens: number;
  /** What the server turned out not to do as asked, a sentence each. */
  notes: string[];
}
