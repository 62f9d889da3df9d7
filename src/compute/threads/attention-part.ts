import type { AttentionShare, Part } from './parts';

/** Attention while sampling, from the scores to the mixed values in one pass. `lines` is as in `contextTable`. */
export function attentionPart({ heads, keyHeads, headSize, slots, first, end }: AttentionShare): Part {
  const [keyWidth, shared] = [(end - first) * headSize, heads / keyHeads];
  const stored = new Float32Array(slots * 2 * keyWidth);
  return {
    run(result, lines, queries, keys, values) {
      const rows = queries.length / (heads * headSize);
      const width = lines.length / rows;
      for (let row = 0; row < rows; row++) {
        const at = lines[row * width + lines[row * width]] * 2 * keyWidth;
        const from = (row * keyHeads + first) * headSize;
        stored.set(keys.subarray(from, from + keyWidth), at);
        stored.set(values.subarray(from, from + keyWidth), at + keyWidth);
      }
      const starts = new Int32Array(width + 3);
      const weights = new Float64Array(width + 3);
      for (let row = 0; row < rows; row++) {
        const length = lines[row * width] | 0;
        for (let keyHead = first; keyHead < end; keyHead++) {
          for (let place = 0; place < length; place++)
            starts[place] = lines[row * width + 1 + place] * 2 * keyWidth + (keyHead - first) * headSize;
          for (let head = keyHead * shared; head < (keyHead + 1) * shared; head++) {
            const at = (row * heads + head) * headSize;
            weigh(queries, at, stored, starts, length, headSize, weights);
            mix(weights, stored, starts, length, keyWidth, headSize, result, at);
          }
        }
      }
    },
  };
}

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
