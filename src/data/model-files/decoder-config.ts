import { range } from 'es-toolkit';
import { z } from 'zod';
import { Refusal } from '../../core/refusal';
import { sum } from '../../core/statistics';

/** The shape of a Llama-family model. */
export interface DecoderConfig {
  layers: number;
  width: number;
  innerWidth: number;
  vocabulary: number;
  heads: number;
  keyHeads: number;
  headSize: number;
  epsilon: number;
  /** The most tokens in a prompt and its answer. */
  context: number;
  /** [headSize / 2]: radians a position. */
  frequencies: number[];
  /** The output layer is the embedding table. */
  tied: boolean;
  /** Qwen2 adds a bias to queries, keys and values. Qwen3 normalises each head of the first two. */
  biased: boolean;
  normsHeads: boolean;
}

const size = z.int().positive();
const ROPE = z.object({
  rope_type: z.enum(['default', 'llama3']),
  rope_theta: z.number().positive().optional(),
  factor: z.number().default(1),
  low_freq_factor: z.number().default(1),
  high_freq_factor: z.number().default(4),
  original_max_position_embeddings: size.default(8192),
});
const off = z.literal(false).nullish();

// Whatever would change the arithmetic and is not built must be refused, or the model would write nonsense.
const CONFIG = z.object({
  model_type: z.enum(['llama', 'mistral', 'qwen2', 'qwen3']),
  num_hidden_layers: size.max(1000),
  hidden_size: size,
  intermediate_size: size,
  vocab_size: size,
  num_attention_heads: size,
  num_key_value_heads: size.nullish(),
  head_dim: size.max(4096).nullish(),
  rms_norm_eps: z.number().positive().default(1e-6),
  max_position_embeddings: size.default(2048),
  sliding_window: size.nullish(),
  rope_theta: z.number().positive().default(10_000),
  rope_scaling: ROPE.nullish(),
  rope_parameters: ROPE.nullish(),
  tie_word_embeddings: z.boolean().default(false),
  hidden_act: z.literal('silu').optional(),
  attention_bias: off,
  mlp_bias: off,
  quantization_config: z.null().optional(),
});

/** Llama 3 slows its long waves, to reach past the context that it was first trained on. */
function stretch(frequency: number, rope: z.infer<typeof ROPE>): number {
  const turns = (rope.original_max_position_embeddings * frequency) / (2 * Math.PI);
  const kept = Math.min(
    1,
    Math.max(0, (turns - rope.low_freq_factor) / (rope.high_freq_factor - rope.low_freq_factor)),
  );
  return frequency * (kept + (1 - kept) / rope.factor);
}

/** Reads a `config.json`. A refusal's message goes on from the model's name. */
export function readDecoderConfig(json: unknown): DecoderConfig {
  const { data, error } = CONFIG.safeParse(json);
  if (error) {
    const key = String(error.issues[0].path[0] ?? 'model_type');
    const value = JSON.stringify((json as Record<string, unknown> | null)?.[key])?.slice(0, 80) ?? 'missing';
    throw new Refusal(`its ${key} is ${value}; only unquantised Llama, Mistral, Qwen2 and Qwen3 models can be trained`);
  }
  const { hidden_size: width, num_attention_heads: heads } = data;
  const [keyHeads, headSize] = [data.num_key_value_heads ?? heads, data.head_dim ?? width / heads];
  if (headSize % 4 !== 0 || headSize > 4096 || heads % keyHeads !== 0)
    throw new Refusal('its attention heads do not divide evenly');
  const rope = data.rope_parameters ?? data.rope_scaling;
  const frequencies = range(headSize / 2).map((i) => (rope?.rope_theta ?? data.rope_theta) ** ((-2 * i) / headSize));
  return {
    layers: data.num_hidden_layers,
    width,
    innerWidth: data.intermediate_size,
    vocabulary: data.vocab_size,
    heads,
    keyHeads,
    headSize,
    epsilon: data.rms_norm_eps,
    // Within its window, sliding attention is plain attention.
    context: Math.min(data.max_position_embeddings, data.sliding_window ?? Infinity),
    frequencies: rope?.rope_type === 'llama3' ? frequencies.map((frequency) => stretch(frequency, rope)) : frequencies,
    tied: data.tie_word_embeddings,
    biased: data.model_type === 'qwen2',
    normsHeads: data.model_type === 'qwen3',
  };
}

export type ProjectionName = 'qkv' | 'out' | 'gateUp' | 'down';

/** Linear layers that read the same input, and so are one matrix product. */
export interface Projection {
  name: ProjectionName;
  inputs: number;
  outputs: number;
  parts: { module: string; outputs: number }[];
}

export function projectionsOf({ width, innerWidth, heads, keyHeads, headSize }: DecoderConfig): Projection[] {
  const projection = (
    name: ProjectionName,
    inputs: number,
    owner: string,
    parts: Record<string, number>,
  ): Projection => ({
    name,
    inputs,
    outputs: sum(Object.values(parts)),
    parts: Object.entries(parts).map(([part, outputs]) => ({ module: `${owner}.${part}_proj`, outputs })),
  });
  return [
    projection('qkv', width, 'self_attn', { q: heads * headSize, k: keyHeads * headSize, v: keyHeads * headSize }),
    projection('out', heads * headSize, 'self_attn', { o: width }),
    projection('gateUp', width, 'mlp', { gate: innerWidth, up: innerWidth }),
    projection('down', innerWidth, 'mlp', { down: width }),
  ];
}

/** The weights in one block's matrices. */
export function blockSize(config: DecoderConfig): number {
  return sum(projectionsOf(config).map(({ inputs, outputs }) => inputs * outputs));
}
