import type { Backend } from '../compute/backend';
import { readBack } from '../compute/read';
import * as tf from '../compute/tf';
import type { Random } from '../core/random';

export interface Parameter {
  shape: number[];
  /** The starting value at a flat index; zero if absent. */
  start?(index: number, random: Random): number;
}

export type Weights<Name extends string> = Record<Name, tf.Tensor>;

/** Weights and Adam's two moments, end to end, with the number of steps taken. */
export interface NetworkState {
  values: Float32Array<ArrayBuffer>;
  steps: number;
}

const [BETA1, BETA2, EPSILON] = [0.9, 0.999, 1e-8];

/** A [fanIn, fanOut] matrix that keeps the scale of its input. */
export function dense(fanIn: number, fanOut: number): Parameter {
  return { shape: [fanIn, fanOut], start: (_, random) => random.normal() / Math.sqrt(fanIn) };
}

/** Named parameters with Adam. They live in one flat tensor, so that a step costs the same few kernels however many there are. */
export class Network<Name extends string> {
  private readonly names: Name[];
  private readonly sizes: number[];
  private readonly initial: tf.Tensor;
  private state: [weights: tf.Tensor, mean: tf.Tensor, square: tf.Tensor];
  private steps = 0;

  constructor(
    private readonly backend: Backend,
    private readonly parameters: Record<Name, Parameter>,
    random: Random,
  ) {
    this.names = Object.keys(parameters) as Name[];
    this.sizes = this.names.map((name) => tf.util.sizeFromShape(parameters[name].shape));
    const values = this.names.flatMap((name, i) => {
      const own = random.at(name);
      return Array.from({ length: this.sizes[i] }, (_, index) => parameters[name].start?.(index, own) ?? 0);
    });
    this.initial = tf.tensor1d(values);
    this.state = [tf.clone(this.initial), tf.zerosLike(this.initial), tf.zerosLike(this.initial)];
  }

  /** Only within a tidy scope. */
  weights(which: 'current' | 'initial' = 'current'): Weights<Name> {
    return this.unpack(which === 'current' ? this.state[0] : this.initial);
  }

  read(compute: (weights: Weights<Name>) => tf.Tensor): Promise<Float32Array<ArrayBuffer>> {
    return readBack(this.backend, () => compute(this.weights()));
  }

  /** One Adam step down `loss`. */
  step(loss: (weights: Weights<Name>) => tf.Tensor, rate: number): void {
    const [weights, mean, square] = this.state;
    const steps = ++this.steps;
    const next = tf.tidy((): typeof this.state => {
      const gradient = tf.grad((flat) => loss(this.unpack(flat)))(weights);
      const nextMean = tf.add(tf.mul(mean, BETA1), tf.mul(gradient, 1 - BETA1));
      const nextSquare = tf.add(tf.mul(square, BETA2), tf.mul(tf.square(gradient), 1 - BETA2));
      const size = (rate * Math.sqrt(1 - BETA2 ** steps)) / (1 - BETA1 ** steps);
      const change = tf.div(tf.mul(nextMean, size), tf.add(tf.sqrt(nextSquare), EPSILON));
      return [tf.keep(tf.sub(weights, change)), tf.keep(nextMean), tf.keep(nextSquare)];
    });
    tf.dispose(this.state);
    this.state = next;
  }

  async save(): Promise<NetworkState> {
    return { steps: this.steps, values: await readBack(this.backend, () => tf.concat(this.state)) };
  }

  load({ values, steps }: NetworkState): void {
    const next = tf.tidy(() => tf.split(tf.tensor1d(values), 3)) as typeof this.state;
    tf.dispose(this.state);
    [this.state, this.steps] = [next, steps];
  }

  dispose(): void {
    tf.dispose([this.initial, ...this.state]);
  }

  private unpack(flat: tf.Tensor): Weights<Name> {
    // The gradient of a split into one part throws.
    const parts = this.sizes.length > 1 ? tf.split(flat, this.sizes) : [flat];
    return Object.fromEntries(
      this.names.map((name, i) => [name, tf.reshape(parts[i], this.parameters[name].shape)]),
    ) as Weights<Name>;
  }
}
