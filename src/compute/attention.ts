import { partial } from 'es-toolkit';
import { runShader } from './shader';
import * as tf from './tf';
import type { Heads } from './threads/parts';
import { currentTeam } from './threads/team';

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
  const { heads, keyHeads, headSize } = shape;
  if (tf.getBackend() === 'webgpu') {
    const cache = tf.fill([slots, 2 * keyHeads * headSize], 0);
    return { attention: (table) => partial(attendOnGpu, shape, table, cache), dispose: () => cache.dispose() };
  }
  const whole = { kind: 'attention', heads, keyHeads, headSize, slots } as const;
  const { apply, dispose } = currentTeam().divide(keyHeads, 1, (first, end) => ({ ...whole, first, end }));
  return {
    attention: (table) => (queries, keys, values) => apply(queries.shape, table, queries, keys, values),
    dispose,
  };
}

type Kernel = (shape: Heads, table: tf.Tensor2D, cache: tf.Tensor, ...inputs: Parameters<Attend>) => tf.Tensor;

const attendOnGpu: Kernel = ({ heads, keyHeads, headSize }, Table, Cache, Queries, Keys, Values) => {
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
