import { groupBy, mapValues, omit, range } from 'es-toolkit';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '../src/core/random';
import { projectionsOf, readDecoderConfig } from '../src/data/model-files/decoder-config';
import { assembleModel } from '../src/data/model-files/model-files';
import { writeSafetensors } from '../src/data/model-files/safetensors';

const SPECIAL = ['<|end|>', '<|start|>'];
const WORDS = 'the of and is a sky blue light water heat because list words Has Mentions Makes point that weight'.split(
  ' ',
);
const LETTERS = ['\n', ...range(95).map((i) => String.fromCharCode(32 + i))];
const TOKENS = [...SPECIAL, ...WORDS.map((word) => ` ${word}`), ...LETTERS];

const LLAMA = {
  model_type: 'llama',
  num_hidden_layers: 3,
  hidden_size: 32,
  intermediate_size: 24,
  num_attention_heads: 4,
  num_key_value_heads: 2,
  vocab_size: TOKENS.length,
  max_position_embeddings: 4096,
  rms_norm_eps: 1e-5,
  rope_theta: 1000,
  tie_word_embeddings: true,
  eos_token_id: 0,
};

/** Large enough for helper threads to start. Neither its columns nor its heads divide evenly among them. */
export const WIDE_CONFIG = { ...LLAMA, num_hidden_layers: 2, intermediate_size: 5301 };

/** One for each kind of arithmetic. */
export const TINY_CONFIGS = {
  llama: LLAMA,
  llama3: {
    ...LLAMA,
    num_key_value_heads: 1,
    tie_word_embeddings: false,
    rope_scaling: {
      rope_type: 'llama3',
      factor: 8,
      low_freq_factor: 1,
      high_freq_factor: 4,
      original_max_position_embeddings: 64,
    },
  },
  mistral: { ...LLAMA, model_type: 'mistral', num_key_value_heads: 4, sliding_window: 64 },
  qwen2: { ...LLAMA, model_type: 'qwen2' },
  qwen3: { ...LLAMA, model_type: 'qwen3', head_dim: 12 },
};

function weightsOf(json, seed: number) {
  const config = readDecoderConfig(json);
  const tensor = (name: string, shape: number[], centre = 0) => {
    const random = new Random(seed).at(name);
    const spread = shape.length === 1 ? 0.2 : 1.5 / Math.sqrt(shape[1]);
    return {
      name,
      shape,
      values: Float32Array.from({ length: shape[0] * (shape[1] ?? 1) }, () => centre + spread * random.normal()),
    };
  };
  const table = [config.vocabulary, config.width];
  const blocks = range(config.layers).flatMap((layer) => {
    const ofLayer = (name: string, shape: number[], centre = 0) =>
      tensor(`model.layers.${layer}.${name}`, shape, centre);
    return [
      ...['input', 'post_attention'].map((name) => ofLayer(`${name}_layernorm.weight`, [config.width], 1)),
      ...(config.normsHeads ? ['q', 'k'] : []).map((name) =>
        ofLayer(`self_attn.${name}_norm.weight`, [config.headSize], 1),
      ),
      ...projectionsOf(config).flatMap(({ name, inputs, parts }) =>
        parts.flatMap(({ module, outputs }) => [
          ofLayer(`${module}.weight`, [outputs, inputs]),
          ...(config.biased && name === 'qkv' ? [ofLayer(`${module}.bias`, [outputs])] : []),
        ]),
      ),
    ];
  });
  return [
    tensor('model.embed_tokens.weight', table),
    ...blocks,
    tensor('model.norm.weight', [config.width], 1),
    ...(config.tied ? [] : [tensor('lm_head.weight', table)]),
  ];
}

const TOKENIZER = {
  added_tokens: SPECIAL.map((content, id) => ({ id, content, special: true, normalized: false })),
  normalizer: null,
  pre_tokenizer: {
    type: 'Split',
    pattern: { Regex: ` (?:${WORDS.join('|')})\\b|[\\s\\S]` },
    behavior: 'Isolated',
    invert: false,
  },
  post_processor: null,
  decoder: { type: 'Fuse' },
  model: {
    type: 'BPE',
    ignore_merges: true,
    unk_token: '?',
    merges: [],
    vocab: Object.fromEntries(TOKENS.map((token, id) => [token, id])),
  },
};

const CHAT_TEMPLATE =
  "{% for m in messages %}<|start|>{{ m['role'] }}\n{{ m['content'] }}<|end|>{% endfor %}<|start|>assistant\n";

/** The files of a model with seeded random weights. It writes gibberish, which can still be rewarded. */
export function tinyFiles(config = LLAMA, seed = 0): Record<string, Blob> {
  const json = (value) => new Blob([JSON.stringify(value)]);
  return {
    'config.json': json(config),
    'tokenizer.json': json(TOKENIZER),
    'tokenizer_config.json': json({ eos_token: SPECIAL[0], chat_template: CHAT_TEMPLATE }),
    'model.safetensors': writeSafetensors(weightsOf(config, seed)),
  };
}

/** The same model with its weights in two shards. */
export function shardedFiles(config = LLAMA): Record<string, Blob> {
  const shards = groupBy(weightsOf(config, 0), ({ name }) => `model-0000${1 + (name.length % 2)}-of-00002.safetensors`);
  const places = Object.entries(shards).flatMap(([path, tensors]) => tensors.map(({ name }) => [name, path]));
  return {
    ...omit(tinyFiles(config), ['model.safetensors']),
    ...mapValues(shards, writeSafetensors),
    'model.safetensors.index.json': new Blob([JSON.stringify({ weight_map: Object.fromEntries(places) })]),
  };
}

export const modelOf = (files = tinyFiles()) =>
  assembleModel({ name: 'tiny', precision: 'safetensors' }, (path) => files[path]);

export async function writeFolder(folder: string, files = tinyFiles()) {
  mkdirSync(folder, { recursive: true });
  for (const [path, file] of Object.entries(files))
    writeFileSync(join(folder, path), Buffer.from(await file.arrayBuffer()));
  return folder;
}
