// The result tables in docs/results.md, as Markdown. Each row is one `lab run` over seeds 0 to 9.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { signedInterval } from '../src/core/format';
import { meanInterval } from '../src/core/interval';
import type { RunReport } from '../src/lab/run-seeds';
import { TABLES, type TableSpec } from './table-specs';

// Tables share rows, and take an hour in all, so each row is kept for as long as the build stays the same.
const KEPT = '.cache/tables';
const BUILD = readdirSync('dist/cli')
  .flatMap((name) => (name.endsWith('.js') ? readFileSync(join('dist/cli', name), 'utf8') : []))
  .join();
mkdirSync(KEPT, { recursive: true });

async function run({ data, settings, targets }: TableSpec, row: string): Promise<RunReport> {
  const [method, ...own] = row.split(' ');
  const sets = [...settings, ...own].flatMap((setting) => ['--set', setting]);
  const args = [
    'dist/cli/main.js',
    'run',
    method,
    '--data',
    data,
    '--seeds',
    '0-9',
    '--backend',
    'cpu',
    '--json',
    ...sets,
  ];
  if (targets) args.push('--transfer-to', ...targets);
  const kept = join(KEPT, `${createHash('sha256').update(BUILD).update(args.join(' ')).digest('hex')}.json`);
  if (!existsSync(kept)) writeFileSync(kept, (await promisify(execFile)('node', args, { maxBuffer: 1e9 })).stdout);
  return JSON.parse(readFileSync(kept, 'utf8')) as RunReport;
}

function markdown({ data, settings, rows, columns, targets = [] }: TableSpec, reports: RunReport[]): string {
  const finals = (report: RunReport, column: string): (number | null)[] => {
    const [name, target] = column.split('.').reverse();
    return report.runs.map((own) => (target ? own.transfers?.[Number(target)] : own)?.rounds.at(-1)?.[name] ?? null);
  };
  const [firstHeading, ...headings] = columns.map((column) =>
    column.replace(/^(\d)\./, (_, i: string) => `\`${targets[Number(i)]}\` `),
  );
  const cell = (report: RunReport, name: string, column: number): string => {
    const values = finals(report, name).filter((value) => value !== null);
    if (values.length === 0) return '–';
    const { mean, margin } = meanInterval(values);
    return mean.toFixed(3) + (column === 0 && margin !== null ? ` ± ${margin.toFixed(3)}` : '');
  };
  const firsts = finals(reports[0], columns[0]);
  const against = (report: RunReport): string =>
    signedInterval(
      meanInterval(finals(report, columns[0]).map((value, seed) => (value ?? NaN) - (firsts[seed] ?? NaN))),
      3,
    );
  const lines = reports.map((report, i) => {
    const [first, ...others] = columns.map((name, column) => cell(report, name, column));
    return [`\`${rows[i]}\``, first, i === 0 ? '' : against(report), ...others];
  });
  const header = [
    [data, ...settings].map((part) => `\`${part}\``).join(', '),
    firstHeading,
    'Against the first row',
    ...headings,
  ];
  return [header, header.map(() => '---'), ...lines].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** `names` picks tables; none picks all. */
export async function main(names: string[]): Promise<void> {
  for (const name of names.length > 0 ? names : Object.keys(TABLES)) {
    const table = TABLES[name];
    if (!table) throw new Error(`The tables are ${Object.keys(TABLES).join(', ')}.`);
    const reports: RunReport[] = [];
    const queue = table.rows.entries();
    const work = async (): Promise<void> => {
      for (const [i, row] of queue) reports[i] = await run(table, row);
    };
    await Promise.all(Array.from({ length: availableParallelism() }, work));
    console.log(`${markdown(table, reports)}\n`);
  }
}
