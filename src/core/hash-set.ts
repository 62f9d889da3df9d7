/**
 * A set of 30-bit hashes in one typed array, which is used again for each text. A `Set` allocates as it grows, and for
 * the few hundred words of an answer that costs more than the lookups do.
 */
export class HashSet {
  /** Each holds a hash plus one, or 0. */
  private slots = new Int32Array(0);
  private shift = 0;
  private mask = 0;

  /** Empties it, to take at most `capacity` hashes. */
  reset(capacity: number): this {
    // A quarter full at most, so that a lookup seldom takes a second step.
    this.shift = Math.clz32(4 * capacity + 1);
    this.mask = -1 >>> this.shift;
    if (this.slots.length <= this.mask) this.slots = new Int32Array(this.mask + 1);
    else this.slots.fill(0, 0, this.mask + 1);
    return this;
  }

  private slotOf(hash: number): number {
    let slot = Math.imul(hash, 0x9e3779b1) >>> this.shift;
    while (this.slots[slot] !== 0 && this.slots[slot] !== hash + 1) slot = (slot + 1) & this.mask;
    return slot;
  }

  has(hash: number): boolean {
    return this.slots[this.slotOf(hash)] !== 0;
  }

  /** Whether it is new. */
  add(hash: number): boolean {
    const slot = this.slotOf(hash);
    if (this.slots[slot] !== 0) return false;
    this.slots[slot] = hash + 1;
    return true;
  }
}
