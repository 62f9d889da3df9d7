// TensorFlow.js's own threads do not run under Node, and use only half of a browser's cores. So each thread here has a
// TensorFlow.js of its own, and holds some of the columns of every large matrix.
import { range } from 'es-toolkit';
import { Refusal } from '../../core/refusal';
import * as tf from '../tf';
import { computeOnCpu, heapView, OUT_OF_MEMORY } from '../wasm';
import type { Helper, Threads } from './host';
import { awaitChange, CONTROL_SIZE, FAILURE, Failure, MAIL, Member, PART, ROUND, SIZES, UNFINISHED } from './member';
import type { Share } from './parts';

/** An operation whose parts lie with the threads of a team. */
export interface SharedOperation {
  /** It has no gradient. */
  apply(shape: number[], ...inputs: tf.Tensor[]): tf.Tensor;
  dispose(): void;
}

/** This thread and its helpers. Every call returns only when all of them have finished, as a TensorFlow.js kernel must. */
export class Team {
  private readonly own: Member;
  private made = 0;

  constructor(private readonly helpers: Helper[] = []) {
    this.own = new Member(new Int32Array(this.buffer(CONTROL_SIZE)));
  }

  /** Divides `count` things among the threads in whole `unit`s, and makes a part from each thread's share. */
  divide(count: number, unit: number, shareOf: (from: number, to: number) => Share): SharedOperation {
    const threads = 1 + this.helpers.length;
    // Rounding up leaves the larger shares to the first threads, and this one needs no waking.
    const edge = (thread: number): number => Math.min(count, unit * Math.ceil((count * thread) / threads / unit));
    return this.place(range(threads).map((i) => (edge(i) < edge(i + 1) ? shareOf(edge(i), edge(i + 1)) : undefined)));
  }

  // Apart from `divide`, so that the closures here do not keep the shares' source alive.
  private place(shares: (Share | undefined)[]): SharedOperation {
    const id = this.made++;
    const dispose = (): void => this.mail(id);
    try {
      this.mail(id, shares);
    } catch (error) {
      dispose();
      throw error;
    }
    return { apply: (shape, ...inputs) => this.apply(id, shape, inputs), dispose };
  }

  private apply(id: number, shape: number[], inputs: tf.Tensor[]): tf.Tensor {
    const { own } = this;
    const sizes = [tf.util.sizeFromShape(shape), ...inputs.map(({ size }) => size)];
    const needed = sizes.reduce((a, b) => a + b);
    if (needed > own.exchange.length) {
      own.exchange = new Float32Array(this.buffer(2 ** Math.ceil(Math.log2(needed))));
      this.mail(MAIL);
    }
    own.control.fill(0, SIZES).set(sizes, SIZES);
    const [result, ...operands] = own.operands();
    inputs.forEach((input, i) => operands[i].set(heapView(input)));
    this.together(id, () => own.run());
    return computeOnCpu(shape, [], (values) => values.set(result));
  }

  /** Makes part `id` in each thread that has a share, and frees it in the others. */
  private mail(id: number, [first, ...shares]: (Share | undefined)[] = []): void {
    const { control, exchange } = this.own;
    this.together(MAIL, () => {
      this.helpers.forEach((helper, i) => {
        const share = shares[i];
        helper.postMessage({ control, exchange, id, share }, share && 'values' in share ? [share.values.buffer] : []);
      });
      this.own.place(id, first);
    });
  }

  private together(part: number, work: () => void): void {
    const { control } = this.own;
    control[PART] = part;
    control[FAILURE] = Failure.none;
    control[UNFINISHED] = this.helpers.length;
    Atomics.add(control, ROUND, 1);
    Atomics.notify(control, ROUND);
    try {
      work();
    } finally {
      for (let left; (left = Atomics.load(control, UNFINISHED)) > 0;) awaitChange(control, UNFINISHED, left);
    }
    if (control[FAILURE] === Failure.memory) throw new Refusal(OUT_OF_MEMORY);
    if (control[FAILURE] === Failure.other) throw new Error('A helper thread failed.');
  }

  private buffer(words: number): ArrayBufferLike {
    return new (this.helpers.length > 0 ? SharedArrayBuffer : ArrayBuffer)(4 * words);
  }
}

let lent: Threads | undefined;
let team = new Team();
let started: Promise<void> | undefined;

export const currentTeam = (): Team => team;

export function lendThreads(threads?: Threads): void {
  lent = threads;
}

/** Operations that are made after this use every thread. Only large work asks, so that the rest never pays for them. */
export function startHelpers(): Promise<void> {
  if (!lent || tf.getBackend() !== 'wasm') return Promise.resolve();
  return (started ??= Promise.all(range(lent.count - 1).map(lent.startHelper)).then(
    (helpers) => void (team = new Team(helpers)),
    (error: unknown) => {
      started = undefined;
      throw error;
    },
  ));
}
