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

// `toLocaleString` would make one at each call, which takes far longer than using it.
const COUNT = new Intl.NumberFormat('en-US', { maximumFractionDigits: 2 });

/** Grouped thousands, and at most two decimals for fractional credit. */
export function count(value: number): string {
  return COUNT.format(value);
}

/** In the largest unit of which there is at least one, so that nothing small reads as "0.0 MB". */
export function byteSize(bytes: number): string {
  if (bytes < 1000) return counted(Math.round(bytes), 'byte');
  if (bytes < 999_500) return `${Math.round(bytes / 1e3)} kB`;
  return bytes < 999_950_000 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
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

/** To the nearest whole unit, as befits an estimate. */
export function duration(seconds: number): string {
  if (seconds < 90) return `${seconds < 10 ? seconds.toFixed(1) : Math.round(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${count(Math.round(seconds / 3600))} h`;
}

/** The first `most` characters, with an ellipsis if there are more. */
export function opening(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most)}…` : text;
}

function pluralOf(noun: string): string {
  return noun.endsWith('criterion')
    ? `${noun.slice(0, -2)}a`
    : `${noun.replace(/(?<=[^aeiou])y$/, 'ie').replace(/(?<=s|x|ch|sh)$/, 'e')}s`;
}

/** A number with its noun, which is given in the singular: "1 criterion", "2 criteria". */
export function counted(value: number, noun: string): string {
  return `${count(value)} ${count(value) === '1' ? noun : pluralOf(noun)}`;
}

/** "A, B and C". */
export function listed(items: string[]): string {
  return new Intl.ListFormat('en-GB').format(items);
}
