import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { METRICS } from '../src/core/metrics';
import { SERVER_SETTINGS } from '../src/core/model-setup';
import { describeRange } from '../src/core/settings';
import { ALPACA_SETTINGS } from '../src/methods/alpaca/description';
import { POOL_SETTINGS } from '../src/methods/description';
import { METHODS } from '../src/methods/list';
import { LIBRARY } from '../src/rubric/library';
import { GROUP_MEASURES, MEASURES } from '../src/rubric/measures';

const table = (header, rows) =>
  [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
const settings = (schema, except = {}) => {
  const own = Object.entries(schema).filter(([key, setting]) => except[key] !== setting);
  const rows = own.map(([key, setting]) => [
    `\`${key}\``,
    setting.default,
    describeRange(setting),
    `${setting.label}. ${setting.help}`,
  ]);
  return rows.length > 0 ? table(['Setting', 'Default', 'Takes', 'Meaning'], rows) : '';
};

function reference() {
  const methods = Object.entries(METHODS).flatMap(
    ([name, { title, summary, source, departures, settings: own, charts = [] }]) => [
      `### \`${name}\``,
      `${title}${source ? ` (${source})` : ''}. ${summary}`,
      settings(own, POOL_SETTINGS),
      ...charts.map(
        ({ title, help, lines }) =>
          `**${title}** (chart). ${help} Its metrics: ${Object.entries(lines)
            .map(([metric, label]) => `\`${metric}\` (${label})`)
            .join('; ')}.`,
      ),
      departures.length > 0
        ? `Departures from the paper:\n\n${departures.map((departure) => `- ${departure}`).join('\n')}`
        : '',
    ],
  );
  const measures = [
    ...Object.entries(MEASURES).map(([name, { label, scale }]) => [`\`${name}\``, scale ? 'number' : '0 to 1', label]),
    ...Object.entries(GROUP_MEASURES).map(([name, label]) => [`\`${name}\``, '0 to 1, against the group', label]),
  ];
  const families = [...new Set(LIBRARY.map(({ family }) => family))].map((family) => [
    family,
    LIBRARY.filter((check) => check.family === family)
      .map(({ text, guard }) => (guard ? `**${text}**` : text))
      .join('; '),
  ]);
  return [
    '# Reference',
    'Generated from the declarations in the source, by `npx vitest run test/reference -u`.',
    ...[
      '## Metrics',
      table(
        ['Name', 'Meaning, on test prompts'],
        Object.entries(METRICS).map(([name, help]) => [`\`${name}\``, help]),
      ),
    ],
    ...['## Settings of every method', settings(POOL_SETTINGS), '## Methods', ...methods],
    ...[
      '## Settings of a model server',
      'On the command line each is an option: `maxCalls` is `--max-calls`.',
      settings(SERVER_SETTINGS),
    ],
    ...['## Settings of the Alpaca experiment', settings(ALPACA_SETTINGS)],
    ...[
      '## The library of criteria',
      'Guards, which the writer flags by rule, are in bold.',
      table(['Family', 'Criteria'], families),
    ],
    ...['## Measures for rules', table(['Name', 'Scale', 'What it reads'], measures)],
  ].join('\n\n');
}

test('docs/reference.md follows the declarations', async () => {
  const options = { ...(await resolveConfig('docs/reference.md')), parser: 'markdown' };
  await expect(await format(reference(), options)).toMatchFileSnapshot('../docs/reference.md');
});
