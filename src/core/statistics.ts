export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

export function mean(values: ArrayLike<number>): number {
  return sum(values) / values.length;
}

/** Null where there is no whole to be a part of. */
export const ratio = (part: number, whole: number): number | null => (whole > 0 ? part / whole : null);

/** Population form by default; `correction` 1 gives the sample form. */
export function standardDeviation(values: ArrayLike<number>, correction = 0): number {
  const centre = mean(values);
  let squares = 0;
  for (let i = 0; i < values.length; i++) squares += (values[i] - centre) ** 2;
  return Math.sqrt(squares / (values.length - correction));
}

export function norm(values: ArrayLike<number>): number {
  let squares = 0;
  for (let i = 0; i < values.length; i++) squares += values[i] ** 2;
  return Math.sqrt(squares);
}

/** The mean of the values that are present; null when there is none. */
export function meanOfPresent(values: (number | null)[]): number | null {
  const present = values.filter((value) => value !== null);
  return present.length > 0 ? mean(present) : null;
}

/** Each value's rank, from 0. Ties share the mean of their ranks. */
export function midRanks(values: number[]): number[] {
  const sorted = values.toSorted((a, b) => a - b);
  const ranks = new Map<number, number>();
  for (let first = 0, i = 0; i < sorted.length; i++) {
    if (sorted[i] !== sorted[first]) first = i;
    ranks.set(sorted[i], (first + i) / 2);
  }
  return values.map((value) => ranks.get(value) as number);
}

/** Each value's rank from 0 (least) to 1 (greatest). Ties share a rank, and a lone value gets ½. */
export function percentiles(values: number[]): number[] {
  return values.length === 1 ? [0.5] : midRanks(values).map((rank) => rank / (values.length - 1));
}

export function softmax(logits: ArrayLike<number>): number[] {
  let top = -Infinity;
  for (let i = 0; i < logits.length; i++) top = Math.max(top, logits[i]);
  const weights: number[] = [];
  for (let i = 0; i < logits.length; i++) weights.push(Math.exp(logits[i] - top));
  const total = sum(weights);
  for (let i = 0; i < weights.length; i++) weights[i] /= total;
  return weights;
}
