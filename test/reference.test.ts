import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { SCORING_METRICS } from '../src/core/agent-metrics';
import { SERVER_SETTINGS } from '../src/core/model-setup';
import { describeRange } from '../src/core/settings';
import { ALPACA_SETTINGS } from '../src/methods/alpaca/description.meta';
import { AGREEMENT_CELL_SETTINGS } from '../src/analysis/agreement/settings.meta';
import { CHECK_SETTINGS } from '../src/analysis/check/settings.meta';
import { STEP_METRICS } from '../src/analysis/monitor/report.meta';
import { ENVIRONMENTS } from '../src/environments/list.meta';
import { environmentOf, METHODS } from '../src/methods/list.meta';
import { LIBRARY } from '../src/rubric/criteria/library';
import { GROUP_MEASURES, MEASURES } from '../src/rubric/rules/measures';

const table = (header, rows) =>
  [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
const settings = (schema, except = {}) => {
  const declared = Object.entries(schema).filter(([key, setting]) => except[key] !== setting);
  const rows = declared.map(([key, setting]) => [
    `\`${key}\``,
    [
      setting.default,
      ...(setting.under ?? []).map((under) => `${under.default} with \`${under.key}=${under.value}\``),
    ].join('; '),
    describeRange(setting),
    `${setting.label}. ${setting.help}`,
  ]);
  return rows.length > 0 ? table(['Setting', 'Default', 'Takes', 'Meaning'], rows) : '';
};

const metrics = (helps) =>
  table(
    ['Name', 'Meaning'],
    Object.entries(helps).map(([name, help]) => [`\`${name}\``, help]),
  );

function reference() {
  const methods = Object.entries(METHODS).flatMap(
    ([name, { title, summary, source, departures, settings: schema, charts = [] }]) => [
      `### \`${name}\``,
      `${title}${source ? ` (${source})` : ''}. ${summary}`,
      settings(schema, ENVIRONMENTS[environmentOf(name)].settings),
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
    ...Object.entries(MEASURES).map(([name, { label, scale, english }]) => [
      `\`${name}\``,
      scale ? 'number' : '0 to 1',
      english ? `${label} (English only)` : label,
    ]),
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
      '### On a pool',
      metrics(ENVIRONMENTS.pool.metrics),
      '### Of an agent',
      metrics(ENVIRONMENTS.agent.metrics),
    ],
    ...['### Of scored trajectories', metrics(SCORING_METRICS)],
    ...['### Of a logged step', metrics(STEP_METRICS)],
    ...['## Settings of every method on a pool', settings(ENVIRONMENTS.pool.settings)],
    ...['## Settings of every method for agents', settings(ENVIRONMENTS.agent.settings), '## Methods', ...methods],
    ...[
      '## Settings of the rubric check',
      'Besides those that it shares with a run.',
      settings(CHECK_SETTINGS, ENVIRONMENTS.pool.settings),
    ],
    ...[
      '## Settings of a model server',
      'On the command line each is an option: `maxCalls` is `--max-calls`.',
      settings(SERVER_SETTINGS),
    ],
    ...['## Settings of judge agreement', settings(AGREEMENT_CELL_SETTINGS)],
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
