import type { Command } from 'commander';
import type { BackendChoice } from '../core/backends';
import { describeBenchmark, featureRows, throughputRows } from '../core/benchmark';
import { openNodeBackend } from './compute-host';
import { backendOption } from './options';
import { table, withProgress } from './output';

async function benchmark(options: { backend: BackendChoice; large?: boolean; json?: boolean }): Promise<void> {
  const backend = await openNodeBackend(options.backend);
  const lab = await import('../benchmark/features');
  const report = await withProgress('Timing', (job) =>
    lab.benchmark(backend, options.large ? ['small', 'large'] : ['small'], job, process.memoryUsage.rss),
  );
  const tables = [throughputRows(report.race), featureRows(report)].filter(({ length }) => length > 1).map(table);
  console.log(options.json ? JSON.stringify(report) : [describeBenchmark(report), ...tables].join('\n\n'));
}

export function addBenchmarkCommand(program: Command): void {
  program
    .command('benchmark')
    .description('time the policy’s step and every feature on this machine')
    .addOption(backendOption())
    .option('--large', 'also time an input ten times the usual size, which takes minutes and a few GB')
    .option('--json', 'print one JSON object')
    .action(benchmark);
}
