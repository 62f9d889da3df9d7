import { partial } from 'es-toolkit';
import { runShader } from './shader';
import * as tf from './tf';
import { computeOnCpu } from './wasm';

export interface Heads {
  heads: number;
  /** Each is shared by heads / keyHeads neighbouring query heads. */
  keyHeads: number;
  headSize: number;
}

/** Queries [rows, heads × size], and keys and values [rows, keyHeads × size], to [rows, heads × size]. */
export type Attend = (queries: tf.Tensor, keys: tf.Tensor, values: tf.Tensor) => tf.Tensor;

/** For each row, the slots of the tokens that it attends to, its own last. */
export type Contexts = number[][];

/** Attention among rows whose slots are their places. It has a gradient. Only within a tidy scope. */
export function denseAttention({ heads, keyHeads, headSize }: Heads, contexts: Contexts): Attend {
  const [rows, shared] = [contexts.length, heads / keyHeads];
  const hidden = new Float32Array(rows * shared * rows).fill(-1e9);
  for (let line = 0; line < rows * shared; line++)
    for (const slot of contexts[Math.floor(line / shared)]) hidden[line * rows + slot] = 0;
  const mask = tf.tensor2d(hidden, [rows * shared, rows]);
  // A product for each key head, since WebAssembly's batched product is twenty times slower than its plain one.
  const byHead = (x: tf.Tensor): tf.Tensor[] => (keyHeads > 1 ? tf.split(x, keyHeads, 1) : [x]);
  return (queries, keys, values) => {
    const [k, v] = [keys, values].map(byHead);
    const mixed = byHead(tf.mul(queries, headSize ** -0.5)).map((q, head) => {
      const scores = tf.matMul(tf.reshape(q, [-1, headSize]), k[head], false, true);
      return tf.reshape(tf.matMul(tf.softmax(tf.add(scores, mask)), v[head]), [rows, -1]);
    });
    return tf.concat(mixed, 1);
  };
}

/** [rows, 1 + longest]: each row's length, then its slots. */
export function contextTable(contexts: Contexts): tf.Tensor2D {
  const width = 1 + Math.max(...contexts.map(({ length }) => length));
  const table = new Int32Array(contexts.length * width);
  contexts.forEach((slots, row) => table.set([slots.length, ...slots], row * width));
  return tf.tensor2d(table, [contexts.length, width], 'int32');
}

/** One block's keys and values while sampling: [slots, key then value]. */
export interface KeyValueCache {
  /**
   * It first stores each row's key and value. Rows name their contexts slot by slot in `table`, so they need no
   * padding, and a prefix that they share is stored once.
   */
  attention(table: tf.Tensor2D): Attend;
  dispose(): void;
}

export function keyValueCache(shape: Heads, slots: number): KeyValueCache {
  const slotSize = 2 * shape.keyHeads * shape.headSize;
  if (tf.getBackend() === 'webgpu') {
    const cache = tf.fill([slots, slotSize], 0);
    return { attention: (table) => partial(attendOnGpu, shape, table, cache), dispose: () => cache.dispose() };
  }
  const cache = new Float32Array(slots * slotSize);
  return { attention: (table) => partial(attendOnCpu, shape, table, cache), dispose() {} };
}

type Kernel<Cache> = (shape: Heads, table: tf.Tensor2D, cache: Cache, ...inputs: Parameters<Attend>) => tf.Tensor;

