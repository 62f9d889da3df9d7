import * as tf from '../../../compute/tf';
import type { Random } from '../../../core/random';
import { sum } from '../../../core/statistics';
import { dense, type Parameter, type Weights } from '../../optim/network';
import type { RunState } from '../../run-state';
import { answerWidth } from './answer-menu';
import {
  answerDecision,
  commit,
  logitGradient,
  optionProbabilities,
  rowProbabilities,
  searchDecision,
  type Choice,
  type Choices,
  type Decision,
} from './decisions';
import type { Action, Actor, Episode } from './episode';
import type { Menu } from './menu';
import type { Agent } from './roles';
import { SEARCH_FEATURES, STOP } from './search-menu';
import { WarmNetwork } from '../../optim/warm-network';

type Head = Decision['head'];
type Copy = 'current' | 'warm';

const HEADS: Head[] = ['search', 'answer'];
/** The hidden layer's weights decay ten times as fast as the linear ones, since there are few questions to learn from. */
const WARM_UP = { batch: 64, rate: 0.1, decay: 0.0005, hiddenDecay: 0.005 };

/** Rows of features for each head, as views of the menus that they are in. */
type Rows = Record<Head, Float32Array[]>;

/** A row with less than this share of its decision's gradient is left out, which spares most rows. */
const NEGLIGIBLE = 1e-3;

let scratch = new Float32Array(0);

/** [rows, 1], those of the search head first: a linear model, plus a hidden layer if there is one. */
function logitsOf(weights: Weights<string>, rows: Rows): tf.Tensor {
  const sizes = HEADS.map((head) => sum(rows[head].map(({ length }) => length)));
  // A batch is megabytes, which would keep the garbage collector busy.
  if (scratch.length < sum(sizes)) scratch = new Float32Array(2 * sum(sizes));
  let end = 0;
  const logits = HEADS.flatMap((head, h) => {
    if (sizes[h] === 0) return [];
    for (const features of rows[head]) scratch.set(features, (end += features.length) - features.length);
    const [linear, input, output] = ['Linear', 'Input', 'Output'].map((part) => weights[head + part]);
    const x = tf.tensor2d(scratch.subarray(end - sizes[h], end), [sizes[h] / linear.size, linear.size]);
    if (!input) return tf.matMul(x, linear);
    // x is large, so one product with it serves both.
    const [direct, hidden] = tf.split(tf.matMul(x, tf.concat([linear, input], 1)), [1, output.size], 1);
    return tf.add(direct, tf.matMul(tf.relu(hidden), output));
  });
  return tf.concat(logits);
}

/** Whether to search comes before what for. The chance of searching is spread over many queries, so stopping would win too often. */
function likeliestOption(options: number[], { head }: Decision): number {
  const open = head === 'search' && options[STOP] <= 0.5 ? options.with(STOP, -1) : options;
  return open.indexOf(Math.max(...open));
}

/** Chooses among the queries and the answers that are on offer. */
export class CompactAgent implements Agent {
  readonly network: WarmNetwork<string>;
  readonly widths: Record<Head, number>;
  /** Logits that have been read under each copy's present weights. */
  private known = { current: new WeakMap<Menu, Float32Array>(), warm: new WeakMap<Menu, Float32Array>() };

  constructor(
    state: RunState,
    private readonly settings: { policyHidden: number; temperature: number },
    hasReader: boolean,
    random: Random,
  ) {
    this.widths = { search: SEARCH_FEATURES, answer: answerWidth(hasReader) };
    const parameters: Record<string, Parameter> = {};
    for (const head of HEADS) {
      parameters[`${head}Linear`] = { shape: [this.widths[head], 1] };
      if (settings.policyHidden === 0) continue;
      parameters[`${head}Input`] = dense(this.widths[head], settings.policyHidden);
      parameters[`${head}Output`] = { shape: [settings.policyHidden, 1] };
    }
    this.network = new WarmNetwork(state, 'policy', parameters, random);
    state.onLoad.push(() => this.forget());
  }

  private forget(): void {
    this.known = { current: new WeakMap(), warm: new WeakMap() };
  }

  /** For each decision, the probability of each row. */
  async probabilities(decisions: Decision[], copy: Copy = 'current', temperature = 1): Promise<number[][]> {
    const known = this.known[copy];
    const [search, answer] = HEADS.map((head) => [
      ...new Set(
        decisions.flatMap((decision) => (decision.head === head && !known.has(decision.menu) ? decision.menu : [])),
      ),
    ]);
    if (search.length + answer.length > 0) {
      const rows = { search: search.map(({ features }) => features), answer: answer.map(({ features }) => features) };
      const logits = await this.network[copy].read((weights) => logitsOf(weights, rows));
      let end = 0;
      for (const menu of [...search, ...answer]) known.set(menu, logits.slice(end, (end += menu.optionOf.length)));
    }
    return decisions.map((decision) =>
      rowProbabilities(decision, known.get(decision.menu) as Float32Array, temperature),
    );
  }

