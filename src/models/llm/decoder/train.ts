import { chunk } from 'es-toolkit';
import { denseAttention } from '../../../compute/attention';
import type { Backend } from '../../../compute/backend';
import { COMPOSED, forwardOps } from '../../../compute/block-ops';
import { readBack } from '../../../compute/read';
import * as tf from '../../../compute/tf';
import { sum } from '../../../core/statistics';
import type { Score } from '../../../rubric/scoring/scoring';
import { grpoLoss, type GrpoSettings } from '../../optim/grpo';
import type { BlockUpdate, Decoder } from './decoder';
import type { Draw } from './generate';
import { LOGITS_AT_ONCE, TOKENS_TRAINED_AT_ONCE } from './limits';
import type { Adapter } from './lora';
import { pathTo, type TokenNode } from './token-tree';

export interface TokenGrpoSettings extends GrpoSettings {
  /** That of the draws. */
  temperature: number;
  /** What a sequence's summed loss is divided by: the batch's mean length, its own length, or `longest`. */
  lengthNorm: 'batch' | 'answer' | 'constant';
  longest: number;
}

/** Sequences that go through the trained blocks together, and the tokens that they need, each once. */
interface Pack {
  /** Their places among all sequences. */
  members: number[];
  draws: Draw[];
  places: Map<TokenNode, number>;
}

function pack(sequences: Draw[][], members: number[]): Pack[] {
  const packs: Pack[] = [];
  for (const member of members) {
    const draws = sequences[member];
    const path = pathTo(draws[draws.length - 1].after);
    let last = packs.at(-1);
    const added = path.filter((node) => !last?.places.has(node)).length;
    if (!last || last.places.size + added > TOKENS_TRAINED_AT_ONCE)
      packs.push((last = { members: [], draws: [], places: new Map() }));
    for (const node of path) if (!last.places.has(node)) last.places.set(node, last.places.size);
    last.members.push(member);
    last.draws.push(...draws);
  }
  return packs;
}

/**
 * [draws]. The gradient of ln p(token) by a row of `x` is the token's output vector less the expected one. With
 * `differentiable`, that is found at once, a few rows at a time, so that no row as wide as the vocabulary is kept.
 */
function outputLogProbs(decoder: Decoder, x: tf.Tensor, draws: Draw[], differentiable: boolean): tf.Tensor {
  const { vocabulary } = decoder.config;
  return tf.customGrad((rows, save) => {
    const parts = chunk(draws, LOGITS_AT_ONCE).map((part, i) =>
      tf.tidy(() => {
        const probabilities = decoder.probabilities(
          tf.slice(rows as tf.Tensor, i * LOGITS_AT_ONCE, part.length),
          part.map(({ allowed }) => allowed),
        );
        const drawn = tf.gather(
          tf.reshape(probabilities, [-1]),
          part.map(({ token }, row) => row * vocabulary + token),
        );
        const logProbs = tf.log(tf.maximum(drawn, 1e-30));
        if (!differentiable) return [logProbs];
        const chosen = tf.cast(
          tf.oneHot(
            part.map(({ token }) => token),
            vocabulary,
          ),
          'float32',
        );
        return [logProbs, decoder.head.applyTransposed(tf.sub(chosen, probabilities))];
      }),
    );
    if (differentiable) (save as tf.GradSaveFunc)([tf.concat(parts.map(([, slope]) => slope))]);
    return {
      value: tf.concat(parts.map(([logProbs]) => logProbs)),
      gradFunc: (dy: tf.Tensor, [slopes]: tf.Tensor[]) => tf.mul(slopes, tf.expandDims(dy, 1)),
    };
  })(x);
}

