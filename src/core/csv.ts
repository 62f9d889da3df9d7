import Papa from 'papaparse';
import type { Metrics } from './run';

/** Text that a spreadsheet would run as a formula gets an apostrophe before it. Numbers stay numbers. */
export function toCsv(rows: unknown[][]): string {
  return `${Papa.unparse(rows, { escapeFormulae: /^(?!-\d+(?:\.\d+)?%?$)\s*[=+\-@]|^[\t\r]/ })}\r\n`;
}

/** One row for each round of each run. `labels` become its first columns, and a metric that is null is left empty. */
export function metricsCsv(runs: { labels: Record<string, string | number>; rounds: Metrics[] }[]): string {
  const rows = runs.flatMap(({ labels, rounds }) => rounds.map((metrics) => ({ ...labels, ...metrics })));
  const header = [...new Set(rows.flatMap(Object.keys))];
  return toCsv([header, ...rows.map((row) => header.map((name) => row[name] ?? ''))]);
}
