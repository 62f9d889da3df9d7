// Sets of small numbers, 32 to an element.

export function hasBit(bits: Int32Array, number: number): boolean {
  return number >> 5 < bits.length && (bits[number >> 5] & (1 << number)) !== 0;
}

export function bitCount(bits: number): number {
  const pairs = bits - ((bits >>> 1) & 0x55555555);
  const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

export function sharedBits(a: Int32Array, b: Int32Array): number {
  let shared = 0;
  for (let i = Math.min(a.length, b.length) - 1; i >= 0; i--) shared += bitCount(a[i] & b[i]);
  return shared;
}

/** How many of `numbers`, from `first` up to `end`, a set has. */
export function countBits(bits: Int32Array, numbers: Int32Array, first: number, end: number): number {
  let count = 0;
  for (let i = first; i < end; i++) {
    const place = numbers[i] >> 5;
    if (place < bits.length) count += (bits[place] >>> numbers[i]) & 1;
  }
  return count;
}
