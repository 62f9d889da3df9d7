import type { Page } from '@playwright/test';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ensureEnvironment } from '../scripts/models/conda.js';
import { table } from '../src/cli/output';
import { byteSize, count } from '../src/core/format';
import { inPage, watchMemory } from './harness';
import { writeLargeLog } from './large-log';

const PEERS = { pandas: 'pandas', arrow: 'pandas, pyarrow engine', duckdb: 'DuckDB' };
const PACKAGES = { conda: ['python=3.11', 'pip'], pip: ['pandas==3.1.2', 'pyarrow==27.0.0', 'duckdb==2.0.1'] };
const REPORT_USAGE =
  'data:text/javascript,process.on("exit",()=>{const u=process.resourceUsage();console.error((u.userCPUTime+u.systemCPUTime)/1e6,u.maxRSS)})';

/** The parts of the commands' JSON that are compared. */
interface CheckReport {
  audit?: { criteria: number };
  criterionCounts?: Record<string, number>;
  formulas?: { all: { name: string; meanScore: number }[] };
  zeroVarianceShare: number;
}
type MonitorReport = { steps: Record<string, number>[] };

/** What the peers compute too, in their order. The lab's commands compute much else besides. */
const FIGURES = {
  check: ({ audit, criterionCounts: counts, formulas, zeroVarianceShare }: CheckReport) => [
    audit?.criteria,
    counts?.never,
    counts?.always,
    formulas?.all.find(({ name }) => name === 'normalised')?.meanScore,
    zeroVarianceShare,
  ],
  monitor: ({ steps }: MonitorReport) =>
    steps.flatMap((step) => [step.reward, step.reference, step.spread, step.zeroVarianceShare, step.unscoredShare]),
};

/** Runs a program that prints JSON, and then on standard error its CPU seconds and its peak memory in kilobytes. */
function timed<Output>(program: string, args: string[]): { output: Output; cells: string[] } {
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, { encoding: 'utf8', maxBuffer: 5e8 });
  const seconds = (performance.now() - started) / 1000;
  if (status !== 0) throw new Error(`${args.join(' ')} failed: ${stderr}`);
  const [cpu, peak] = stderr.trim().split(/\s/).slice(-2).map(Number);
  return { output: JSON.parse(stdout) as Output, cells: [seconds.toFixed(1), cpu.toFixed(1), byteSize(1024 * peak)] };
}

/** From choosing the file until it has been read, and on to both cells' results. */
async function inThePage(page: Page, path: string): Promise<string[][]> {
  const [reading, whole, started] = [await watchMemory(page), await watchMemory(page), performance.now()];
  const row = (name: string, peak: () => number): string[] => [
    name,
    ((performance.now() - started) / 1000).toFixed(1),
    '',
    byteSize(peak()),
  ];
  await page.getByLabel('Choose files').setInputFiles(path);
  await page.getByTestId('pool-summary').waitFor();
  const read = row('The page, reading', reading);
  await page.getByRole('group', { name: 'Every criterion' }).getByRole('row').nth(1).waitFor();
  await page.getByRole('list', { name: 'Alerts' }).waitFor();
  return [read, row('The page, with both analyses', whole)];
}

export async function benchLogs(answers: number): Promise<void> {
  const python = join(await ensureEnvironment('dataframes', PACKAGES), 'python');
  const folder = mkdtempSync(join(tmpdir(), 'rubric-lab-'));
  const path = join(folder, 'run.jsonl');
  const rows: string[][] = [];
  // The whole takes minutes, so each row shows as it comes.
  const add = (row: string[]): void => console.error(rows[rows.push(row) - 1].join(', '));
  try {
    writeLargeLog(path, answers);
    add([`${count(answers)} answers (${byteSize(statSync(path).size)})`, 'Seconds', 'CPU seconds', 'Peak memory']);
    (await inPage('#/analyse', (page) => inThePage(page, path))).forEach(add);
    for (const [task, figuresOf] of Object.entries(FIGURES)) {
      const ours = timed<never>('node', ['--import', REPORT_USAGE, 'dist/cli/main.js', task, path, '--json']);
      add([`lab ${task}`, ...ours.cells]);
      const figures = figuresOf(ours.output);
      for (const [tool, name] of Object.entries(PEERS)) {
        const { output, cells } = timed<number[]>(python, ['-I', 'bench/logs_peers.py', tool, task, path]);
        const other = figures.findIndex((figure, i) => !(Math.abs(Number(figure) - output[i]) < 1e-6));
        if (other >= 0 || figures.length !== output.length)
          throw new Error(
            `${name} gives ${output[other]} for figure ${other} of ${task}, and the lab ${figures[other]}.`,
          );
        add([`  ${name}`, ...cells]);
      }
    }
  } finally {
    rmSync(folder, { recursive: true });
    if (rows.length > 0) console.log(table(rows));
  }
}
