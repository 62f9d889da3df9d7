const FEWEST_SLOTS = 256;

/**
 * Numbers signed 32-bit hashes from 0, in the order of their first use. It is one typed array, so the million stems of
 * a data set cost the garbage collector nothing.
 */
export class Vocabulary {
  size = 0;
  /** [slots, 2]: a hash, and its number plus one, which is 0 in an empty slot. */
  private slots = new Int32Array(2 * FEWEST_SLOTS);

  private find(hash: number): number {
    const { slots } = this;
    let at = (Math.imul(hash, 0x9e3779b1) >>> (Math.clz32(slots.length) + 2)) << 1;
    while (slots[at + 1] !== 0 && slots[at] !== hash) at = (at + 2) & (slots.length - 1);
    return at;
  }

  /** −1 for a hash that has none. */
  numberOf(hash: number): number {
    return this.slots[this.find(hash) + 1] - 1;
  }

  /** Gives its number, new or old. */
  add(hash: number): number {
    let at = this.find(hash);
    if (this.slots[at + 1] !== 0) return this.slots[at + 1] - 1;
    if (this.makeRoom(1)) at = this.find(hash);
    this.slots[at] = hash;
    this.slots[at + 1] = ++this.size;
    return this.size - 1;
  }

  addAll(hashes: Int32Array): void {
    this.makeRoom(hashes.length);
    for (let i = 0; i < hashes.length; i++) this.add(hashes[i]);
  }

  /** Keeps it at most half full. Gives whether the slots have moved. */
  private makeRoom(more: number): boolean {
    const needed = 4 * (this.size + more);
    if (needed <= this.slots.length) return false;
    const { hashes } = this;
    [this.slots, this.size] = [new Int32Array(2 ** (32 - Math.clz32(needed - 1))), 0];
    this.addAll(hashes);
    return true;
  }

  /** By their numbers. */
  get hashes(): Int32Array {
    const [{ slots }, hashes] = [this, new Int32Array(this.size)];
    for (let at = 0; at < slots.length; at += 2) if (slots[at + 1] !== 0) hashes[slots[at + 1] - 1] = slots[at];
    return hashes;
  }
}
