import type { Interval } from './interval';

export function percent(share: number, digits = 2): string {
  return `${(100 * share).toFixed(digits)}%`;
}

/** With a sign always, and a true minus. What rounds to zero has no sign. */
export function signed(value: number, digits = 2): string {
  const size = Math.abs(value).toFixed(digits);
  return Number(size) === 0 ? size : `${value < 0 ? '−' : '+'}${size}`;
}

export function signedInterval({ mean, margin }: Interval, digits = 2): string {
  return margin === null ? signed(mean, digits) : `${signed(mean, digits)} ± ${margin.toFixed(digits)}`;
}

/** Grouped thousands, and at most two decimals for fractional credit. */
export function count(value: number): string {
  return value.toLocaleString('en-US', { maximumFractionDigits: 2 });
}

export function megabytes(bytes: number): string {
  return `${(bytes / 1e6).toFixed(1)} MB`;
}
