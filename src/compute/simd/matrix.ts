import type { Kernels } from './kernels';
import { PANEL, TILE_ROWS } from './routines';

/** Multiplications in one task: enough to outweigh claiming it, and few enough to share out evenly. */
const TASK_SIZE = 400_000;
const MOST_TASKS = 256;

const roundUp = (count: number, unit: number): number => unit * Math.ceil(count / unit);

/** Most models are published as bfloat16, which is the upper half of a float. */
function fits16Bits(bits: Int32Array): boolean {
  for (let i = 0; i < bits.length; i++) if (bits[i] & 0xffff) return false;
  return true;
}

/** The right operand of products, in the kernels' memory. It takes 16 bits a weight if that loses nothing. */
export class PackedMatrix {
  private readonly address: number;
  private readonly narrow: boolean;

  /** `values` is [outputs, inputs] or, if `transposed`, [inputs, outputs]. */
  constructor(
    private readonly kernels: Kernels,
    values: Float32Array,
    readonly inputs: number,
    readonly outputs: number,
    transposed: boolean,
  ) {
    const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
    const narrow = (this.narrow = fits16Bits(bits));
    const words = narrow ? PANEL / 2 : PANEL;
    const size = Math.ceil(outputs / PANEL) * inputs * words;
    // The last load of 16-bit weights reaches just past them.
    this.address = kernels.heap.allocate(size + 1);
    const packed = kernels.heap.integers(this.address, size).fill(0);
    const [inputStride, outputStride] = transposed ? [outputs, 1] : [1, inputs];
    for (let first = 0, at = 0; first < outputs; first += PANEL) {
      const columns = Math.min(PANEL, outputs - first);
      for (let input = 0; input < inputs; input++, at += words)
        for (let column = 0; column < columns; column++) {
          const weight = bits[input * inputStride + (first + column) * outputStride];
          if (!narrow) packed[at + column] = weight;
          else if (column < words) packed[at + column] = weight >>> 16;
          else packed[at + column - words] |= weight;
        }
    }
  }

  /** [rows, inputs] → `result`, [rows, outputs] */
  multiply(x: Float32Array, result: Float32Array): void {
    const { kernels, inputs, outputs } = this;
    const { heap } = kernels;
    const rows = x.length / inputs;
    const [height, width] = [roundUp(rows, TILE_ROWS), roundUp(outputs, PANEL)];
    const panels = width / PANEL;
    const tasks = Math.min(panels, MOST_TASKS, Math.ceil((height * inputs * width) / TASK_SIZE));
    heap.borrow([height * inputs, height * width], ([left, product]) => {
      heap
        .floats(left, height * inputs)
        .fill(0, x.length)
        .set(x);
      const routine = this.narrow ? 'product16' : 'product32';
      kernels.run(routine, tasks, [tasks, left, this.address, product, height, inputs, panels]);
      heap.copyRows(product, width, result, outputs);
    });
  }

  dispose(): void {
    this.kernels.heap.free(this.address);
  }
}
