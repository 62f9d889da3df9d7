// The result tables in docs/results.md, as Markdown. Each row is one `lab run` over seeds 0 to 9.
import { execFile } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { promisify } from 'node:util';
import { signedInterval } from '../src/core/format';
import { meanInterval } from '../src/core/interval';
import type { RunReport } from '../src/lab/run-seeds';
import { TABLES, type TableSpec } from './table-specs';

async function run({ data, settings }: TableSpec, row: string): Promise<RunReport> {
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
  return JSON.parse((await promisify(execFile)('node', args, { maxBuffer: 1e9 })).stdout) as RunReport;
}

function markdown({ data, settings, rows, columns }: TableSpec, reports: RunReport[]): string {
  const finals = (report: RunReport, name: string): (number | null)[] =>
    report.runs.map(({ rounds }) => rounds.at(-1)?.[name] ?? null);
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
    columns[0],
    'Against the first row',
    ...columns.slice(1),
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
