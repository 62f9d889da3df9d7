import type { Command } from 'commander';
import { reportAgreement } from '../analysis/agreement/agreement';
import { reportOnJudge, requireLabels } from '../analysis/agreement/judge-report';
import { judgeNamed, judgeNames, panelOf } from '../analysis/agreement/judges';
import { describeJudge, JUDGE_SETTINGS } from '../analysis/agreement/model-tools.meta';
import { questionsForModel, withModelVerdicts } from '../analysis/agreement/model-verdicts';
import { ALL_PEOPLE, type AgreementReport, type AgreementSpec } from '../analysis/agreement/report.meta';
import { JUDGE_COMMAND_SETTINGS } from '../analysis/agreement/settings.meta';
import { judgedLog } from '../analysis/agreement/steps';
import { counted } from '../core/format';
import { Refusal } from '../core/refusal';
import { resolveSettings, type SettingValues, type ValuesOf } from '../core/settings';
import { poolOf } from '../data/convert';
import type { ColumnMap } from '../data/import/columns';
import type { Log } from '../data/logs/log';
import type { Pool } from '../data/pool';
import { describeTest, TEST_COST, type JudgeTest } from '../models/llm/judge-test/result.meta';
import type { Rubric } from '../rubric/criteria/criterion';
import { describeAgreement } from './agreement-text';
import { modelOptions, withLanguageModel, type ModelOptions } from './model-host';
import { mapOption, setOption, settingsHelp } from './options';
import { table, withProgress } from './output';
import { loadData } from './pools';
import { loadRubric } from './rubric-file';

interface JudgeOptions extends ModelOptions {
  map?: ColumnMap;
  reference?: string;
  people?: string[];
  pairs: string;
  rubric?: string;
  set?: SettingValues;
  json?: boolean;
}

type Settings = ValuesOf<typeof JUDGE_COMMAND_SETTINGS & typeof JUDGE_SETTINGS>;

async function againstLabels(
  pool: Pool,
  rubric: Rubric | undefined,
  options: JudgeOptions,
  settings: Settings,
): Promise<string> {
  requireLabels(pool);
  const report = await withLanguageModel(options, 'Judging', (model) =>
    reportOnJudge(model, pool, settings.pairs, rubric, settings),
  );
  if (options.json) return JSON.stringify(report);
  return [
    `${report.model} on ${counted(report.pairs, 'pair')} of ${pool.title}, computed here.`,
    table(describeJudge(report).map(({ label, value }) => [label, value])),
    report.finding,
    ...report.problems,
  ].join('\n\n');
}

/** A name that the log lacks is refused here. A cell, whose data may change under it, falls back instead. */
function specOf(log: Log, { reference, people }: JudgeOptions, settings: Settings): AgreementSpec {
  if (log.verdicts.count === 0)
    throw new Refusal(
      `${log.title} holds no verdicts, so it has no judge for --reference. Without it, a model is tested against the labels.`,
    );
  people?.forEach((name) => judgeNamed(log, name));
  const said = people && Object.fromEntries(judgeNames(log).map((name) => [name, people.includes(name)]));
  const spec = { reference, people: said, settings };
  const { referenceName } = panelOf(log, spec);
  if (reference !== undefined && referenceName !== reference) judgeNamed(log, reference);
  return { ...spec, reference: referenceName };
}

async function betweenJudges(log: Log, spec: AgreementSpec): Promise<AgreementReport> {
  const report = await withProgress('Comparing', (job) => reportAgreement(log, spec, job));
  if (report.overall ?? report.ceiling) return report;
  throw new Refusal(
    `No other judge in ${log.title} judged the same cases as "${report.reference}". Name a model to compare with it, using --server or --llm, ` +
      'or give your own verdicts in the page’s Judge agreement cell.',
  );
}

async function modelAgainstJudge(
  log: Log,
  spec: AgreementSpec,
  options: JudgeOptions,
  settings: Settings,
): Promise<AgreementReport & { test: JudgeTest }> {
  const questions = questionsForModel(log, panelOf(log, spec).reference, settings.pairs);
  console.error(
    `Asking for ${counted(questions.length, 'verdict')}, after the ${TEST_COST.calls} of the built-in test.`,
  );
  // This is how a judge is measured, so it goes on whatever the test says.
  const { test, ...judged } = await withLanguageModel(options, 'Judging', async (model) => ({
    test: await model.test(),
    ...(await withModelVerdicts(log, model, questions, settings)),
  }));
  const withModel = { ...spec, people: { ...spec.people, [judged.name]: false } };
  const report = await withProgress('Comparing', (job) =>
    reportAgreement(judged.log, withModel, job, log.judges.length),
  );
  return { ...report, test, notes: [describeTest(test), ...judged.notes, ...report.notes] };
}

async function judge(paths: string[], options: JudgeOptions, command: Command): Promise<void> {
  const settings = {
    ...resolveSettings(JUDGE_COMMAND_SETTINGS, options.set),
    ...resolveSettings(JUDGE_SETTINGS, { pairs: options.pairs }),
  };
  if (options.rubric && options.reference !== undefined)
    throw new Refusal('--reference compares verdicts on the log’s own criteria, so it cannot go with --rubric.');
  const rubric = options.rubric ? await loadRubric(options.rubric) : undefined;
  const data = await loadData(paths, options.map);
  const hasModel = options.server !== undefined || command.getOptionValueSource('llm') === 'cli';
  const recorded = data.kind === 'trajectories' || (data.kind === 'log' && data.log.verdicts.count > 0);
  const labelled = data.kind === 'log' && data.log.answers.reference.some(Number.isFinite);
  if (options.reference === undefined && (!recorded || rubric || (hasModel && labelled))) {
    const pool = await withProgress('Reading', (job) => poolOf(data, job));
    return console.log(await againstLabels(pool, rubric, options, settings));
  }
  const log = judgedLog(data);
  const spec = specOf(log, options, settings);
  const report = await (hasModel ? modelAgainstJudge(log, spec, options, settings) : betweenJudges(log, spec));
  console.log(options.json ? JSON.stringify(report) : describeAgreement(report));
}

export function addJudgeCommand(program: Command): void {
  const command = program
    .command('judge')
    .description('compare the judges of a log with each other, or test a language model as a judge')
    .argument(
      '<name|file...>',
      'a log of verdicts, or answers with quality labels: a data set by name, or files and folders',
    )
    .option(
      '--reference <judge>',
      `the recorded judge that the others, or the model that you name, are compared with; "${ALL_PEOPLE}" pools all human judges`,
    )
    .option('--people <judge,…>', 'the judges who are people (default: guessed from their names)', (names) =>
      names.split(',').map((name) => name.trim()),
    )
    .addOption(mapOption())
    .option(
      '--pairs <number>',
      'how many pairs of answers a model judges, each from a different prompt',
      String(JUDGE_SETTINGS.pairs.default),
    )
    .option(
      '--rubric <file>',
      'the criteria on which a model is tested against labels (default: each row’s own, or three general ones)',
    )
    .addOption(setOption())
    .option('--json', 'print one JSON object');
  modelOptions().forEach((option) => command.addOption(option));
  command.addHelpText('after', settingsHelp(JUDGE_COMMAND_SETTINGS)).action(judge);
}
