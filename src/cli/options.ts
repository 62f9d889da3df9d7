import { Option } from 'commander';
import { BACKEND_CHOICES, type BackendChoice } from '../core/backends';
import { Refusal } from '../core/refusal';
import { describeRange, type Schema, type SettingValues } from '../core/settings';
import { parseColumnMap, ROLE_NAMES, type ColumnMap } from '../data/import/columns';

/** The options of every command that trains. */
export interface TrainingOptions {
  seeds: string;
  backend: BackendChoice;
  set?: SettingValues;
  json?: boolean;
}

function collectSetting(assignment: string, earlier: SettingValues = {}): SettingValues {
  const at = assignment.indexOf('=');
  if (at < 1) throw new Refusal(`--set takes key=value, not "${assignment}".`);
  return { ...earlier, [assignment.slice(0, at).trim()]: assignment.slice(at + 1) };
}

export function setOption(): Option {
  return new Option('--set <key=value>', 'change a setting; may be repeated').argParser(collectSetting);
}

export function backendOption(help = 'where to compute'): Option {
  return new Option('--backend <name>', help).choices(BACKEND_CHOICES).default('auto');
}

export function trainingOptions(defaultSeeds: string): Option[] {
  return [
    new Option('--seeds <seeds>', 'a seed, a range or a list: 42, 0-199, 0-19,42').default(defaultSeeds),
    backendOption(),
    setOption(),
    new Option('--json', 'print one JSON object'),
  ];
}

export function settingsHelp(schema: Schema): string {
  const lines = Object.entries(schema).map(
    ([key, setting]) =>
      `  ${key}=${setting.default}  (${describeRange(setting)})\n      ${setting.help}${(setting.under ?? []).map((under) => ` With ${under.key}=${under.value}, the default is ${under.default}.`).join('')}`,
  );
  return `\nSettings, with their defaults:\n${lines.join('\n')}`;
}

/** For every command that reads a data file. Its value is a ColumnMap. */
export function mapOption(): Option {
  return new Option(
    '--map <role=column,…>',
    `say how to read a file: the columns for ${ROLE_NAMES.join(', ')}; its sheet and header row; what the values of a winner column mean (aWins, bWins, tie, skip); the order of labels (order=bad<good); the scale of verdicts (scale=1-5)`,
  ).argParser((text, earlier?: ColumnMap) => ({ ...earlier, ...parseColumnMap(text) }));
}
