import type { Attend } from '../../../compute/attention';
import type { BlockOps } from '../../../compute/block-ops';
import { FrozenMatrix } from '../../../compute/frozen';
import * as tf from '../../../compute/tf';
import { startHelpers } from '../../../compute/threads/team';
import { Refusal } from '../../../core/refusal';
import { sum } from '../../../core/statistics';
import {
  blockSize,
  projectionsOf,
  type DecoderConfig,
  type ProjectionName,
} from '../../../data/model-files/decoder-config';
import type { StoredTensor, TensorSource } from '../../../data/model-files/safetensors';
import { MASKED } from '../../optim/grpo';

export interface Block {
  matrices: Record<ProjectionName, FrozenMatrix>;
  attentionNorm: tf.Tensor;
  mlpNorm: tf.Tensor;
  bias?: tf.Tensor;
  /** For queries, then keys. */
  headNorms?: tf.Tensor[];
}

/** For each projection, the two factors of its update: [inputs, rank] and [rank, outputs]. */
export type BlockUpdate = Record<ProjectionName, tf.Tensor[]>;

/** How a batch of tokens goes through the blocks. */
export interface Pass {
  ops: BlockOps;
  positions: number[];
  attention(layer: number): Attend;
  /** For each trained block. Without them it is the base model. */
  updates?: BlockUpdate[];
}

/** With fewer weights in a block, handing a product to other threads takes longer than computing it. */
const WORTH_THREADS = 500_000;

function joined(parts: Float32Array[]): Float32Array {
  const whole = new Float32Array(parts.reduce((length, part) => length + part.length, 0));
  parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
  return whole;
}

/** A Llama-family model's frozen weights, and its arithmetic. */
export class Decoder {
  constructor(
    readonly config: DecoderConfig,
    /** The first block that an adapter changes and gradients reach. */
    readonly firstTrained: number,
    /** Stays on the CPU as it was stored, where the tokens are. */
    private readonly embeddings: StoredTensor,
    readonly blocks: Block[],
    readonly finalNorm: tf.Tensor,
    readonly head: FrozenMatrix,
  ) {}

  static async load(
    config: DecoderConfig,
    read: TensorSource,
    trainedBlocks: number,
    onBlock?: (done: number) => Promise<void>,
  ): Promise<Decoder> {
    const { layers, width, vocabulary, headSize } = config;
    if (blockSize(config) >= WORTH_THREADS) await startHelpers();
    const firstTrained = Math.max(0, layers - trainedBlocks);
    const made: { dispose(): void }[] = [];
    const held = <Made extends { dispose(): void }>(value: Made): Made => (made.push(value), value);
    const floats = async (name: string, shape: number[]): Promise<Float32Array> => {
      const values = (await read(name, shape))();
      if (!Number.isFinite(sum(values))) throw new Refusal(`${name} holds a number that is not finite`);
      return values;
    };
    const gain = async (name: string, size = width): Promise<tf.Tensor> =>
      held(tf.tensor1d(await floats(`${name}.weight`, [size])));

    async function readBlock(layer: number): Promise<Block> {
      const prefix = `model.layers.${layer}`;
      const block: Block = {
        matrices: {} as Block['matrices'],
        attentionNorm: await gain(`${prefix}.input_layernorm`),
        mlpNorm: await gain(`${prefix}.post_attention_layernorm`),
      };
      for (const { name, inputs, parts } of projectionsOf(config)) {
        const stacked = async (kind: string, ...columns: number[]): Promise<Float32Array> =>
          joined(
            await Promise.all(
              parts.map(({ module, outputs }) => floats(`${prefix}.${module}.${kind}`, [outputs, ...columns])),
            ),
          );
        block.matrices[name] = held(new FrozenMatrix(await stacked('weight', inputs), inputs, layer >= firstTrained));
        if (name === 'qkv' && config.biased) block.bias = held(tf.tensor1d(await stacked('bias')));
      }
      if (config.normsHeads)
        block.headNorms = [
          await gain(`${prefix}.self_attn.q_norm`, headSize),
          await gain(`${prefix}.self_attn.k_norm`, headSize),
        ];
      return block;
    }

    try {
      // The largest goes first, so that the blocks can fill the room that its temporary copies leave.
      const embeddings = await read('model.embed_tokens.weight', [vocabulary, width]);
      const head = held(
        new FrozenMatrix(config.tied ? embeddings() : await floats('lm_head.weight', [vocabulary, width]), width, true),
      );
      const blocks: Block[] = [];
      while (blocks.length < layers) {
        blocks.push(await readBlock(blocks.length));
        await onBlock?.(blocks.length);
      }
      return new Decoder(config, firstTrained, embeddings, blocks, await gain('model.norm'), head);
    } catch (error) {
      for (const each of made) each.dispose();
      throw error;
    }
  }

