import { z } from 'zod';
import { Refusal } from '../../core/refusal';

const WIDTHS: Record<string, number | undefined> = { F32: 4, F16: 2, BF16: 2 };
/** The format's own limit. */
const MAX_HEADER = 100_000_000;

const ENTRY = z.object({
  dtype: z.string(),
  shape: z.array(z.int().nonnegative()),
  data_offsets: z.tuple([z.int().nonnegative(), z.int().nonnegative()]),
});
type Entry = z.infer<typeof ENTRY>;

export interface NamedTensor {
  name: string;
  shape: number[];
  values: Float32Array<ArrayBuffer>;
}

/** A tensor as it is stored. It gives its values from `start` up to `end` as 32-bit floats. */
export type StoredTensor = (start?: number, end?: number) => Float32Array;

/** Refuses a tensor that is missing or has another shape. */
export type TensorSource = (name: string, shape: number[]) => Promise<StoredTensor>;

function halfToFloat(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  const size = exponent === 0 ? fraction * 2 ** -14 : exponent === 31 ? NaN : (1 + fraction) * 2 ** (exponent - 15);
  return bits >> 15 ? -size : size;
}

let halves: Float32Array | undefined;

function widen(stored: Uint16Array, dtype: string): Float32Array {
  const values = new Float32Array(stored.length);
  if (dtype === 'BF16') {
    const bits = new Uint32Array(values.buffer);
    for (let i = 0; i < stored.length; i++) bits[i] = stored[i] << 16;
  } else {
    const table = (halves ??= Float32Array.from({ length: 2 ** 16 }, (_, bits) => halfToFloat(bits)));
    for (let i = 0; i < stored.length; i++) values[i] = table[stored[i]];
  }
  return values;
}

async function readHeader(file: Blob): Promise<{ start: number; entries: [string, Entry][] }> {
  const length = Number(new DataView(await file.slice(0, 8).arrayBuffer()).getBigUint64(0, true));
  if (length > Math.min(MAX_HEADER, file.size)) throw new Error('No header.');
  const header = Object.entries(JSON.parse(await file.slice(8, 8 + length).text()) as object);
  const tensors = header.filter(([name]) => name !== '__metadata__');
  return { start: 8 + length, entries: tensors.map(([name, entry]) => [name, ENTRY.parse(entry)]) };
}

async function entriesOf(file: Blob): Promise<[name: string, entry: Entry & { data: Blob }][]> {
  const { start, entries } = await readHeader(file).catch(() => {
    throw new Refusal('its weights are not in the safetensors format');
  });
  if (entries.some(([, { data_offsets: offsets }]) => start + offsets[1] > file.size))
    throw new Refusal('its weights are cut short');
  const data = file.slice(start);
  return entries.map(([name, entry]) => [name, { ...entry, data }]);
}

/** Reads the headers now, and each tensor when it is asked for. */
export async function openSafetensors(...shards: Blob[]): Promise<TensorSource> {
  const entries = new Map((await Promise.all(shards.map(entriesOf))).flat());

  return async (name, shape) => {
    const entry = entries.get(name);
    if (!entry) throw new Refusal(`its weights lack ${name}`);
    const { dtype, data, data_offsets: offsets } = entry;
    const width = WIDTHS[dtype];
    if (!width) throw new Refusal(`${name} is stored as ${dtype}, and only F32, F16 and BF16 are read`);
    if (String(entry.shape) !== String(shape) || offsets[1] - offsets[0] !== shape.reduce((a, b) => a * b, width))
      throw new Refusal(`${name} is [${entry.shape}], where its configuration calls for [${shape}]`);
    const bytes = await data.slice(...offsets).arrayBuffer();
    return dtype === 'F32'
      ? (from, to) => new Float32Array(bytes).subarray(from, to)
      : (from, to) => widen(new Uint16Array(bytes).subarray(from, to), dtype);
  };
}

export function writeSafetensors(tensors: NamedTensor[]): Blob {
  let end = 0;
  const entries = tensors.map(({ name, shape, values }) => [
    name,
    { dtype: 'F32', shape, data_offsets: [end, (end += values.byteLength)] },
  ]);
  const json = JSON.stringify({ __metadata__: { format: 'pt' }, ...Object.fromEntries(entries) });
  // Padded, so that the values are aligned.
  const header = new Blob([json.padEnd(8 * Math.ceil(json.length / 8))]);
  return new Blob([BigUint64Array.of(BigInt(header.size)), header, ...tensors.map(({ values }) => values)]);
}
