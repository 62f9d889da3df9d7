import { Refusal } from './refusal';

/** Past 32 bits, the generator would silently part from NumPy's. */
export const MAX_SEED = 2 ** 32 - 1;
export const MAX_SEEDS = 10_000;

/** Reads `42`, `0-199` or a list such as `0-19,42`. A repeated seed counts once, since it adds no evidence. */
export function parseSeeds(text: string): number[] {
  const seeds = new Set<number>();
  for (const part of text.split(',')) {
    const range = /^\s*(\d+)\s*(?:[-–]\s*(\d+)\s*)?$/.exec(part);
    if (!range) throw new Refusal(`Seeds are written as 42, 0-199 or 0-19,42, not "${text}".`);
    const first = Number(range[1]);
    const last = Number(range[2] ?? range[1]);
    if (last < first) throw new Refusal(`The seed range ${first}-${last} runs backwards.`);
    if (last > MAX_SEED) throw new Refusal(`A seed can be at most ${MAX_SEED}.`);
    for (let seed = first; seed <= last; seed++) {
      if (seeds.add(seed).size > MAX_SEEDS) throw new Refusal('A sweep takes at most 10,000 seeds.');
    }
  }
  return [...seeds];
}

/** Ranges that `parseSeeds` reads as these seeds, in rising order. */
export function describeSeeds(seeds: number[]): string {
  const all = new Set(seeds);
  const sorted = [...all].sort((a, b) => a - b);
  const lasts = sorted.filter((seed) => !all.has(seed + 1));
  return sorted
    .filter((seed) => !all.has(seed - 1))
    .map((first, i) => (first === lasts[i] ? first : `${first}–${lasts[i]}`))
    .join(', ');
}
