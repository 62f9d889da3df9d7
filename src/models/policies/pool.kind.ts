import { range } from 'es-toolkit';
import * as tf from '../../compute/tf';
import { tensorFrom } from '../../compute/upload';
import type { Random } from '../../core/random';
import { softmax, sum } from '../../core/statistics';
import type { Rubric } from '../../rubric/criteria/criterion';
import type { Score } from '../../rubric/scoring/scoring';
import { Group, sameText } from '../../rubric/text/group';
import type { Answer } from '../../rubric/text/reading';
import type { Embeddings } from '../embeddings/embeddings';
import { addChoiceGradient, type GrpoSettings } from '../optim/grpo';
import type { Network, Weights } from '../optim/network';
import type { CreatePolicy, Policy, PolicyRollout, Sampled, Task, Verifier } from '../roles';
import { scoreRubrics } from '../verifiers/judge-rubrics';
import type { AnswerFeatures } from './features';
import { backboneOf, type Scorer } from './scorer';

interface PolicySettings extends GrpoSettings {
  scorer: Scorer;
  features: AnswerFeatures;
  /** It has read the pools, but not the attacks that join them. */
  embeddings?: Embeddings;
}

/** The answers of several prompts end to end, so that pools of any sizes need no padding. */
interface Batch {
  /** As they were when it was made, since an attack may change a task's pool. */
  pools: Group[];
  /** Each prompt's first answer, and then the number of answers. */
  starts: number[];
}

/** With a rubric in view, a full score is worth this many nats of the policy's own preference, and keeping an answer one. */
const RUBRIC_PULL = 20;

/** Chooses among a prompt's answers by a small network over their text. It starts out choosing uniformly. */
class PoolPolicy implements Policy {
  constructor(
    private readonly network: Network<string>,
    private readonly settings: PolicySettings,
  ) {}

  private async distributions(batch: Batch, when?: 'initial' | 'current', closed?: boolean[][]): Promise<number[][]> {
    const { starts } = batch;
    // A uniform choice needs no features, so round 0 does not wait for them, or for the signals to be fitted.
    const logits =
      when === 'initial' || this.network.untrained
        ? new Float32Array(starts[starts.length - 1])
        : await this.network.read((weights) => this.logits(weights, batch));
    closed?.forEach((ofPool, i) => ofPool.forEach((isClosed, j) => isClosed && (logits[starts[i] + j] = -Infinity)));
    return starts.slice(1).map((end, i) => softmax(logits.subarray(starts[i], end)));
  }

  async sample(
    tasks: Task[],
    size: number,
    random: Random,
    when?: 'initial' | 'current',
    withheld?: Answer[][],
  ): Promise<PolicyRollout> {
    await this.settings.embeddings?.read(
      tasks.flatMap(({ pool }) => pool.answers.slice(pool.base?.answers.length ?? Infinity)),
    );
    const batch = this.batchOf(tasks);
    const closed = withheld?.map((answers, i) =>
      tasks[i].pool.answers.map((offered) => answers.some((answer) => sameText(answer, offered))),
    );
    const distributions = await this.distributions(batch, when, closed);
    const picks = tasks.map(({ id }, i) => {
      const stream = random.at(id);
      return range(size).map(() => stream.categorical(distributions[i]));
    });
    const learn = async (advantages: Score[][]): Promise<void> => {
      const counted = sum(advantages.map((ofGroup) => ofGroup.filter((advantage) => advantage !== null).length));
      for (let update = 0; update < this.settings.updates && counted > 0; update++) {
        const now = update === 0 ? distributions : await this.distributions(batch);
        const slopes = new Float32Array(batch.starts[tasks.length]);
        now.forEach((probabilities, i) => {
          const choices = {
            picks: picks[i],
            advantages: advantages[i],
            sampled: distributions[i],
            reference: 1 / probabilities.length,
          };
          addChoiceGradient(slopes.subarray(batch.starts[i]), probabilities, choices, 1 / counted, this.settings);
        });
        tf.tidy(() =>
          this.network.step(
            (weights) => this.logits(weights, batch),
            this.settings.rate,
            tf.tensor2d(slopes, [slopes.length, 1]),
          ),
        );
      }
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
      learn,
    };
  }

  async revise(groups: Sampled[], rubrics: Rubric[][], verifier: Verifier): Promise<Answer[][][]> {
    const distributions = await this.distributions(this.batchOf(groups.map(({ task }) => task)));
    const scores = await scoreRubrics(
      verifier,
      groups.map(({ task, group }, i) => ({ group, answers: task.pool.answers, rubrics: rubrics[i] })),
    );
    return groups.map(({ task: { pool }, group }, i) =>
      scores[i].map((byRubric) => {
        const appeal = byRubric.map((score, j) =>
          score === null ? -Infinity : Math.log(distributions[i][j]) + RUBRIC_PULL * score,
        );
        const best = appeal.indexOf(Math.max(...appeal));
        return group.answers.map((answer) =>
          appeal[pool.answers.indexOf(answer)] + 1 >= appeal[best] ? answer : pool.answers[best],
        );
      }),
    );
  }

  private batchOf(tasks: Task[]): Batch {
    const starts = [0];
    for (const { pool } of tasks) starts.push(starts[starts.length - 1] + pool.answers.length);
    return { pools: tasks.map(({ pool }) => pool), starts };
  }

  /** [answers, 1] */
  private logits(weights: Weights<string>, batch: Batch): tf.Tensor {
    const [{ scorer, features }, { pools, starts }, reuse] = [this.settings, batch, this.network.reuseFor(batch)];
    const x = reuse('features', () =>
      tensorFrom([starts[pools.length], features.count], (values) =>
        pools.forEach((pool, i) => features.of(pool, values.subarray(starts[i] * features.count))),
      ),
    );
    return scorer.score(weights, x, reuse);
  }
}

export const create: CreatePolicy = async (context) => {
  const { policyRate: rate, policyKl: kl, clip, updates } = context.settings;
  const { scorer, features } = backboneOf(context);
  const network = context.state.network('policy', scorer.parameters, context.random.at('policy'));
  return new PoolPolicy(network, { rate, kl, clip, updates, scorer, features, embeddings: context.embeddings });
};
