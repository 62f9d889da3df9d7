// The peer: the compact policy's step written plainly in jax-js, with jit. An array is used up by each use but a `.ref`.
import { defaultDevice, grad, init, jit, lax, nn, numpy as np, vmap } from '@jax-js/jax';
import { chunk, range } from 'es-toolkit';
import type { BackendName } from '../../src/core/backends';
import { softmax } from '../../src/core/statistics';
import { answerFeatures, FEATURE_SETS } from '../../src/models/policies/features';
import { MASKED } from '../../src/models/optim/grpo';
import {
  advantagesOf,
  checkedTasks,
  drawBatch,
  type PolicyWork,
  type Trained,
  type Trainer,
} from '../../src/benchmark/policy-work';
import type { Task } from '../../src/models/roles';

type Array = np.Array;
type Weights = { input: Array; output: Array };
type State = { weights: Weights; mean: Weights; square: Weights };

const [BETA1, BETA2, EPSILON] = [0.9, 0.999, 1e-8];

/** `x` is [prompts × answers, features], and `mask` [prompts, answers]. */
function logits({ input, output }: Weights, x: Array, mask: Array): Array {
  return np
    .matmul(np.tanh(np.matmul(x, input)), output)
    .reshape(mask.shape)
    .add(mask);
}

function stepFor({
  settings: { clip, policyKl },
}: PolicyWork): (state: State, ...batch: [Array, Array, Array, Array, Array]) => State {
  /** `picks` and `advantages` are [prompts, group]. */
  const loss = (weights: Weights, x: Array, mask: Array, picks: Array, advantages: Array): Array => {
    const [prompts, answers] = mask.shape;
    const picked = (all: Array, at: Array): Array =>
      nn
        .oneHot(at, answers)
        .mul(nn.logSoftmax(all).reshape([prompts, 1, answers]))
        .sum(2);
    const logProbs = picked(logits(weights, x, mask.ref), picks.ref);
    const ratio = np.exp(logProbs.ref.sub(lax.stopGradient(logProbs.ref)));
    const gain = np.minimum(ratio.ref.mul(advantages.ref), np.clip(ratio, 1 - clip, 1 + clip).mul(advantages));
    const d = logProbs.sub(picked(mask, picks));
    return np.exp(d.ref.neg()).add(d).sub(1).mul(policyKl).sub(gain).mean();
  };
  return (state: State, x: Array, mask: Array, picks: Array, advantages: Array, size: Array): State => {
    const { input, output } = state.weights;
    const gradient = grad(loss)({ input: input.ref, output: output.ref }, x, mask, picks, advantages);
    const next = { weights: {}, mean: {}, square: {} } as State;
    for (const name of ['input', 'output'] as const) {
      const mean = state.mean[name].mul(BETA1).add(gradient[name].ref.mul(1 - BETA1));
      const square = state.square[name].mul(BETA2).add(np.square(gradient[name]).mul(1 - BETA2));
      next.weights[name] = state.weights[name].sub(mean.ref.mul(size.ref).div(np.sqrt(square.ref).add(EPSILON)));
      [next.mean[name], next.square[name]] = [mean, square];
    }
    size.dispose();
    return next;
  };
}

/** Compiles the step for `together` seeds at a time, by vmap if that is more than one. `starts` are each seed's flat weights. */
export async function jaxTrainer(
  backend: BackendName,
  work: PolicyWork,
  starts: Float32Array[],
  together: number,
): Promise<Trainer> {
  const device = backend === 'cpu' ? 'wasm' : backend;
  await init(device);
  defaultDevice(device);
  const { batch: prompts, groupSize, policyHidden: hidden, policyRate, policyFeatures } = work.settings;
  const features = answerFeatures(FEATURE_SETS[policyFeatures]);
  const answers = Math.max(...work.tasks.map(({ pool }) => pool.answers.length));
  const across = <F>(one: F): F => (together > 1 ? vmap(one as never) : one) as F;
  const [forward, step] = [jit(across(logits)), jit(across(stepFor(work)))];
  const array = (values: Float32Array<ArrayBuffer> | Int32Array<ArrayBuffer>, ...shape: number[]): Array =>
    np.array(values, { shape: together > 1 ? [together, ...shape] : shape });

  function upload(batches: Task[][]): [x: Array, mask: Array] {
    const x = new Float32Array(together * prompts * answers * features.count);
    const mask = new Float32Array(together * prompts * answers);
    batches.flat().forEach(({ pool }, i) => {
      features.of(pool, x.subarray(i * answers * features.count));
      mask.fill(MASKED, i * answers + pool.answers.length, (i + 1) * answers);
    });
    return [array(x, prompts * answers, features.count), array(mask, prompts, answers)];
  }

  async function distributions({ input, output }: Weights, x: Array, mask: Array): Promise<number[][]> {
    const values = await forward({ input: input.ref, output: output.ref }, x, mask).data();
    return range(together * prompts).map((i) => softmax(values.subarray(i * answers, (i + 1) * answers)));
  }

  async function train(seeds: number[], steps: number): Promise<Trained> {
    const split = features.count * hidden;
    const weightsOf = (scale: number): Weights => {
      const part = (from: number, to: number): Float32Array<ArrayBuffer> =>
        Float32Array.from(
          seeds.flatMap((seed) => [...starts[work.seeds.indexOf(seed)].subarray(from, to)]),
          (value) => scale * value,
        );
      return {
        input: array(part(0, split), features.count, hidden),
        output: array(part(split, split + hidden), hidden, 1),
      };
    };
    let state: State = { weights: weightsOf(1), mean: weightsOf(0), square: weightsOf(0) };
    for (let number = 1; number <= steps; number++) {
      const draws = seeds.map((seed) => drawBatch(work, seed, number));
      const [x, mask] = upload(draws.map(({ batch }) => batch));
      const odds = await distributions(state.weights, x.ref, mask.ref);
      const picks = new Int32Array(together * prompts * groupSize);
      const advantages = new Float32Array(picks.length);
      draws.forEach(({ batch, random }, s) =>
        batch.forEach((task, t) => {
          const [stream, row] = [random.at(task.id), s * prompts + t];
          const drawn = range(groupSize).map(() => stream.categorical(odds[row]));
          picks.set(drawn, row * groupSize);
          advantages.set(
            advantagesOf(
              task,
              drawn.map((pick) => task.pool.answers[pick]),
            ) as number[],
            row * groupSize,
          );
        }),
      );
      const size = new Float32Array(together).fill(
        (policyRate * Math.sqrt(1 - BETA2 ** number)) / (1 - BETA1 ** number),
      );
      state = step(
        state,
        x,
        mask,
        array(picks, prompts, groupSize),
        array(advantages, prompts, groupSize),
        array(size),
      );
    }
    const trained = chunk(await distributions(state.weights, ...upload(seeds.map(() => checkedTasks(work)))), prompts);
    for (const part of Object.values(state)) for (const tensor of Object.values(part)) tensor.dispose();
    return trained;
  }

  return async (steps) => (await Promise.all(chunk(work.seeds, together).map((seeds) => train(seeds, steps)))).flat();
}
