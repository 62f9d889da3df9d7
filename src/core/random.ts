/** FNV-1a over UTF-16 units, as an unsigned 32-bit number. */
export function hashText(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}

/** A hash of 53 bits, for telling millions of texts apart without keeping them. */
export function wideHash(text: string): number {
  let [low, high] = [0x811c9dc5, text.length];
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    low = Math.imul(low ^ code, 0x01000193);
    high = Math.imul((high << 5) | (high >>> 27), 0x9e3779b1) ^ code;
  }
  return (scramble(high) >>> 11) * 2 ** 32 + (low >>> 0);
}

/** A bijection on 32 bits in which every input bit reaches every output bit. */
function scramble(x: number): number {
  x = Math.imul(x ^ (x >>> 16), 0x85ebca6b);
  x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
  return x ^ (x >>> 16);
}

/**
 * A stream of random numbers named by a path, such as seed → round → step → prompt. A stream depends on its path
 * alone, so batching and the order of work never change a draw, and a checkpoint needs no random state.
 */
export class Random {
  private drawn = 0;

  constructor(private readonly key: number) {}

  at(...path: (string | number)[]): Random {
    let { key } = this;
    for (const part of path)
      key = scramble(scramble(key + 0x9e3779b9) ^ (typeof part === 'string' ? hashText(part) : part));
    return new Random(key);
  }

  /** Uniform, strictly between 0 and 1. */
  next(): number {
    return ((scramble(this.key ^ scramble(++this.drawn)) >>> 0) + 0.5) / 2 ** 32;
  }

  below(count: number): number {
    return Math.floor(this.next() * count);
  }

  normal(): number {
    return Math.sqrt(-2 * Math.log(this.next())) * Math.cos(2 * Math.PI * this.next());
  }

  /** An index, drawn in proportion to `probabilities`, which sum to 1. */
  categorical(probabilities: ArrayLike<number>): number {
    let left = this.next();
    let index = 0;
    while (index < probabilities.length - 1 && (left -= probabilities[index]) > 0) index++;
    return index;
  }

  /** Up to `count` different items in random order, in time that does not grow with the list. */
  sample<Item>(items: readonly Item[], count = items.length): Item[] {
    const size = Math.min(count, items.length);
    // Both ways are the same shuffle. A copy is the cheaper, unless few of many are drawn.
    if (items.length <= 8 * size) {
      const copy = items.slice();
      for (let i = 0; i < size; i++) {
        const j = i + this.below(items.length - i);
        const picked = copy[j];
        copy[j] = copy[i];
        copy[i] = picked;
      }
      copy.length = size;
      return copy;
    }
    const [moved, picks] = [new Map<number, number>(), [] as Item[]];
    for (let i = 0; i < size; i++) {
      const j = i + this.below(items.length - i);
      picks.push(items[moved.get(j) ?? j]);
      moved.set(j, moved.get(i) ?? i);
    }
    return picks;
  }
}
