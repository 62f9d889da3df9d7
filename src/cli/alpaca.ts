import type { Command } from 'commander';
import { count, counted, percent, signedInterval } from '../core/format';
import { parseSeeds } from '../core/seeds';
import { resolveSettings } from '../core/settings';
import { readAlpaca } from '../methods/alpaca/data';
import { CATALOG } from '../data/catalog/catalog';
import type { AlpacaSweep } from '../methods/alpaca/sweep';
import {
  ALPACA_SETTINGS,
  ARMS,
  isPublishedSetup,
  PUBLISHED,
  sweepWorkload,
  TIE_RULE_NAMES,
  TIE_RULES,
} from '../methods/alpaca/description.meta';
import { openNodeBackend } from './compute-host';
import { loadSet } from './data-host';
import { settingsHelp, trainingOptions, type TrainingOptions } from './options';
import { table, withProgress } from './output';

function report({ runs, summary, settings, seconds }: AlpacaSweep): string {
  const [first] = runs;
  const single = runs.length === 1;
  const rows = TIE_RULE_NAMES.map((rule) => {
    const { gain, wins, draws, losses } = summary[rule];
    const arms = ARMS.map(
      (arm) => (single ? `${count(first[arm][rule])}/${settings.testExamples} = ` : '') + percent(summary[rule][arm]),
    );
    const label = TIE_RULES[rule].label + (rule === 'goldFirst' ? ' (published rule)' : '');
    return [label, ...arms, signedInterval(gain), ...(single ? [] : [`${wins} / ${draws} / ${losses}`])];
  });
  const header = [
    'Tie rule',
    'Static',
    'Dynamic',
    ...(single ? ['Gain, points'] : ['Gain, points (95%)', 'Seeds won / tied / lost']),
  ];
  const ties = ARMS.map((arm) => count(runs.reduce((total, run) => total + run[arm].ties, 0)));
  const lines = [
    `Computed here: ${single ? `seed ${first.seed}` : `the mean of ${counted(runs.length, 'seed')}`}, in ${seconds.toFixed(2)} s.`,
    '',
    table([header, ...rows]),
    '',
    `The gold answer ties for first place in ${ties[0]} (static) and ${ties[1]} (dynamic) of ${counted(runs.length * settings.testExamples, 'test example')}.`,
  ];
  if (isPublishedSetup(settings)) {
    const quoted = `${percent(PUBLISHED.static)} and ${percent(PUBLISHED.dynamic)}`;
    lines.push(
      `Quoted from ${PUBLISHED.source}: ${quoted}, at seed ${PUBLISHED.seed} with ties counted as wins for the gold answer.`,
    );
  }
  return lines.join('\n');
}

async function alpaca(options: TrainingOptions & { data?: string }): Promise<void> {
  const seeds = parseSeeds(options.seeds);
  const settings = resolveSettings(ALPACA_SETTINGS, options.set);
  const rows = await readAlpaca(await loadSet(CATALOG.alpaca, options.data));
  const backend = await openNodeBackend(options.backend, sweepWorkload(seeds));
  const { sweepAlpaca } = await import('../methods/alpaca/sweep');
  const sweep = await withProgress('Training', (job) => sweepAlpaca(backend, rows, settings, seeds, job));
  console.log(options.json ? JSON.stringify(sweep) : report(sweep));
}

export function addAlpacaCommand(program: Command): void {
  const command = program.command('alpaca').description('run the compact Alpaca experiment');
  trainingOptions(String(PUBLISHED.seed)).forEach((option) => command.addOption(option));
  command
    .option('--data <file>', 'use this copy of alpaca_data.json instead of downloading it')
    .addHelpText('after', settingsHelp(ALPACA_SETTINGS))
    .action(alpaca);
}