  /** [tokens, width] */
  embed(tokens: number[]): tf.Tensor {
    const { width } = this.config;
    const rows = tokens.map((token) => this.embeddings(token * width, (token + 1) * width));
    return tf.tensor2d(joined(rows), [tokens.length, width]);
  }

  /** Through the blocks below the adapter. [tokens, width] */
  lower(x: tf.Tensor, pass: Pass): tf.Tensor {
    return this.through(x, pass, 0, this.firstTrained);
  }

  /** Through the rest, to what the output layer reads. [tokens, width] */
  upper(x: tf.Tensor, pass: Pass): tf.Tensor {
    const { layers, epsilon } = this.config;
    return pass.ops.norm(this.through(x, pass, this.firstTrained, layers), this.finalNorm, epsilon);
  }

  /** [rows, vocabulary], from `upper`'s rows divided by the temperature. A row with an `allowed` list is held to it. */
  probabilities(x: tf.Tensor, allowed: (number[] | undefined)[]): tf.Tensor {
    const logits = this.head.apply(x);
    if (!allowed.some(Boolean)) return tf.softmax(logits);
    const { vocabulary } = this.config;
    const mask = new Float32Array(logits.size);
    allowed.forEach((tokens, row) => {
      if (tokens) mask.fill(MASKED, row * vocabulary, (row + 1) * vocabulary);
      for (const token of tokens ?? []) mask[row * vocabulary + token] = 0;
    });
    return tf.softmax(tf.add(logits, tf.tensor(mask, logits.shape)));
  }

  dispose(): void {
    for (const { matrices, ...vectors } of this.blocks) {
      for (const matrix of Object.values(matrices)) matrix.dispose();
      tf.dispose(vectors);
    }
    this.finalNorm.dispose();
    this.head.dispose();
  }

  private through(input: tf.Tensor, pass: Pass, from: number, to: number): tf.Tensor {
    const angles = this.angles(pass.positions);
    let x = input;
    for (let layer = from; layer < to; layer++) x = tf.tidy(() => this.block(x, layer, pass, angles));
    return x;
  }

  private block(x: tf.Tensor, layer: number, { ops, attention, updates }: Pass, [cos, sin]: tf.Tensor[]): tf.Tensor {
    const { heads, keyHeads, headSize, epsilon } = this.config;
    const { matrices, attentionNorm, mlpNorm, bias, headNorms } = this.blocks[layer];
    const update = updates?.[layer - this.firstTrained];
    const project = (name: ProjectionName, input: tf.Tensor): tf.Tensor => {
      const base = matrices[name].apply(input);
      return update ? tf.add(base, tf.matMul(tf.matMul(input, update[name][0]), update[name][1])) : base;
    };

    const qkv = project('qkv', ops.norm(x, attentionNorm, epsilon));
    const widths = [heads, keyHeads, keyHeads].map((count) => count * headSize);
    const [q, k, values] = tf.split(bias ? tf.add(qkv, bias) : qkv, widths, 1);
    const [queries, keys] = [q, k].map((projected, i) => {
      const normed = headNorms && ops.norm(tf.reshape(projected, [-1, headSize]), headNorms[i], epsilon);
      return ops.rotate(normed ? tf.reshape(normed, projected.shape) : projected, cos, sin);
    });
    const attended = tf.add(x, project('out', attention(layer)(queries, keys, values)));
    return tf.add(attended, project('down', ops.gate(project('gateUp', ops.norm(attended, mlpNorm, epsilon)))));
  }

  private angles(positions: number[]): tf.Tensor[] {
    const { frequencies, headSize } = this.config;
    const table = (wave: (angle: number) => number, sign: number): tf.Tensor => {
      const rows = positions.flatMap((position) => {
        const half = frequencies.map((frequency) => wave(position * frequency));
        return [...half.map((value) => sign * value), ...half];
      });
      return tf.tensor(Float32Array.from(rows), [positions.length, 1, headSize]);
    };
    return [table(Math.cos, 1), table(Math.sin, -1)];
  }
}
