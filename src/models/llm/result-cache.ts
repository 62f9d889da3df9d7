import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { chunk } from 'es-toolkit';
import { abortable } from '../../core/abort';
import type { Job } from '../../core/job';
import type { Keep } from './model';
import { RecentMap } from '../../core/memo';

/** Results that cost time or money, kept between visits. `shelf` names the kind of result. */
export interface ResultStore {
  get(shelf: string, keys: string[]): Promise<(string | undefined)[]>;
  put(shelf: string, entries: [key: string, value: string][]): Promise<void>;
}

/** With a `size`, it keeps only about so many of the latest results. */
export function memoryStore(size = Infinity): ResultStore {
  const values = new RecentMap<string>(size);
  return {
    get: async (_, keys) => keys.map((key) => values.get(key)),
    put: async (_, entries) => entries.forEach(([key, value]) => values.set(key, value)),
  };
}

/** A store that cannot be read or written costs only the saving: results then last as long as this thread does. */
export function withMemoryFallback(store: ResultStore, onProblem: (error: unknown) => void): ResultStore {
  const memory = memoryStore();
  return {
    async get(shelf, keys) {
      const [kept, held] = await Promise.all([
        store.get(shelf, keys).catch((): undefined[] => []),
        memory.get(shelf, keys),
      ]);
      return held.map((value, i) => value ?? kept[i]);
    },
    put: (shelf, entries) =>
      store.put(shelf, entries).catch((error: unknown) => {
        onProblem(error);
        return memory.put(shelf, entries);
      }),
  };
}

export interface CachedWork<Input, Output> {
  shelf: string;
  /** Shown with the progress. */
  label: string;
  /** Everything that the result depends on. */
  keyOf(input: Input): unknown;
  /** Only inputs of one group share a `compute`. */
  groupOf?(input: Input): string;
  compute(inputs: Input[], keep: Keep<Output>): Promise<Output[]>;
  /** Undefined for a failure, which is never kept. */
  write(output: Output): string | undefined;
  read(stored: string): Output;
  /** Inputs in one `compute`, and how many of those run at once. */
  batch: number;
  parallel: number;
}

type Keyed<Input> = [key: string, input: Input];

function batchesOf<Input>(missing: Keyed<Input>[], work: CachedWork<Input, unknown>): Keyed<Input>[][] {
  if (!work.groupOf) return chunk(missing, work.batch);
  const groups = new Map<string, Keyed<Input>[]>();
  for (const entry of missing) {
    const name = work.groupOf(entry[1]);
    if (!groups.get(name)?.push(entry)) groups.set(name, [entry]);
  }
  return [...groups.values()].flatMap((group) => chunk(group, work.batch));
}

/** Gives `found` each output, from the store or computed. Every batch is stored as it ends, so stopping loses nothing. */
async function obtain<Input, Output>(
  store: ResultStore,
  work: CachedWork<Input, Output>,
  wanted: Keyed<Input>[],
  job: Job,
  found: (key: string, output: Output) => void,
): Promise<void> {
  const stored = await store.get(
    work.shelf,
    wanted.map(([key]) => key),
  );
  stored.forEach((value, i) => value !== undefined && found(wanted[i][0], work.read(value)));
  const missing = wanted.filter((_, i) => stored[i] === undefined);
  const queue = batchesOf(missing, work).reverse();
  let done = 0;

  async function compute(batch: Keyed<Input>[]): Promise<void> {
    const results = new Map<string, Output>();
    const keep: Keep<Output> = (i, output) => results.set(batch[i][0], output);
    try {
      const inputs = batch.map(([, input]) => input);
      const computed = await work.compute(inputs, keep);
      inputs.forEach((_, i) => keep(i, computed[i]));
    } finally {
      const entries = [...results]
        .map(([key, output]) => [key, work.write(output)])
        .filter((entry): entry is [string, string] => entry[1] !== undefined);
      if (entries.length > 0) await store.put(work.shelf, entries);
      results.forEach((output, key) => found(key, output));
    }
  }
  const drain = async (): Promise<void> => {
    try {
      for (let batch = queue.pop(); batch; batch = queue.pop()) {
        await job.report({ done, total: missing.length, label: work.label });
        await compute(batch);
        done += batch.length;
      }
    } finally {
      queue.length = 0;
    }
  };
  // After a failure, the calls under way have been paid for: let them finish and be stored.
  const ends = await Promise.allSettled(Array.from({ length: Math.min(work.parallel, queue.length) }, drain));
  for (const end of ends) if (end.status === 'rejected') throw end.reason;
}

/** For each store, the keys that some caller is obtaining, with the other callers that wait for each. */
const underWay = new WeakMap<ResultStore, Map<string, ((output?: unknown) => void)[]>>();

/** Computes only what the store lacks, each input once, even among callers that run side by side. */
export async function throughCache<Input, Output>(
  store: ResultStore,
  work: CachedWork<Input, Output>,
  inputs: Input[],
  job: Job,
): Promise<Output[]> {
  const keys = inputs.map((input) =>
    bytesToHex(sha256(utf8ToBytes(JSON.stringify(work.keyOf(input)))).subarray(0, 16)),
  );
  const claims = underWay.get(store) ?? new Map<string, ((output?: unknown) => void)[]>();
  underWay.set(store, claims);
  const outputs = new Map<string, Output>();
  const release = (key: string, output?: Output): void => {
    claims.get(key)?.forEach((tell) => tell(output));
    claims.delete(key);
  };

  // What another caller gave up on is left over, and is claimed on the next pass.
  for (let left = [...new Map(keys.map((key, i) => [key, inputs[i]]))]; left.length > 0;) {
    const claimed: Keyed<Input>[] = [];
    const others: Promise<unknown>[] = [];
    for (const [key, input] of left) {
      const waiting = claims.get(key);
      if (waiting) {
        const told = new Promise((tell) => waiting.push(tell));
        others.push(told.then((output) => output !== undefined && outputs.set(key, output as Output)));
      } else {
        claims.set(key, []);
        claimed.push([key, input]);
      }
    }
    try {
      await obtain(store, work, claimed, job, (key, output) => (outputs.set(key, output), release(key, output)));
    } finally {
      for (const [key] of claimed) if (!outputs.has(key)) release(key);
    }
    if (others.length > 0) await abortable(job.signal, (resolve) => void Promise.all(others).then(resolve));
    left = left.filter(([key]) => !outputs.has(key));
  }
  return keys.map((key) => outputs.get(key) as Output);
}