/** [draws], from the activations that sampling kept. With `updates` it has a gradient; without, it is the base model's. */
function logProbsOf(
  decoder: Decoder,
  { draws, places }: Pack,
  temperature: number,
  updates?: BlockUpdate[],
): tf.Tensor {
  const { config } = decoder;
  const nodes = [...places.keys()];
  const frozen = new Float32Array(nodes.length * config.width);
  nodes.forEach((node, i) => frozen.set(node.frozen as Float32Array, i * config.width));
  const attend = denseAttention(
    config,
    nodes.map((node) => pathTo(node).map((ancestor) => places.get(ancestor) as number)),
  );
  const top = decoder.upper(tf.tensor2d(frozen, [nodes.length, config.width]), {
    ops: updates ? COMPOSED : forwardOps(),
    positions: nodes.map(({ position }) => position),
    attention: () => attend,
    updates,
  });
  // Picks each draw's row by a product, which has a gradient on both back ends.
  const picks = new Float32Array(draws.length * nodes.length);
  draws.forEach(({ after }, i) => (picks[i * nodes.length + (places.get(after) as number)] = 1 / temperature));
  return outputLogProbs(
    decoder,
    tf.matMul(tf.tensor2d(picks, [draws.length, nodes.length]), top),
    draws,
    Boolean(updates),
  );
}

/** Awaited between passes, with the share of the work that is done. */
type OnPass = (share: number) => Promise<void>;

async function referenceOf(
  backend: Backend,
  decoder: Decoder,
  packs: Pack[],
  temperature: number,
  onPass?: OnPass,
): Promise<Float32Array[]> {
  const logProbs: Float32Array[] = [];
  for (const packed of packs) {
    logProbs.push(await readBack(backend, () => logProbsOf(decoder, packed, temperature)));
    await onPass?.(logProbs.length / packs.length);
  }
  return logProbs;
}

/** The base model's log-probability of every draw, in order. */
export async function baseLogProbs(
  backend: Backend,
  decoder: Decoder,
  sequences: Draw[][],
  temperature: number,
  onPass?: OnPass,
): Promise<number[]> {
  const packs = pack(sequences, [...sequences.keys()]);
  return (await referenceOf(backend, decoder, packs, temperature, onPass)).flatMap((values) => [...values]);
}

/**
 * Gives the gradient of GRPO's loss by the adapter's weights as they are when it is called; undefined if there is
 * nothing to learn from. Each token has its sequence's advantage, and a sequence without one is left out.
 */
export async function grpoGradient(
  backend: Backend,
  decoder: Decoder,
  adapter: Adapter,
  sequences: Draw[][],
  advantages: Score[],
  settings: Omit<TokenGrpoSettings, 'rate' | 'updates'>,
  onPass?: OnPass,
): Promise<(() => Promise<Float32Array>) | undefined> {
  const { kl, temperature, lengthNorm, longest } = settings;
  const counted = [...sequences.keys()].filter((i) => advantages[i] !== null && sequences[i].length > 0);
  const meanLength = sum(counted.map((i) => sequences[i].length)) / counted.length;
  const shareOf = (i: number): number =>
    1 / (counted.length * { batch: meanLength, answer: sequences[i].length, constant: longest }[lengthNorm]);
  const packs = pack(
    sequences,
    counted.filter((i) => kl > 0 || advantages[i] !== 0),
  );
  if (packs.length === 0) return undefined;
  const reference =
    kl > 0 ? await referenceOf(backend, decoder, packs, temperature, async () => onPass?.(0)) : undefined;

  const losses = packs.map((packed, p) => (updates: BlockUpdate[]): tf.Tensor => {
    const perToken = (valueOf: (member: number) => number): tf.Tensor =>
      tf.tensor1d(packed.members.flatMap((i) => sequences[i].map(() => valueOf(i))));
    const sampled = tf.tensor1d(packed.draws.map(({ logProb }) => logProb));
    const batch = {
      sampled,
      reference: reference ? tf.tensor1d(reference[p]) : sampled,
      advantages: perToken((i) => advantages[i] as number),
      shares: perToken(shareOf),
    };
    return grpoLoss(logProbsOf(decoder, packed, temperature, updates), batch, settings);
  });
  return () => adapter.gradient(losses, async (done) => onPass?.(done / losses.length));
}

/** Token-level GRPO on an adapter, from sequences that it has just drawn. */
export async function trainAdapter(
  backend: Backend,
  decoder: Decoder,
  adapter: Adapter,
  sequences: Draw[][],
  advantages: Score[],
  settings: TokenGrpoSettings,
  onPass?: OnPass,
): Promise<void> {
  const gradientNow = await grpoGradient(backend, decoder, adapter, sequences, advantages, settings, onPass);
  for (let update = 0; gradientNow && update < settings.updates; update++) {
    adapter.descend(await gradientNow(), settings.rate);
  }
}
