import type { Backend } from '../compute/backend';
import { gatherFlat } from '../compute/gather';
import * as tf from '../compute/tf';
import type { Random } from '../core/random';
import { range, softmax } from '../core/statistics';
import type { Task } from '../data/split';
import { Group } from '../rubric/group';
import type { AnswerFeatures } from './features';
import { grpoUpdate, MASKED, type GrpoSettings } from './grpo';
import { dense, Network, type Weights } from './network';
import type { Policy, Rollout, Sampled } from './players';

export interface PolicySettings extends GrpoSettings {
  /** 0 makes the policy linear. */
  hidden: number;
  features: AnswerFeatures;
}

type Name = 'input' | 'output';

/** Chooses among a prompt's answers by a small network over their text. It starts out choosing uniformly. */
export class PoolPolicy implements Policy {
  readonly network: Network<Name>;

  constructor(
    backend: Backend,
    private readonly settings: PolicySettings,
    random: Random,
  ) {
    const [features, { hidden }] = [settings.features.count, settings];
    const parameters =
      hidden > 0
        ? { input: dense(features, hidden), output: { shape: [hidden, 1] } }
        : { output: { shape: [features, 1] } };
    this.network = new Network(backend, parameters as ConstructorParameters<typeof Network<Name>>[1], random);
  }

  async distributions(tasks: Task[]): Promise<number[][]> {
    const logits = await this.network.read((weights) => this.prepare(tasks)(weights));
    const width = logits.length / tasks.length;
    return tasks.map(({ pool }, i) => softmax(logits.subarray(i * width, i * width + pool.answers.length)));
  }

  async sample(tasks: Task[], size: number, random: Random): Promise<Rollout<Sampled>> {
    const distributions = await this.distributions(tasks);
    const picks = tasks.map(({ id }, i) => {
      const own = random.at(id);
      return range(size).map(() => own.categorical(distributions[i]));
    });
    const tokenLogProbs = (): ((weights: Weights<Name>) => tf.Tensor) => {
      const logits = this.prepare(tasks);
      const width = widestPool(tasks);
      const tokens = tf.tensor1d(
        picks.flatMap((own, i) => own.map((pick) => i * width + pick)),
        'int32',
      );
      return (weights) => gatherFlat(tf.logSoftmax(logits(weights)), tokens);
    };
    return {
      outputs: tasks.map((task, i) => ({
        task,
        group: new Group(
          task.pool.prompt,
          picks[i].map((pick) => task.pool.answers[pick]),
        ),
      })),
      learn: (advantages) => grpoUpdate(this.network, tokenLogProbs, advantages.flat(), this.settings),
    };
  }

  /** Uploads the tasks, and gives their logits, [tasks, widest pool], under any weights. */
  private prepare(tasks: Task[]): (weights: Weights<Name>) => tf.Tensor {
    const [answers, width] = [widestPool(tasks), this.settings.features.count];
    const features = new Float32Array(tasks.length * answers * width);
    const padding = new Float32Array(tasks.length * answers);
    tasks.forEach(({ pool }, i) => {
      features.set(this.settings.features.of(pool), i * answers * width);
      padding.fill(MASKED, i * answers + pool.answers.length, (i + 1) * answers);
    });
    const x = tf.tensor2d(features, [tasks.length * answers, width]);
    const mask = tf.tensor2d(padding, [tasks.length, answers]);
    return ({ input, output }) => {
      const hidden = this.settings.hidden > 0 ? tf.tanh(tf.matMul(x, input)) : x;
      return tf.add(tf.reshape(tf.matMul(hidden, output), mask.shape), mask);
    };
  }
}

function widestPool(tasks: Task[]): number {
  return Math.max(...tasks.map(({ pool }) => pool.answers.length));
}
