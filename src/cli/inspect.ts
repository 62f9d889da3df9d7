import type { Command } from 'commander';
import { count } from '../core/format';
import { formatColumnMap, type ColumnMap } from '../data/import/columns';
import { describeJudges } from '../data/logs/summary';
import { describeCounts, readData, summariseData } from '../data/sources';
import { mapOption } from './options';
import { withProgress } from './output';
import { sourceOf } from './pools';

const REFUSALS_SHOWN = 20;

async function inspect(paths: string[], options: { map?: ColumnMap; json?: boolean }): Promise<void> {
  const source = await sourceOf(paths, options.map);
  const data = await withProgress('Reading', (job) => readData(source, job));
  const report = { ...summariseData(data), imported: undefined, ...data.imported };
  if (options.json) return console.log(JSON.stringify(report));
  const { title, format, layout, map = {}, rowsRead = 0, rowsKept = 0, refused, log } = report;
  const columns = formatColumnMap(map);
  const lines = [
    format ? `${title}: ${format} in the layout "${layout}"${columns && ` (${columns})`}.` : `${title}.`,
    ...(format
      ? [`Rows: ${count(rowsRead)} read, ${count(rowsKept)} kept, ${count(log?.refused ?? refused.length)} refused.`]
      : []),
    `${describeCounts(report)}.`,
    ...(log && log.judges.length > 1 ? [describeJudges(log)] : []),
    ...report.notes,
    ...refused.slice(0, REFUSALS_SHOWN).map(({ row, reason }) => `Row ${row} refused: ${reason}.`),
    ...(refused.length > REFUSALS_SHOWN ? ['--json lists the other refused rows.'] : []),
  ];
  // Names and reasons come from someone's file, and must not steer the terminal.
  console.log(lines.map((line) => line.replace(/\p{Cc}/gu, ' ')).join('\n'));
}

export function addInspectCommand(program: Command): void {
  program
    .command('inspect')
    .description(
      'show how a data file or a log is read: its layout, the columns used, and any rows that cannot be read',
    )
    .argument('<file...>', 'files or a folder: JSON, JSONL, CSV, TSV, Parquet, xlsx or reports, gzipped or not')
    .addOption(mapOption())
    .option('--json', 'print one JSON object')
    .action(inspect);
}
