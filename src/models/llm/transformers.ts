import type * as Transformers from '@huggingface/transformers';
import type { Precision, StoredModel } from '../../core/model-setup';
import { messageOf, Refusal } from '../../core/refusal';
import type { ChatTurn } from '../../data/pool';

export type Library = typeof Transformers;

/** transformers.js as a front end provides it. */
export interface Runtime {
  library: Library;
  device: 'webgpu' | 'wasm' | 'cpu';
}

export interface Loaded {
  tokenizer: Transformers.PreTrainedTokenizer;
  model: Transformers.PreTrainedModel;
}

export function loadLibrary(): Promise<Library> {
  return import('@huggingface/transformers').catch(() => {
    throw new Refusal(
      'Local models need the optional package @huggingface/transformers (npm install @huggingface/transformers@4.3.2).',
    );
  });
}

/** A conversation in the model's own template, up to where the reply begins. */
export function chatTokens(tokenizer: Transformers.PreTrainedTokenizer, messages: ChatTurn[]): number[] {
  // A model that reasons first would put its reply hundreds of tokens on.
  // A template that prints today's date would change every prompt at midnight.
  const options = {
    add_generation_prompt: true,
    tokenize: false,
    enable_thinking: false,
    date_string: '26 Jul 2024',
  } as const;
  return tokenizer.encode(tokenizer.apply_chat_template(messages, options) as string, { add_special_tokens: false });
}

const mounted = new Map<string, StoredModel['files']>();

/** Lets the library read only the files handed to it. It can then never download anything by itself. */
function seal({ env }: Library): void {
  const match = async (key: string): Promise<Response | undefined> => {
    const [, identity, path] = /stored\/(\w+)\/(?:resolve\/main\/)?(.+)$/.exec(key) ?? [];
    const file = mounted.get(identity)?.[path];
    return file && new Response(file, { headers: { 'content-length': String(file.size) } });
  };
  Object.assign(env, {
    allowRemoteModels: false,
    allowLocalModels: true,
    useWasmCache: false,
    useCustomCache: true,
    customCache: { match, put: async () => {} },
    fetch: async () => new Response(null, { status: 404 }),
  });
}

export async function loadModel(
  { library, device }: Runtime,
  kind: 'AutoModel' | 'AutoModelForCausalLM' | 'AutoModelForQuestionAnswering',
  { name, identity, precision, files }: StoredModel,
): Promise<Loaded> {
  seal(library);
  mounted.set(identity, files);
  const id = `stored/${identity}`;
  const weightFiles = Object.keys(files).filter((path) => path.includes('.onnx_data')).length;
  try {
    const tokenizer = await library.AutoTokenizer.from_pretrained(id);
    tokenizer.chat_template ??= await files['chat_template.jinja']?.text();
    const options = { device, dtype: precision as Precision, use_external_data_format: weightFiles };
    return { tokenizer, model: await library[kind].from_pretrained(id, options) };
  } catch (error) {
    throw new Refusal(
      `${name} could not be loaded (${messageOf(error).split('\n')[0]}); remove it and fetch it again, or try another precision.`,
    );
  }
}
