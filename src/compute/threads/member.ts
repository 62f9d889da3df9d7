import { Refusal } from '../../core/refusal';
import { attentionPart } from './attention-part';
import type { Part, Share } from './parts';
import { productPart } from './product-part';

/** Places in a team's `control`. From SIZES on are the lengths of the result and the inputs, which lie end to end in `exchange`. */
export const [ROUND, UNFINISHED, FAILURE, PART, SIZES, CONTROL_SIZE] = [0, 1, 2, 3, 4, 9];
/** In place of a part: a letter is on its way. */
export const MAIL = -1;
export const Failure = { none: 0, memory: 1, other: 2 };

export interface Letter {
  control: Int32Array;
  exchange: Float32Array;
  id: number;
  share?: Share;
}

/** About half a millisecond. Most gaps between products are shorter, and waking from sleep takes as long as a small one. */
const SPINS = 50_000;

export function awaitChange(control: Int32Array, place: number, from: number): void {
  for (let spin = 0; spin < SPINS; spin++) if (Atomics.load(control, place) !== from) return;
  while (Atomics.load(control, place) === from) Atomics.wait(control, place, from);
}

/** What one thread of a team holds. */
export class Member {
  exchange: Float32Array = new Float32Array();
  private readonly parts = new Map<number, Part>();

  constructor(readonly control: Int32Array) {}

  /** Without a share, it frees the part. */
  place(id: number, share?: Share): void {
    this.parts.get(id)?.dispose?.();
    this.parts.delete(id);
    if (share) this.parts.set(id, share.kind === 'product' ? productPart(share) : attentionPart(share));
  }

  /** The result, then the inputs. */
  operands(): Float32Array[] {
    const views: Float32Array[] = [];
    for (let place = SIZES, at = 0; place < CONTROL_SIZE; place++)
      views.push(this.exchange.subarray(at, (at += this.control[place])));
    return views;
  }

  run(): void {
    const [result, ...inputs] = this.operands();
    this.parts.get(this.control[PART])?.run(result, ...inputs);
  }
}

/** A helper thread's handler of messages. After each it runs parts, and returns to its event loop only for the next letter. */
export function helper(): (letter: Letter) => void {
  let member: Member | undefined;
  return ({ control, exchange, id, share }) => {
    const self = (member ??= new Member(control));
    self.exchange = exchange;
    let work = (): void => self.place(id, share);
    do {
      const round = Atomics.load(control, ROUND);
      try {
        work();
      } catch (error) {
        Atomics.store(control, FAILURE, error instanceof Refusal ? Failure.memory : Failure.other);
      }
      if (Atomics.sub(control, UNFINISHED, 1) === 1) Atomics.notify(control, UNFINISHED);
      work = () => self.run();
      awaitChange(control, ROUND, round);
    } while (control[PART] !== MAIL);
  };
}
