import * as tf from '../compute/tf';
import type { Score } from '../rubric/scoring';
import type { Network, Weights } from './network';

export interface GrpoSettings {
  rate: number;
  kl: number;
  clip: number;
  /** Updates on each batch. The first has ρ = 1, so clipping acts only from the second. */
  updates: number;
}

/** All [tokens]. */
export interface GrpoBatch {
  /** Log-probabilities when the tokens were sampled, and under the starting weights. */
  sampled: tf.Tensor;
  reference: tf.Tensor;
  advantages: tf.Tensor;
  /** Each token's share of the mean; 0 leaves it out. */
  shares: tf.Tensor;
}

/** The mean over tokens of −min(ρA, clamp(ρ)A) + β(e^(−d) + d − 1), with ρ = p / p_sampled and d = ln(p / p_reference). */
export function grpoLoss(
  logProbs: tf.Tensor,
  batch: GrpoBatch,
  { kl, clip }: Pick<GrpoSettings, 'kl' | 'clip'>,
): tf.Tensor {
  const ratio = tf.exp(tf.sub(logProbs, batch.sampled));
  const gain = tf.minimum(
    tf.mul(ratio, batch.advantages),
    tf.mul(tf.clipByValue(ratio, 1 - clip, 1 + clip), batch.advantages),
  );
  const d = tf.sub(logProbs, batch.reference);
  const divergence = tf.sub(tf.add(tf.exp(tf.neg(d)), d), 1);
  return tf.sum(tf.mul(batch.shares, tf.sub(tf.mul(divergence, kl), gain)));
}

/**
 * Updates a network from the tokens that it has just sampled, each with its output's advantage.
 * `prepare` uploads the batch once, and gives the tokens' log-probabilities under any weights.
 */
export function grpoUpdate<Name extends string>(
  network: Network<Name>,
  prepare: () => (weights: Weights<Name>) => tf.Tensor,
  advantages: Score[],
  settings: GrpoSettings,
): void {
  const counted = advantages.filter((advantage) => advantage !== null).length;
  if (counted === 0) return;
  tf.tidy(() => {
    const logProbs = prepare();
    const batch: GrpoBatch = {
      sampled: logProbs(network.weights()),
      reference: logProbs(network.weights('initial')),
      advantages: tf.tensor1d(Float32Array.from(advantages, (advantage) => advantage ?? 0)),
      shares: tf.tensor1d(Float32Array.from(advantages, (advantage) => (advantage === null ? 0 : 1 / counted))),
    };
    for (let update = 0; update < settings.updates; update++) {
      network.step((weights) => grpoLoss(logProbs(weights), batch, settings), settings.rate);
    }
  });
}

/** Added to the logit of an option that is not on offer. */
export const MASKED = -1e4;
