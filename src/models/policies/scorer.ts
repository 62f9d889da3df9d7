import * as tf from '../../compute/tf';
import { perObject } from '../../core/memo';
import { dense, startValues, type Parameter, type Reuse, type Weights } from '../optim/network';
import type { ModelContext } from '../roles';
import { SIGNALS } from '../signals/signals.meta';
import { answerFeatures, FEATURE_SETS, type AnswerFeatures } from './features';

/** How well a network likes texts, from their features: [n, features] → [n, 1]. It starts out liking all alike. */
export interface Scorer {
  parameters: Record<string, Parameter>;
  score(weights: Weights<string>, x: tf.Tensor, reuse?: Reuse): tf.Tensor;
}

/** tanh(x · weights). Its gradient is its own, so that it can start from an earlier pass. */
function hiddenLayer(x: tf.Tensor, weights: tf.Tensor, reuse: Reuse = (_, compute) => compute()): tf.Tensor {
  return tf.customGrad((input, save) => {
    const hidden = reuse('hidden', () => tf.tanh(tf.matMul(x, input as tf.Tensor)));
    (save as tf.GradSaveFunc)([x, hidden]);
    return {
      value: tf.clone(hidden),
      gradFunc: (dy: tf.Tensor, [features, y]: tf.Tensor[]) =>
        tf.matMul(features, tf.mul(tf.sub(1, tf.square(y)), dy), true),
    };
  })(weights);
}

/** 0 hidden units make it linear. */
function plainScorer(features: number, hidden: number): Scorer {
  if (hidden === 0)
    return { parameters: { output: { shape: [features, 1] } }, score: ({ output }, x) => tf.matMul(x, output) };
  return {
    parameters: { input: dense(features, hidden), output: { shape: [hidden, 1] } },
    score: ({ input, output }, x, reuse) => tf.matMul(hiddenLayer(x, input, reuse), output),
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
    score: ({ down, up, output }, x, reuse) =>
      score({ input: tf.add(tf.tensor2d(base, [features, hidden]), tf.matMul(down, up)), output }, x, reuse),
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
