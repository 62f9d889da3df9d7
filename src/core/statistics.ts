export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

export function mean(values: ArrayLike<number>): number {
  return sum(values) / values.length;
}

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

/** 0, 1, …, length − 1. */
export function range(length: number): number[] {
  const values: number[] = [];
  for (let i = 0; i < length; i++) values.push(i);
  return values;
}

/** The mean of the values that are present; null when there is none. */
export function meanOfPresent(values: (number | null)[]): number | null {
  const present = values.filter((value) => value !== null);
  return present.length > 0 ? mean(present) : null;
}

/** Each value's rank from 0 (least) to 1 (greatest). Ties share a rank, and a lone value gets ½. */
export function percentiles(values: number[]): number[] {
  if (values.length === 1) return [0.5];
  const sorted = values.toSorted((a, b) => a - b);
  return values.map((value) => (sorted.indexOf(value) + sorted.lastIndexOf(value)) / 2 / (values.length - 1));
}

export function softmax(logits: ArrayLike<number>): number[] {
  const values = Array.from(logits);
  const top = Math.max(...values);
  const weights = values.map((logit) => Math.exp(logit - top));
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}

export function chunks<Item>(items: Item[], size: number): Item[][] {
  return range(Math.ceil(items.length / size)).map((i) => items.slice(i * size, (i + 1) * size));
}
