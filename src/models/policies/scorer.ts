import * as tf from '../../compute/tf';
import { perObject } from '../../core/memo';
import { dense, startValues, type Parameter, type Weights } from '../optim/network';
import type { ModelContext } from '../roles';
import { SIGNALS } from '../signals/signals.meta';
import { answerFeatures, FEATURE_SETS, type AnswerFeatures } from './features';

/** How well a network likes texts, from their features: [n, features] → [n, 1]. It starts out liking all alike. */
export interface Scorer {
  parameters: Record<string, Parameter>;
  score(weights: Weights<string>, x: tf.Tensor): tf.Tensor;
}

/** 0 hidden units make it linear. */
function plainScorer(features: number, hidden: number): Scorer {
  if (hidden === 0)
    return { parameters: { output: { shape: [features, 1] } }, score: ({ output }, x) => tf.matMul(x, output) };
  return {
    parameters: { input: dense(features, hidden), output: { shape: [hidden, 1] } },
    score: ({ input, output }, x) => tf.matMul(tf.tanh(tf.matMul(x, input)), output),
  };
}

const RANK = 8;

/** A low-rank change to a hidden layer that is never trained, with a head of its own. */
function adapterScorer({ state, random }: ModelContext, features: number, hidden: number): Scorer {
  const { parameters, score } = plainScorer(features, hidden);
  // The base is the hidden layer that every other method's policy starts from.
  const base = state.constant('frozenBase', () =>
    Float32Array.from(startValues(parameters.input, random.at('policy', 'input'))),
  );
  return {
    parameters: { down: dense(features, RANK), up: { shape: [RANK, hidden] }, output: parameters.output },
    score: ({ down, up, output }, x) =>
      score({ input: tf.add(tf.tensor2d(base, [features, hidden]), tf.matMul(down, up)), output }, x),
  };
}

/** The pool policy's network and its input. Unless the layout is `separate`, the compact writer is built on them too. */
export const backboneOf = perObject((context: ModelContext): { scorer: Scorer; features: AnswerFeatures } => {
  const {
    settings: { policyFeatures, policyHidden, signals },
    state,
    layout,
    embeddings,
  } = context;
  const features = answerFeatures(
    state.members('policyMeasures', FEATURE_SETS[policyFeatures]),
    embeddings,
    signals ? { source: context.signals, read: state.members('policySignals', SIGNALS, ({ id }) => id) } : undefined,
  );
  const scorer =
    layout === 'adapters' && policyHidden > 0
      ? adapterScorer(context, features.count, policyHidden)
      : plainScorer(features.count, policyHidden);
  return { scorer, features };
});
