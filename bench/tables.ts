// Writes the tables of docs/results.md, each below the comment that names it. Each row is one `lab run` over several seeds.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { format, resolveConfig } from 'prettier';
import { ensureReader, READER } from '../scripts/models/index.js';
import { signedInterval } from '../src/core/format';
import { meanInterval } from '../src/core/interval';
import type { RunReport } from '../src/engine/run-seeds';
import { withFormerDefaults } from '../src/storage/migrations/pin-defaults.meta';
import { meansOverRounds } from './horizon';
import { TABLES, type TableSpec } from './table-specs';

const PAGE = 'docs/results.md';
// Tables share rows, and take hours, so each row is kept for as long as the build stays the same.
const KEPT = '.cache/tables';
const BUILD = readdirSync('dist/cli')
  .flatMap((name) => (name.endsWith('.js') ? readFileSync(join('dist/cli', name), 'utf8') : []))
  .join();
mkdirSync(KEPT, { recursive: true });

async function run({ data, settings, targets, guards, seeds = '0-9' }: TableSpec, row: string): Promise<RunReport> {
  const [method, ...overrides] = row.split(' ');
  const former = Object.entries(guards ? withFormerDefaults(method, {}) : {}).map(([key, value]) => `${key}=${value}`);
  const sets = [...former, ...settings, ...overrides].flatMap((setting) => ['--set', setting]);
  const args = [
    'dist/cli/main.js',
    'run',
    method,
    '--data',
    data,
    '--seeds',
    seeds,
    '--backend',
    'cpu',
    '--json',
    ...sets,
  ];
  if (targets) args.push('--transfer-to', ...targets);
  if (settings.includes('reader=pretrained')) args.push('--reader', join(await ensureReader(), READER));
  const kept = join(KEPT, `${createHash('sha256').update(BUILD).update(args.join(' ')).digest('hex')}.json`);
  if (!existsSync(kept)) writeFileSync(kept, (await promisify(execFile)('node', args, { maxBuffer: 1e9 })).stdout);
  return JSON.parse(readFileSync(kept, 'utf8')) as RunReport;
}

function markdown(table: TableSpec, reports: RunReport[]): string {
  const { data, settings, rows, columns, targets = [], intervals = 1, start } = table;
  const finals = (report: RunReport, column: string): (number | null)[] => {
    const [metric, target] = column.split('.').reverse();
    const [name, round = -1] = metric.split('@');
    if (round === 'mean') return meansOverRounds(report, name);
    return report.runs.map(
      (seedRun) => (target ? seedRun.transfers?.[Number(target)] : seedRun)?.rounds.at(Number(round))?.[name] ?? null,
    );
  };
  /** `at` picks another round than the last. */
  const line = (label: string, report: RunReport, at = ''): string[] => [
    label,
    ...columns.flatMap((column, i) => {
      const values = finals(report, column + at);
      const present = values.filter((value) => value !== null);
      const { mean, margin } = meanInterval(present);
      const shown = present.length > 0 ? mean.toFixed(3) : '–';
      if (i >= intervals) return shown;
      const firsts = finals(reports[0], column);
      const gaps = meanInterval(values.map((value, seed) => (value ?? NaN) - (firsts[seed] ?? NaN)));
      return [
        shown + (margin === null ? '' : ` ± ${margin.toFixed(3)}`),
        report === reports[0] && !at ? '' : signedInterval(gaps, 3),
      ];
    }),
  ];
  const lines = reports.map((report, i) => line(`\`${rows[i]}\``, report));
  if (start) lines.push(line(start, reports[0], '@0'));
  const header = [
    [data, ...settings].map((part) => `\`${part}\``).join(', '),
    ...columns.flatMap((column, i) => {
      const heading = column
        .replace(/^(\d)\./, (_, place: string) => `\`${targets[Number(place)]}\` `)
        .replace(/^exploitability@/, 'Round ')
        .replace('@mean', ', mean over rounds')
        .replace('@0', ' at round 0');
      return i < intervals ? [heading, 'Against the first row'] : heading;
    }),
  ];
  return [header, header.map(() => '---'), ...lines].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

async function publish(name: string, table: string): Promise<void> {
  const [page, place] = [readFileSync(PAGE, 'utf8'), new RegExp(`(<!-- table ${name} -->\n\n)(\\|.*\n)*`)];
  if (!place.test(page)) throw new Error(`${PAGE} has no place for the table ${name}.`);
  const options = { ...(await resolveConfig(PAGE)), filepath: PAGE };
  writeFileSync(PAGE, await format(page.replace(place, `$1${table}\n\n`), options));
}

/** `names` picks tables; none picks all. */
export async function main(names: string[]): Promise<void> {
  for (const name of names.length > 0 ? names : Object.keys(TABLES)) {
    const table = TABLES[name];
    if (!table) throw new Error(`The tables are ${Object.keys(TABLES).join(', ')}.`);
    const reports: RunReport[] = [];
    for (const row of table.rows) reports.push(await run(table, row));
    await publish(name, table.show?.(reports) ?? markdown(table, reports));
    console.log(`Wrote ${name}.`);
  }
}