const attendOnGpu: Kernel<tf.Tensor> = ({ heads, keyHeads, headSize }, Table, Cache, Queries, Keys, Values) => {
  const [rows, width] = Table.shape;
  const keyWidth = keyHeads * headSize;
  runShader({
    inputs: { Table, Keys, Values },
    shape: Cache.shape,
    threads: Keys.size,
    into: Cache,
    code: `
      let line = index / ${keyWidth} * uniforms.tableShape.y;
      let at = Table[line + Table[line]] * ${2 * keyWidth} + index % ${keyWidth};
      result[at] = Keys[index];
      result[at + ${keyWidth}] = Values[index];`,
  });
  // `pair` counts (row, head).
  const locate = `
    let line = pair / ${heads} * uniforms.tableShape.y;
    let offset = pair % ${heads} / ${heads / keyHeads} * ${headSize};`;
  const Scores = runShader({
    inputs: { Table, Cache, Queries },
    shape: [rows * heads, width - 1],
    code: `
      let pair = index / uniforms.outShape.y;
      let place = index % uniforms.outShape.y; ${locate}
      if (place >= Table[line]) { return; }
      let key = Table[line + 1 + place] * ${2 * keyWidth} + offset;
      var dot = 0.0;
      for (var i = 0; i < ${headSize}; i++) { dot += Queries[pair * ${headSize} + i] * Cache[key + i]; }
      result[index] = dot * inverseSqrt(${headSize}.0);`,
  });
  return runShader({
    inputs: { Table, Cache, Scores },
    shape: Queries.shape,
    code: `
      let pair = index / ${headSize}; ${locate}
      let start = pair * uniforms.scoresShape.y;
      var top = Scores[start];
      for (var place = 1; place < Table[line]; place++) { top = max(top, Scores[start + place]); }
      var total = 0.0;
      var mixed = 0.0;
      for (var place = 0; place < Table[line]; place++) {
        let weight = exp(Scores[start + place] - top);
        total += weight;
        mixed += weight * Cache[Table[line + 1 + place] * ${2 * keyWidth} + ${keyWidth} + offset + index % ${headSize}];
      }
      result[index] = mixed / total;`,
  });
};

const attendOnCpu: Kernel<Float32Array> = ({ heads, keyHeads, headSize }, table, stored, ...inputs) =>
  computeOnCpu(inputs[0].shape, [table, ...inputs], (result, lines, queries, keys, values) => {
    const [rows, width] = table.shape;
    const keyWidth = keyHeads * headSize;
    for (let row = 0; row < rows; row++) {
      const at = lines[row * width + lines[row * width]] * 2 * keyWidth;
      stored.set(keys.subarray(row * keyWidth, (row + 1) * keyWidth), at);
      stored.set(values.subarray(row * keyWidth, (row + 1) * keyWidth), at + keyWidth);
    }
    const starts = new Int32Array(width + 3);
    const weights = new Float64Array(width + 3);
    for (let row = 0; row < rows; row++) {
      const length = lines[row * width];
      for (let head = 0; head < heads; head++) {
        const offset = Math.floor((head * keyHeads) / heads) * headSize;
        for (let place = 0; place < length; place++)
          starts[place] = lines[row * width + 1 + place] * 2 * keyWidth + offset;
        const at = (row * heads + head) * headSize;
        weigh(queries, at, stored, starts, length, headSize, weights);
        mix(weights, stored, starts, length, keyWidth, headSize, result, at);
      }
    }
  });

/** The softmax of one query against the keys at `starts`. Four sums at once hide the latency of each. */
// prettier-ignore
function weigh(queries: Float32Array, at: number, stored: Float32Array, starts: Int32Array, length: number, size: number, weights: Float64Array): void {
  for (let place = 0; place < length; place += 4) {
    const k0 = starts[place], k1 = starts[place + 1], k2 = starts[place + 2], k3 = starts[place + 3];
    let s0 = 0, s1 = 0, s2 = 0, s3 = 0;
    for (let i = 0; i < size; i++) {
      const q = queries[at + i];
      s0 += q * stored[k0 + i]; s1 += q * stored[k1 + i]; s2 += q * stored[k2 + i]; s3 += q * stored[k3 + i];
    }
    weights[place] = s0; weights[place + 1] = s1; weights[place + 2] = s2; weights[place + 3] = s3;
  }
  const scale = size ** -0.5;
  let top = -Infinity, total = 0;
  for (let place = 0; place < length; place++) if (weights[place] > top) top = weights[place];
  for (let place = 0; place < length; place++) total += weights[place] = Math.exp((weights[place] - top) * scale);
  for (let place = 0; place < length; place++) weights[place] /= total;
}

/** The weighted sum of the values, which lie `shift` after their keys. `size` is a multiple of 4. */
// prettier-ignore
function mix(weights: Float64Array, stored: Float32Array, starts: Int32Array, length: number, shift: number, size: number, result: Float32Array, at: number): void {
  for (let i = 0; i < size; i += 4) {
    let s0 = 0, s1 = 0, s2 = 0, s3 = 0;
    for (let place = 0; place < length; place++) {
      const weight = weights[place], v = starts[place] + shift + i;
      s0 += weight * stored[v]; s1 += weight * stored[v + 1]; s2 += weight * stored[v + 2]; s3 += weight * stored[v + 3];
    }
    result[at + i] = s0; result[at + i + 1] = s1; result[at + i + 2] = s2; result[at + i + 3] = s3;
  }
}
