import type { Backend } from '../../compute/backend';
import * as tf from '../../compute/tf';
import type { Random } from '../../core/random';
import { sum } from '../../core/statistics';
import { dense, type Parameter, type Weights } from '../network';
import { ANSWER_FEATURES } from './answer-menu';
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
import type { Actor } from './environment';
import type { Action, Episode } from './episode';
import type { Menu } from './menu';
import type { Agent } from './players';
import { SEARCH_FEATURES, STOP } from './search-menu';
import { WarmNetwork } from './warm-network';

type Head = Decision['head'];
type Copy = 'current' | 'warm';

const WIDTHS: Record<Head, number> = { search: SEARCH_FEATURES, answer: ANSWER_FEATURES };
const HEADS = Object.keys(WIDTHS) as Head[];
const WARM_UP = {
  batch: 64,
  rate: 0.05,
  decay: 0.002,
  hidden: 0.3,
};

/** The distinct menus of some decisions, end to end: first those of one head, then those of the other. */
class Stack {
  readonly offsets = new Map<Menu, number>();
  rows = 0;
  private readonly blocks: [Head, Float32Array][] = [];

  constructor(decisions: Decision[]) {
    for (const head of HEADS) {
      const menus = new Set(decisions.flatMap((own) => (own.head === head ? own.menu : [])));
      const features = new Float32Array(sum([...menus].map((menu) => menu.features.length)));
      const first = this.rows;
      for (const menu of menus) {
        features.set(menu.features, (this.rows - first) * WIDTHS[head]);
        this.offsets.set(menu, this.rows);
        this.rows += menu.optionOf.length;
      }
      if (menus.size > 0) this.blocks.push([head, features]);
    }
  }

  /** [rows, 1]: a linear model, plus a hidden layer if there is one. */
  logits(weights: Weights<string>): tf.Tensor {
    return tf.concat(
      this.blocks.map(([head, features]) => {
        const x = tf.tensor2d(features, [features.length / WIDTHS[head], WIDTHS[head]]);
        const [linear, input, output] = ['Linear', 'Input', 'Output'].map((part) => weights[head + part]);
        const direct = tf.matMul(x, linear);
        return input ? tf.add(direct, tf.matMul(tf.relu(tf.matMul(x, input)), output)) : direct;
      }),
    );
  }
}

/** Chooses among the queries and the answers that are on offer. */
export class CompactAgent implements Agent {
  readonly network: WarmNetwork<string>;
  /** Logits that have been read under each copy's present weights. */
  private known = { current: new WeakMap<Menu, Float32Array>(), warm: new WeakMap<Menu, Float32Array>() };

  constructor(
    backend: Backend,
    private readonly settings: { policyHidden: number; temperature: number },
    random: Random,
  ) {
    const parameters: Record<string, Parameter> = {};
    for (const head of HEADS) {
      parameters[`${head}Linear`] = { shape: [WIDTHS[head], 1] };
      if (settings.policyHidden === 0) continue;
      parameters[`${head}Input`] = dense(WIDTHS[head], settings.policyHidden);
      parameters[`${head}Output`] = { shape: [settings.policyHidden, 1] };
    }
    this.network = new WarmNetwork(backend, parameters, random);
  }

  /** Call it when the weights have been changed from outside. */
  forget(): void {
    this.known = { current: new WeakMap(), warm: new WeakMap() };
  }

  /** For each decision, the probability of each row. */
  async probabilities(decisions: Decision[], copy: Copy = 'current', temperature = 1): Promise<Float64Array[]> {
    const known = this.known[copy];
    const stack = new Stack(decisions.filter(({ menu }) => !known.has(menu)));
    if (stack.rows > 0) {
      const logits = await this.network[copy].read((weights) => stack.logits(weights));
      for (const [menu, offset] of stack.offsets) known.set(menu, logits.slice(offset, offset + menu.optionOf.length));
    }
    return decisions.map((own) => rowProbabilities(own, known.get(own.menu) as Float32Array, temperature));
  }

  readonly likeliest: Actor = (episodes) => this.act(episodes, 1, (options) => options.indexOf(Math.max(...options)));

  explore(choices: Choices, random: Random): Actor {
    return (episodes) =>
      this.act(episodes, this.settings.temperature, (options) => random.categorical(options), choices);
  }

  async learn(turns: { choices: Choice[]; weight: number }[], rate: number, kl: number, decay = 0): Promise<void> {
    const weighted = turns.flatMap(({ choices, weight }) =>
      weight !== 0 || kl > 0 ? choices.map((choice) => ({ choice, weight })) : [],
    );
    if (weighted.length === 0) return;
    const choices = weighted.map(({ choice }) => choice);
    const current = await this.probabilities(choices);
    const reference = kl > 0 ? await this.probabilities(choices, 'warm') : current;
    const stack = new Stack(choices);
    const gradient = new Float32Array(stack.rows);
    weighted.forEach(({ choice, weight }, i) => {
      const offset = stack.offsets.get(choice.menu) as number;
      logitGradient(choice, current[i], weight, kl, reference[i]).forEach(
        (own, row) => (gradient[offset + row] += own),
      );
    });
    this.network.current.step((weights) => {
      // This has the loss's gradient, though not its value.
      const loss = tf.sum(tf.mul(stack.logits(weights), tf.tensor2d(gradient, [stack.rows, 1])));
      if (decay === 0) return loss;
      const sizes = Object.entries(weights).map(([name, own]) =>
        tf.mul(tf.sum(tf.square(own)), name.endsWith('Linear') ? decay : decay / WARM_UP.hidden),
      );
      return sizes.reduce((total, size) => tf.add(total, size), loss);
    }, rate);
    this.known.current = new WeakMap();
  }

  async logRatios(lists: Choice[][]): Promise<number[]> {
    const all = lists.flat();
    const [current, warm] = [await this.probabilities(all), await this.probabilities(all, 'warm')];
    const logOf = (rows: Float64Array[], i: number): number =>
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
      await this.learn(turns, WARM_UP.rate * (1 - step / steps), 0, WARM_UP.decay);
      await onStep(step);
    }
    await this.network.endWarmUp();
    this.forget();
  }

  private async act(
    episodes: Episode[],
    temperature: number,
    pick: (options: Float64Array) => number,
    noted?: Choices,
  ): Promise<Action[]> {
    const made = episodes.map((): Choice[] => []);
    const decide = async (decisions: (Decision | undefined)[]): Promise<void> => {
      const rows = (
        await this.probabilities(
          decisions.filter((own) => own !== undefined),
          'current',
          temperature,
        )
      ).reverse();
      decisions.forEach(
        (own, i) => own && made[i].push({ ...own, option: pick(optionProbabilities(own, rows.pop() as Float64Array)) }),
      );
    };
    await decide(episodes.map(searchDecision));
    await decide(
      episodes.map((episode, i) => ((made[i][0]?.option ?? STOP) === STOP ? answerDecision(episode) : undefined)),
    );
    return episodes.map((episode, i) => commit(episode, made[i], noted));
  }
}
