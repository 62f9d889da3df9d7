import { Refusal } from '../../core/refusal';
import { MOST_PAGES, PAGE_BYTES } from './assembler';

/** A cache line. */
const ALIGNMENT = 64;
/** Growing is slow while other threads hold the memory, so it goes in steps of 16 MB. */
const GROWTH_PAGES = 256;

export const OUT_OF_MEMORY = 'The CPU back end is out of memory; use a smaller batch, group or model.';

/** The kernels' memory. It is apart from that of TensorFlow.js, which threads cannot share. */
export class Heap {
  readonly memory: WebAssembly.Memory;
  /** In order of address, and never touching. */
  private readonly gaps = [{ start: 0, end: MOST_PAGES * PAGE_BYTES }];
  private readonly sizes = new Map<number, number>();

  constructor(shared: boolean) {
    this.memory = new WebAssembly.Memory({ initial: 0, maximum: MOST_PAGES, shared });
  }

  get bytesInUse(): number {
    return [...this.sizes.values()].reduce((a, b) => a + b, 0);
  }

  /** Room for `count` words of 4 bytes, which hold whatever was there before. Any view made earlier may be detached. */
  allocate(count: number): number {
    const size = ALIGNMENT * Math.ceil((4 * count || 1) / ALIGNMENT);
    const gap = this.gaps.find(({ start, end }) => end - start > size);
    if (!gap) throw new Refusal(OUT_OF_MEMORY);
    const address = gap.start;
    const lacking = (address + size - this.memory.buffer.byteLength) / PAGE_BYTES;
    try {
      if (lacking > 0) this.memory.grow(GROWTH_PAGES * Math.ceil(lacking / GROWTH_PAGES));
    } catch {
      throw new Refusal(OUT_OF_MEMORY);
    }
    gap.start += size;
    this.sizes.set(address, size);
    return address;
  }

  free(address: number): void {
    const { gaps, sizes } = this;
    const size = sizes.get(address);
    if (size === undefined) throw new Error('This memory is already free.');
    sizes.delete(address);
    const next = gaps.findIndex(({ start }) => start > address);
    const freed = { start: address, end: address + size };
    if (gaps[next].start === freed.end) freed.end = gaps.splice(next, 1)[0].end;
    if (gaps[next - 1]?.end === address) gaps[next - 1].end = freed.end;
    else gaps.splice(next, 0, freed);
  }

  /** Lends room for each of `counts`. */
  borrow<Result>(counts: number[], use: (addresses: number[]) => Result): Result {
    const addresses: number[] = [];
    try {
      for (const count of counts) addresses.push(this.allocate(count));
      return use(addresses);
    } finally {
      for (const address of addresses) this.free(address);
    }
  }

  floats(address: number, count: number): Float32Array {
    return new Float32Array(this.memory.buffer, address, count);
  }

  /** Fills `into` with the first `width` floats of rows that are `stride` floats apart. */
  copyRows(address: number, stride: number, into: Float32Array, width: number): void {
    for (let row = 0; row * width < into.length; row++)
      into.set(this.floats(address + 4 * row * stride, width), row * width);
  }

  integers(address: number, count: number): Int32Array {
    return new Int32Array(this.memory.buffer, address, count);
  }
}
