/**
 * A prompt's answers are read by the counts of the other folds' prompts. A training answer is thus as new to the model as
 * a test answer, and a threshold that is fitted on one holds for the other.
 */
export const FOLDS = 4;
/** A key, the last prompt that it was seen in, and its count in each fold. */
const WIDTH = 2 + FOLDS;
const [FEWEST_SLOTS, MOST_SLOTS] = [1 << 16, 1 << 21];
/** So many slots fit in a core's cache. */
const FETCHED_AT_ONCE = 1024;

/** Counts by 32-bit key and by fold, in one array with open addressing. A Map of a million keys would be several times slower. */
export class FoldCounts {
  private readonly table: Int32Array;
  private readonly shift: number;
  /** Once there is no room left, new keys are not counted. */
  private room: number;
  /** Keeps the reads of `fetch` from being optimised away. */
  protected fetched = 0;

  constructor(expectedKeys: number) {
    this.shift = Math.clz32(Math.min(MOST_SLOTS, Math.max(FEWEST_SLOTS, expectedKeys)) - 1);
    this.table = new Int32Array(WIDTH << (32 - this.shift));
    this.room = 0.8 * 2 ** (32 - this.shift);
  }

  /** Where a key is, or would go. 0 marks an empty slot, so keys are stored odd. */
  private find(key: number): number {
    const { table } = this;
    let at = (key >>> this.shift) * WIDTH;
    while (table[at] !== 0 && table[at] !== (key | 1)) at = at + WIDTH < table.length ? at + WIDTH : 0;
    return at;
  }

  /** With a `prompt`, from 1, a key counts only the first time that it is seen there. Gives whether it counted. */
  add(key: number, fold: number, prompt = 0): boolean {
    const { table } = this;
    const at = this.find(key);
    if (table[at] === 0 ? this.room-- < 1 : prompt > 0 && table[at + 1] === prompt) return false;
    table[at] = key | 1;
    table[at + 1] = prompt;
    table[at + 2 + fold]++;
    return true;
  }

  /**
   * Brings some keys' slots into the processor's cache. It waits for the memory of many at once here, which is ten times
   * faster than in a loop that branches on each.
   */
  fetch(keys: Int32Array, first = 0, end = keys.length): void {
    const { table, shift } = this;
    let fetched = 0;
    for (let i = first; i < end; i++) {
      const at = (keys[i] >>> shift) * WIDTH;
      fetched ^= table[at] ^ table[at + WIDTH - 1];
    }
    this.fetched = fetched;
  }

  /** Replaces each key by its count in the other folds. */
  outside(keys: Int32Array, fold: number): Int32Array {
    const { table } = this;
    for (let first = 0; first < keys.length; first += FETCHED_AT_ONCE) {
      const end = Math.min(keys.length, first + FETCHED_AT_ONCE);
      this.fetch(keys, first, end);
      for (let i = first; i < end; i++) {
        const at = this.find(keys[i]) + 2;
        keys[i] = table[at] + table[at + 1] + table[at + 2] + table[at + 3] - table[at + fold];
      }
    }
    return keys;
  }
}
