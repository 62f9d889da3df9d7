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

export function plainInterval(interval: Interval | null | undefined, digits = 3): string {
  if (!interval) return '–';
  return interval.mean.toFixed(digits) + (interval.margin === null ? '' : ` ± ${interval.margin.toFixed(digits)}`);
}

/**
 * Which side of zero a difference clearly lies on: 0 if its interval holds zero or it prints as zero with `digits`
 * decimals, and null for one seed, which cannot tell.
 */
export function clearSign({ mean, margin }: Interval, digits: number): number | null {
  return margin === null ? null : Math.abs(mean) <= margin ? 0 : Math.sign(Number(mean.toFixed(digits))) || 0;
}

export function gigabytes(bytes: number): string {
  return `${(bytes / 1e9).toFixed(1)} GB`;
}

/** To the nearest whole unit, as befits an estimate. */
export function duration(seconds: number): string {
  if (seconds < 90) return `${seconds < 10 ? seconds.toFixed(1) : Math.round(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${count(Math.round(seconds / 3600))} h`;
}

/** The first `most` characters, with an ellipsis if there are more. */
export function opening(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most)}…` : text;
}

/** A number with its noun, which takes an s unless there is one. */
export function counted(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? '' : 's'}`;
}

/** "A, B and C". */
export function listed(items: string[]): string {
  return new Intl.ListFormat('en-GB').format(items);
}
