import { Option, type Command } from 'commander';
import { monitor } from '../analysis/monitor/monitor';
import type { MonitorReport } from '../analysis/monitor/report.meta';
import { timelineOf, type MonitorSpec } from '../analysis/monitor/timeline';
import { toJson } from '../core/json';
import { MAX_RUN_VARIANTS } from '../core/notebook';
import { Refusal } from '../core/refusal';
import { logOf } from '../data/convert';
import type { Data } from '../data/data';
import { FORMULA_NAMES } from '../rubric/scoring/formulas';
import { follow, type FollowOptions } from './follow';
import { summariseRun, summariseRuns } from './monitor-text';
import { mapOption } from './options';
import { withProgress, type TrackProgress } from './output';
import { loadData } from './pools';

interface Options extends FollowOptions, MonitorSpec {
  overlay?: boolean;
  follow?: boolean;
  json?: boolean;
}

export function monitorData(data: Data, spec: MonitorSpec, track: TrackProgress): Promise<MonitorReport> {
  return track('Monitoring', (job) => monitor(timelineOf(logOf(data, 'The monitor'), spec), job));
}

async function monitorRuns(paths: string[], options: Options): Promise<void> {
  const runs = options.overlay ? paths.map((path) => [path]) : [paths];
  if (options.follow) {
    if (runs.length > MAX_RUN_VARIANTS) throw new Refusal(`The page overlays at most ${MAX_RUN_VARIANTS} runs.`);
    return follow(runs, options);
  }
  const reports: MonitorReport[] = [];
  for (const run of runs) {
    const report = await monitorData(await loadData(run, options.map), options, withProgress);
    // Runs' files often have the same name in different folders.
    reports.push(options.overlay ? { ...report, title: run[0] } : report);
  }
  if (options.json) console.log(toJson(options.overlay ? { runs: reports } : reports[0]));
  else console.log(options.overlay ? summariseRuns(reports) : summariseRun(reports[0]));
  if (options.failOnAlert && reports.some(({ alerts }) => alerts.length > 0)) process.exitCode = 1;
}

export function addMonitorCommand(program: Command): void {
  program
    .command('monitor')
    .description('track a training run’s log step by step, and raise alerts on reward hacking and saturation')
    .argument('<log...>', 'the files or folders of one run, or a log by name, such as trl-run')
    .option('--overlay', 'treat each file or folder as a separate run, and compare them')
    .option('--fail-on-alert', 'exit with 1 if there is an alert')
    .addOption(new Option('--json', 'print one JSON object').conflicts('follow'))
    .addOption(new Option('--formula <name>', 'how to score answers that have no logged reward').choices(FORMULA_NAMES))
    .option('--judge <name>', 'if the log has several judges, use this one’s verdicts (default: the first listed)')
    .addOption(mapOption())
    .option('--follow', 'watch a log that is still growing in the browser, and print each new alert')
    .option('--port <number>', 'with --follow: the port; 0 picks a free one', '0')
    .option('--no-open', 'with --follow: do not open a browser')
    .action(monitorRuns);
}