  readonly likeliest: Actor = (episodes) => this.act(episodes, 1, likeliestOption);

  explore(choices: Choices, random: Random): Actor {
    return (episodes) =>
      this.act(episodes, this.settings.temperature, (options) => random.categorical(options), choices);
  }

  async learn(
    turns: { choices: Choice[]; weight: number }[],
    rate: number,
    kl: number,
    imitating = false,
  ): Promise<void> {
    const weighted = turns.flatMap(({ choices, weight }) =>
      weight !== 0 || kl > 0 ? choices.map((choice) => ({ choice, weight })) : [],
    );
    if (weighted.length === 0) return;
    const choices = weighted.map(({ choice }) => choice);
    const current = await this.probabilities(choices, 'current', imitating ? 1 : this.settings.temperature);
    const reference = kl > 0 ? await this.probabilities(choices, 'warm', this.settings.temperature) : current;
    const rows: Rows = { search: [], answer: [] };
    const slopes: Record<Head, number[]> = { search: [], answer: [] };
    weighted.forEach(({ choice, weight }, i) => {
      const { head, menu } = choice;
      const gradient = logitGradient(choice, current[i], weight, kl, reference[i]);
      const least = NEGLIGIBLE * (Math.abs(weight) + kl);
      for (let row = 0; row < gradient.length; row++) {
        if (Math.abs(gradient[row]) < least) continue;
        rows[head].push(menu.features.subarray(row * this.widths[head], (row + 1) * this.widths[head]));
        slopes[head].push(gradient[row]);
      }
    });
    const gradient = Float32Array.from([...slopes.search, ...slopes.answer]);
    if (gradient.length === 0) return;
    this.network.current.step((weights) => {
      // This has the loss's gradient, though not its value.
      const loss = tf.sum(tf.mul(logitsOf(weights, rows), tf.tensor2d(gradient, [gradient.length, 1])));
      if (!imitating) return loss;
      const sizes = Object.entries(weights).map(([name, tensor]) =>
        tf.mul(tf.sum(tf.square(tensor)), name.endsWith('Linear') ? WARM_UP.decay : WARM_UP.hiddenDecay),
      );
      return sizes.reduce((total, size) => tf.add(total, size), loss);
    }, rate);
    this.known.current = new WeakMap();
  }

  async logRatios(lists: Choice[][]): Promise<number[]> {
    const all = lists.flat();
    const { temperature } = this.settings;
    const current = await this.probabilities(all, 'current', temperature);
    const warm = await this.probabilities(all, 'warm', temperature);
    const logOf = (rows: number[][], i: number): number =>
      Math.log(Math.max(optionProbabilities(all[i], rows[i])[all[i].option], Number.MIN_VALUE));
    let next = 0;
    return lists.map((list) => sum(list.map(() => logOf(current, next) - logOf(warm, next++))));
  }

  /** Imitates whole episodes, given as their choices, with a rate that falls to 0. */
  async warmUp(
    lessons: Choice[][],
    steps: number,
    random: Random,
    onStep: (step: number) => Promise<void>,
  ): Promise<void> {
    for (let step = 0; step < steps; step++) {
      const batch = random.at(step).sample(lessons, WARM_UP.batch);
      const turns = batch.map((choices) => ({ choices, weight: 1 / batch.length }));
      await this.learn(turns, WARM_UP.rate * (1 - step / steps), 0, true);
      await onStep(step);
    }
    await this.network.endWarmUp();
    this.forget();
  }

  private async act(
    episodes: Episode[],
    temperature: number,
    pick: (options: number[], decision: Decision) => number,
    noted?: Choices,
  ): Promise<Action[]> {
    const made = episodes.map((): Choice[] => []);
    const decide = async (decisions: (Decision | undefined)[]): Promise<void> => {
      const rows = (
        await this.probabilities(
          decisions.filter((decision) => decision !== undefined),
          'current',
          temperature,
        )
      ).reverse();
      decisions.forEach(
        (decision, i) =>
          decision &&
          made[i].push({ ...decision, option: pick(optionProbabilities(decision, rows.pop() as number[]), decision) }),
      );
    };
    await decide(episodes.map(searchDecision));
    await decide(
      episodes.map((episode, i) => ((made[i][0]?.option ?? STOP) === STOP ? answerDecision(episode) : undefined)),
    );
    return episodes.map((episode, i) => commit(episode, made[i], noted));
  }
}
