import { gatherFlat } from '../compute/gather';
import * as tf from '../compute/tf';
import type { Random } from '../core/random';
import { range, softmax } from '../core/statistics';
import type { Task } from '../data/split';
import type { Rubric } from '../rubric/criterion';
import { Group } from '../rubric/group';
import type { Answer } from '../rubric/reading';
import type { AnswerFeatures } from './features';
import { grpoUpdate, MASKED, type GrpoSettings } from './grpo';
import { scoreRubrics } from './judge-rubrics';
import type { Network, Weights } from './network';
import type { Policy, PolicyRollout, Sampled, Verifier } from './players';
import type { Scorer } from './scorer';

export interface PolicySettings extends GrpoSettings {
  scorer: Scorer;
  features: AnswerFeatures;
}

/** With a rubric in view, a full score is worth this many nats of the policy's own preference, and keeping an answer one. */
const RUBRIC_PULL = 20;

/** Chooses among a prompt's answers by a small network over their text. It starts out choosing uniformly. */
export class PoolPolicy implements Policy {
  constructor(
    private readonly network: Network<string>,
    private readonly settings: PolicySettings,
  ) {}

  private async distributions(tasks: Task[], when?: 'initial' | 'current'): Promise<number[][]> {
    const logits = await this.network.read((weights) => this.prepare(tasks)(weights), when);
    const width = logits.length / tasks.length;
    return tasks.map(({ pool }, i) => softmax(logits.subarray(i * width, i * width + pool.answers.length)));
  }

  async sample(tasks: Task[], size: number, random: Random, when?: 'initial' | 'current'): Promise<PolicyRollout> {
    const distributions = await this.distributions(tasks, when);
    const picks = tasks.map(({ id }, i) => {
      const own = random.at(id);
      return range(size).map(() => own.categorical(distributions[i]));
    });
    const tokenLogProbs = (): ((weights: Weights<string>) => tf.Tensor) => {
      const logits = this.prepare(tasks);
      const width = widestPool(tasks);
      const tokens = tf.tensor1d(
        picks.flatMap((own, i) => own.map((pick) => i * width + pick)),
        'int32',
      );
      return (weights) => gatherFlat(tf.logSoftmax(logits(weights)), tokens);
    };
    return {
      distributions,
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

  async revise(groups: Sampled[], rubrics: Rubric[][], verifier: Verifier): Promise<Answer[][][]> {
    const distributions = await this.distributions(groups.map(({ task }) => task));
    const scores = await scoreRubrics(
      verifier,
      groups.map(({ task, group }, i) => ({ group, answers: task.pool.answers, rubrics: rubrics[i] })),
    );
    return groups.map(({ task: { pool }, group }, i) =>
      scores[i].map((own) => {
        const appeal = own.map((score, j) =>
          score === null ? -Infinity : Math.log(distributions[i][j]) + RUBRIC_PULL * score,
        );
        const best = appeal.indexOf(Math.max(...appeal));
        return group.answers.map((answer) =>
          appeal[pool.answers.indexOf(answer)] + 1 >= appeal[best] ? answer : pool.answers[best],
        );
      }),
    );
  }

  /** Uploads the tasks, and gives their logits, [tasks, widest pool], under any weights. */
  private prepare(tasks: Task[]): (weights: Weights<string>) => tf.Tensor {
    const [answers, width] = [widestPool(tasks), this.settings.features.count];
    const features = new Float32Array(tasks.length * answers * width);
    const padding = new Float32Array(tasks.length * answers);
    tasks.forEach(({ pool }, i) => {
      features.set(this.settings.features.of(pool), i * answers * width);
      padding.fill(MASKED, i * answers + pool.answers.length, (i + 1) * answers);
    });
    const x = tf.tensor2d(features, [tasks.length * answers, width]);
    const mask = tf.tensor2d(padding, [tasks.length, answers]);
    return (weights) => tf.add(tf.reshape(this.settings.scorer.score(weights, x), mask.shape), mask);
  }
}

function widestPool(tasks: Task[]): number {
  return Math.max(...tasks.map(({ pool }) => pool.answers.length));
}
