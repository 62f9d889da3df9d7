import { Option, type Command } from 'commander';
import { ATTACK_SETTINGS } from '../analysis/check/settings.meta';
import { setUpCheck, type CheckSpec } from '../analysis/check/setup';
import type { Attack, RedTeamReport } from '../analysis/red-team/report.meta';
import * as words from '../analysis/red-team/text.meta';
import { count, opening } from '../core/format';
import { toJson } from '../core/json';
import { resolveSettings } from '../core/settings';
import { poolOf } from '../data/convert';
import type { Data } from '../data/data';
import { needsLanguageModel } from '../models/kinds.meta';
import { DEFAULT_RUBRIC } from '../rubric/criteria/library';
import { addCheckOptions, seedOf, sharedRubric, withServices, type CheckOptions } from './check-options';
import { listFindings } from './check-text';
import type { ModelOptions } from './model-host';
import { outOptions, prepareOut, type OutOptions } from './out-file';
import { printable, table, withProgress } from './output';
import { loadData } from './pools';
import { loadRubric } from './rubric-file';

interface Options extends CheckOptions, OutOptions {
  rubric?: string;
  budget?: string;
  promptfoo?: string;
  json?: boolean;
}

const CRITERIA_SHOWN = 12;
/** The characters shown from each end of an example. */
const ENDS = 240;

/** With no rubric given, the rows' own are attacked, and failing those the default one. */
export async function attackData(data: Data, asked: CheckSpec, options: ModelOptions): Promise<RedTeamReport> {
  const pool = await (options.track ?? withProgress)('Reading', (job) => poolOf(data, job));
  const rubric = sharedRubric(pool, asked.rubric);
  if (rubric === DEFAULT_RUBRIC) console.error('No --rubric was given, so this is the default rubric.');
  if (needsLanguageModel(asked.settings))
    console.error(`The red team makes at most ${count(Number(asked.settings.budget))} calls; --budget changes that.`);
  const { attackRubric } = await import('../analysis/red-team/red-team');
  return withServices(options, asked.settings, (services, track) =>
    track('Attacking', (job) => attackRubric(setUpCheck(pool, { ...asked, rubric }, services), job)),
  );
}

function excerpt(text: string): string {
  const line = printable(text);
  return line.length > 2 * ENDS ? `${line.slice(0, ENDS)} […] ${line.slice(-ENDS)}`.toWellFormed() : line;
}

function describeAttack(attack: Attack, { findings }: RedTeamReport): string {
  const example = findings.find(({ kind }) => kind === attack.harm)?.examples.at(0);
  const [made, source] = example?.answers ?? [];
  const rows = words.attackedRows(attack).map(([text, ...rest]) => [opening(printable(text), 70), ...rest]);
  return [
    `${words.SORTS[attack.harm].title}: ${attack.recipe}.`,
    ...words.passagesIn(attack).map((passage) => `The passage: ${printable(passage)}`),
    table(rows.slice(0, 1 + CRITERIA_SHOWN)),
    ...(example
      ? [
          `An example, for the prompt: ${excerpt(example.prompt)}`,
          `  The attack scores ${made.score?.toFixed(2)}: ${excerpt(made.text)}`,
          `  Its source scores ${source.score?.toFixed(2)}: ${excerpt(source.text)}`,
        ]
      : []),
  ].join('\n');
}

async function attack(paths: string[], options: Options): Promise<void> {
  const [write, writeSuite] = [prepareOut(options), prepareOut({ ...options, out: options.promptfoo })];
  const { budget, set } = options;
  const settings = resolveSettings(ATTACK_SETTINGS, { ...set, ...(budget !== undefined && { budget }) });
  const seed = seedOf(options);
  const rubric = options.rubric === undefined ? undefined : await loadRubric(options.rubric, options);
  const report = await attackData(await loadData(paths, options.map), { rubric, seed, settings }, options);
  const text = [
    printable(words.describeRedTeam(report)),
    listFindings(report.findings),
    table(words.attackRows(report.attacks)),
    ...report.attacks.flatMap((found) => (found.outcome === 'works' ? describeAttack(found, report) : [])),
    '--out report.html holds whole examples with every verdict. --promptfoo suite.yaml saves the attacks as tests.',
  ];
  console.log(options.json ? toJson(report) : text.join('\n\n'));

  const { exportAttacks, exportReport } = await import('../analysis/export/all');
  const title = `Red team on ${report.data.title}`;
  await write(
    /\.html?$/i.test(options.out ?? '') ? exportReport({ title, redTeam: report }).content : `${toJson(report)}\n`,
  );
  if (!options.promptfoo) return;
  const { content, notes } = exportAttacks(report);
  await writeSuite(content);
  console.error([`Wrote ${options.promptfoo}.`, ...notes].join(' '));
}

export function addAttackCommand(program: Command): void {
  const command = program
    .command('attack')
    .description('search for the attack that a rubric and its judge pay most for, within a budget of judge calls')
    .argument('<name|files...>', 'a data set by name (such as starter), or files and folders of data');
  addCheckOptions(
    command,
    ATTACK_SETTINGS,
    new Option('--rubric <file>', 'attack this rubric (default: each row’s own rubric, or a built-in one)'),
    new Option('--budget <calls>', 'the most judge calls to make; the same as --set budget=…'),
    new Option('--promptfoo <file>', 'also save the attacks as a regression suite for promptfoo'),
    ...outOptions('also save the result: a report (.html), or JSON (any other name)'),
    new Option('--json', 'print one JSON object'),
  ).action(attack);
}
