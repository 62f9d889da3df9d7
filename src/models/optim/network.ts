import { difference, mapValues, range } from 'es-toolkit';
import type { Backend } from '../../compute/backend';
import { readBack } from '../../compute/read';
import * as tf from '../../compute/tf';
import type { Random } from '../../core/random';
import { adamStep, type AdamState } from './adam';

export interface Parameter {
  shape: number[];
  /** The starting value at a flat index; zero if absent. */
  start?: (index: number, random: Random) => number;
}

export type Weights<Name extends string> = Record<Name, tf.Tensor>;

/** Gives a named tensor of a pass, and computes it only the first time. The network frees it. */
export type Reuse = (name: string, compute: () => tf.Tensor) => tf.Tensor;

export interface SavedTensor {
  shape: number[];
  values: Float32Array;
  /** Adam's two moments. Without them it starts afresh. */
  moments?: [mean: Float32Array, square: Float32Array];
}

export interface NetworkState {
  steps: number;
  tensors: Record<string, SavedTensor>;
}

/** Enough to use a network, at a third of the size. */
export function weightsOnly({ tensors }: NetworkState): NetworkState {
  return { steps: 0, tensors: mapValues(tensors, ({ shape, values }) => ({ shape, values })) };
}

export function checkNames(saved: string[], expected: string[], prefix = ''): void {
  const [missing] = difference(expected, saved);
  const [unknown] = difference(saved, expected);
  if (missing) throw new Error(`it lacks ${prefix}${missing}`);
  if (unknown) throw new Error(`it holds ${prefix}${unknown}, which the run has no place for`);
}

/** A [fanIn, fanOut] matrix that keeps the scale of its input. */
export function dense(fanIn: number, fanOut: number): Parameter {
  return { shape: [fanIn, fanOut], start: (_, random) => random.normal() / Math.sqrt(fanIn) };
}

export function startValues({ shape, start }: Parameter, random: Random): number[] {
  return Array.from({ length: tf.util.sizeFromShape(shape) }, (_, index) => start?.(index, random) ?? 0);
}

/** Named parameters with Adam. They live in one flat tensor, so that a step costs the same few kernels however many there are. */
export class Network<Name extends string> {
  private readonly parameters: { name: Name; shape: number[]; size: number; offset: number }[] = [];
  private startValues: number[] = [];
  private initial!: tf.Tensor;
  private state!: AdamState;
  private pass?: { batch: object; weights: tf.Tensor; tensors: Map<string, tf.Tensor> };
  steps = 0;
  /** Whether it has neither taken a step nor been loaded. */
  untrained = true;

  constructor(
    private readonly backend: Backend,
    parameters: Record<Name, Parameter>,
    random: Random,
  ) {
    this.add(parameters, random);
  }

  /** Gives it more parameters, and starts it afresh. */
  add(parameters: Record<Name, Parameter>, random: Random): void {
    for (const [name, parameter] of Object.entries<Parameter>(parameters)) {
      const [values, offset] = [startValues(parameter, random.at(name)), this.startValues.length];
      this.parameters.push({ name: name as Name, shape: parameter.shape, size: values.length, offset });
      this.startValues = this.startValues.concat(values);
    }
    tf.dispose([this.initial, this.state]);
    this.initial = tf.tensor1d(this.startValues);
    this.state = [tf.clone(this.initial), tf.zerosLike(this.initial), tf.zerosLike(this.initial)];
  }

  /** Only within a tidy scope. */
  weights(which: 'current' | 'initial' = 'current'): Weights<Name> {
    return this.unpack(which === 'current' ? this.state[0] : this.initial);
  }

  read(compute: (weights: Weights<Name>) => tf.Tensor): Promise<Float32Array<ArrayBuffer>> {
    return readBack(this.backend, () => compute(this.weights()));
  }

  /** For the pass over a batch under the current weights. Only the latest pass is kept, so a gradient can start from it. */
  reuseFor(batch: object): Reuse {
    if (this.pass?.batch !== batch || this.pass.weights !== this.state[0]) {
      this.endPass();
      this.pass = { batch, weights: this.state[0], tensors: new Map() };
    }
    const { tensors } = this.pass;
    return (name, compute) => {
      if (!tensors.has(name)) tensors.set(name, tf.keep(compute()));
      return tensors.get(name) as tf.Tensor;
    };
  }

  private endPass(): void {
    tf.dispose([...(this.pass?.tensors.values() ?? [])]);
    this.pass = undefined;
  }

  /** One Adam step down `loss`. With `slopes`, that gives a tensor, and they are the real loss's gradient with respect to it. */
  step(loss: (weights: Weights<Name>) => tf.Tensor, rate: number, slopes?: tf.Tensor): void {
    const steps = ++this.steps;
    const next = tf.tidy(() => {
      const gradient = tf.grad((flat) => loss(this.unpack(flat)))(this.state[0], slopes);
      return adamStep(this.state, gradient, rate, steps).map((tensor) => tf.keep(tensor)) as AdamState;
    });
    tf.dispose(this.state);
    [this.state, this.untrained] = [next, false];
  }

  /** A run rests at its checkpoints, so this also frees the latest pass. */
  async save(): Promise<NetworkState> {
    this.endPass();
    const { steps, initial } = this;
    const flat = await readBack(this.backend, () => tf.concat(this.state));
    const tensors = this.parameters.map(({ name, shape, size, offset }): [string, SavedTensor] => {
      const [values, mean, square] = range(3).map((part) => flat.subarray(part * initial.size + offset).slice(0, size));
      return [name, { shape, values, moments: [mean, square] }];
    });
    return { steps, tensors: Object.fromEntries(tensors) };
  }

  /** Throws unless every name and shape is the network's. `prefix` names the network in that message. */
  load({ tensors, steps }: NetworkState, prefix = ''): void {
    checkNames(
      Object.keys(tensors),
      this.parameters.map(({ name }) => name),
      prefix,
    );
    const flat = range(3).map(() => new Float32Array(this.initial.size));
    for (const { name, shape, size, offset } of this.parameters) {
      const saved = tensors[name];
      if (String(saved.shape) !== String(shape))
        throw new Error(`${prefix}${name} has the shape [${saved.shape}], and the run needs [${shape}]`);
      [saved.values, ...(saved.moments ?? [])].forEach((values, part) => {
        if (values.length !== size) throw new Error(`${prefix}${name} holds ${values.length} numbers, not ${size}`);
        flat[part].set(values, offset);
      });
    }
    const next = flat.map((values): tf.Tensor => tf.tensor1d(values)) as typeof this.state;
    tf.dispose(this.state);
    [this.state, this.steps, this.untrained] = [next, steps, false];
  }

  dispose(): void {
    this.endPass();
    tf.dispose([this.initial, ...this.state]);
  }

  private unpack(flat: tf.Tensor): Weights<Name> {
    // The gradient of a split into one part throws.
    const parts =
      this.parameters.length > 1
        ? tf.split(
            flat,
            this.parameters.map(({ size }) => size),
          )
        : [flat];
    return Object.fromEntries(
      this.parameters.map(({ name, shape }, i) => [name, tf.reshape(parts[i], shape)]),
    ) as Weights<Name>;
  }
}
