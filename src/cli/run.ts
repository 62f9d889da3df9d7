import { Argument, type Command } from 'commander';
import { omit } from 'es-toolkit';
import { percent } from '../core/format';
import { meanInterval } from '../core/interval';
import { judgingRecord } from '../core/model-setup';
import { Refusal } from '../core/refusal';
import { parseSeeds } from '../core/seeds';
import { resolveSettings } from '../core/settings';
import { meanOfPresent } from '../core/statistics';
import type { ColumnMap } from '../data/import/columns';
import type { Pool } from '../data/pool';
import { DATA_NAMES } from '../data/sources';
import { describeEstimate } from '../engine/cost.meta';
import { planOf } from '../engine/plan';
import { agentPairs } from '../methods/adarubric/saved-pairs';
import type { RunReport } from '../engine/run-seeds';
import { whyNoPairs } from '../methods/adarubric/no-pairs.meta';
import { ENVIRONMENTS } from '../environments/list.meta';
import { APPROXIMATION, isApproximate } from '../rubric/rules/approximation';
import { ruleByWording } from '../rubric/criteria/library';
import { checkData, environmentOf, METHODS, METHOD_NAMES, settingsOn, type MethodName } from '../methods/list.meta';
import { modelsNeeded, needsLanguageModel, workloadOf } from '../models/kinds.meta';
import { hadWeakJudge, WEAK_CAVEAT } from '../models/llm/judge-test/result.meta';
import { openNodeBackend } from './compute-host';
import { folderJournal, keptDefaults } from './keep';
import { beforeAndAfter, languageCost } from './language';
import { modelOptions, withModels, type ModelOptions } from './model-host';
import { judgingIn } from './server-options';
import { mapOption, settingsHelp, trainingOptions, type TrainingOptions } from './options';
import { outOptions, prepareOut, type OutOptions } from './out-file';
import { table, withProgress } from './output';
import { trainingData } from '../data/convert';
import { loadData, loadPool } from './pools';
import { loadRubric } from './rubric-file';
import { scoringReport } from './scoring';

const COLUMNS = [
  'exactMatch',
  'f1',
  'supportRecall',
  'searches',
  'quality',
  'reward',
  'keyPoints',
  'cutOffShare',
  'outcomeAuc',
  'supportAuc',
  'passShare',
  'pairAccuracy',
  'probeShare',
  'preferenceAccuracy',
  'tieShare',
  'poolAccuracy',
  'lengthAccuracy',
  'zeroVarianceShare',
  'identicalGroupShare',
  'drift',
  'meaningDrift',
  'unscoredShare',
  'noProposalShare',
  'fallbackShare',
];

const ON_TRANSFER = ['poolAccuracy', 'lengthAccuracy', 'quality', 'probeShare'];

function report(result: RunReport): string {
  const { method, runs, seconds, settings } = result;
  const across = (round: number, name: string): (number | null)[] => runs.map((run) => run.rounds[round][name] ?? null);
  const columns = COLUMNS.filter((name) => runs[0].rounds.some((round) => name in round));
  const last = runs[0].rounds.length - 1;
  const rows = runs[0].rounds.map((_, round) => [
    String(round),
    ...columns.map((name) => meanOfPresent(across(round, name))?.toFixed(3) ?? '–'),
  ]);
  if (runs.length > 1) {
    const margin = (name: string): number | null =>
      meanInterval(across(last, name).filter((value) => value !== null)).margin;
    rows.push(['± 95%', ...columns.map((name) => margin(name)?.toFixed(3) ?? '–')]);
  }
  const transfers = (runs[0].transfers ?? []).map(({ data }, i) => [
    data,
    ...ON_TRANSFER.map(
      (name) => meanOfPresent(runs.map((run) => run.transfers?.[i].rounds[last][name] ?? null))?.toFixed(3) ?? '–',
    ),
  ]);
  const marked = (text: string): string => {
    const check = result.rubric?.criteria.find((given) => given.text === text) ?? { text, rule: ruleByWording(text) };
    return isApproximate(check) && !settings.judgeEverything ? `${text} ≈` : text;
  };
  const criteria = Object.entries(runs[0].criteria)
    .sort(([, a], [, b]) => b - a)
    .slice(0, 8);
  return [
    `${METHODS[method].title}, computed here on ${environmentOf(method) === 'pool' ? 'test prompts' : `${settings.evaluateOn} questions`}: ${runs.length > 1 ? `the mean of ${runs.length} seeds` : `seed ${runs[0].seed}`}, in ${seconds.toFixed(1)} s.`,
    '',
    table([['round', ...columns], ...rows]),
    ...(criteria.length > 0
      ? [
          '',
          table([
            [`Heaviest criteria in the last round of seed ${runs[0].seed}`, 'share'],
            ...criteria.map(([text, share]) => [marked(text), percent(share, 0)]),
          ]),
          ...(criteria.some(([text]) => marked(text) !== text) ? [`≈ ${APPROXIMATION}`] : []),
        ]
      : []),
    ...(transfers.length > 0 ? ['', table([['Frozen reward, tested on', ...ON_TRANSFER], ...transfers])] : []),
    ...beforeAndAfter(result),
    ...(runs[0].rounds.some(hadWeakJudge) ? ['', WEAK_CAVEAT] : []),
  ].join('\n');
}

async function run(
  method: MethodName,
  options: TrainingOptions &
    OutOptions &
    ModelOptions & {
      data: string;
      map?: ColumnMap;
      rubric?: string;
      estimate?: boolean;
      transferTo?: string[];
      keep?: string;
      pairs?: string;
      threads?: number;
    },
): Promise<void> {
  const seeds = parseSeeds(options.seeds);
  // A bad setting is refused before any data is read.
  resolveSettings(METHODS[method].settings, options.set);
  const write = prepareOut(options);
  const writePairs = prepareOut({ ...options, out: options.pairs });
  const rubric = options.rubric ? await loadRubric(options.rubric) : undefined;
  const name = options.data === 'starter' ? ENVIRONMENTS[environmentOf(method)].starter : options.data;
  const loaded = await loadData(name, options.map);
  const kept = options.keep ? await keptDefaults(options.keep, seeds[0], method) : {};
  const settings = settingsOn(method, loaded, { ...kept, ...options.set }, rubric);
  const data = checkData(method, await trainingData(loaded));
  if (options.pairs && data.kind !== 'trajectories') throw new Refusal('--pairs is for adarubric on trajectories.');
  const targets: Pool[] = [];
  for (const target of options.transferTo ?? []) targets.push(await loadPool(target));
  const backend = await openNodeBackend(options.backend, workloadOf(settings));
  const plan = planOf({ method, settings, rubric, seed: seeds[0] });
  const training =
    data.kind === 'pool' && modelsNeeded(settings).base ? await languageCost(backend, data, plan, options) : undefined;
  if (training) console[options.estimate && !options.json ? 'log' : 'error'](training.sentence);
  if (options.estimate || needsLanguageModel(settings)) {
    const { estimateRun } = await import('../engine/estimate');
    const estimate = await withProgress('Counting', (job) => estimateRun(backend, data, plan, job, judgingIn(options)));
    const sentence = `For each seed on ${data.title}: ${describeEstimate(estimate)}${targets.length > 0 ? ' Each transfer trains a policy again, at a cost of its own.' : ''}`;
    if (options.estimate)
      return console.log(options.json ? JSON.stringify({ ...estimate, training: training?.cost }) : sentence);
    console.error(sentence);
  }

  const { runSeedsInThreads } = await import('./seed-workers');
  const result = await withModels(options, modelsNeeded(settings), async (clients, setup): Promise<RunReport> => ({
    ...(await withProgress('Training', (job) =>
      runSeedsInThreads(
        { backend, services: clients.services(setup, () => job) },
        {
          data,
          targets,
          weights: Boolean(options.out),
          journal: options.keep ? folderJournal(options.keep, backend.name, data.checksum, setup) : undefined,
        },
        plan,
        seeds,
        job,
        options.threads,
      ),
    )),
    models: {
      encoder: setup.encoder?.name,
      llm: setup.llm?.name,
      base: setup.base?.name,
      reader: setup.reader?.name,
      server: setup.server?.model,
      judging: judgingRecord(setup),
    },
  }));
  // Weights would flood a terminal, and overflow the buffer of a program that reads it.
  const figures = { ...result, runs: result.runs.map((seed) => omit(seed, ['trained'])) };
  console.log(
    options.json ? JSON.stringify(figures) : data.kind === 'trajectories' ? scoringReport(result) : report(result),
  );
  await write(JSON.stringify(result));
  const { scoring } = result.runs[0];
  if (options.pairs && scoring && data.kind === 'trajectories') {
    const why = whyNoPairs(scoring, settings);
    if (why) throw new Refusal(`${options.pairs} was not written. ${why}`);
    await writePairs(agentPairs(data, scoring));
  }
}

export function addRunCommand(program: Command): void {
  const command = program
    .command('run')
    .description('train a policy or an agent against a rubric, and measure it each round; or score trajectories')
    .addArgument(new Argument('<method>', 'a method or a baseline').choices(METHOD_NAMES))
    .option(
      '--transfer-to <name|file...>',
      'after training, freeze the reward and test it on other data, both as a judge and by training a fresh policy',
    )
    .option(
      '--threads <count>',
      'threads that read the data and train seeds; by default one for each core, as memory allows',
      Number,
    )
    .option('--estimate', 'print the calls, memory and time that the run’s language models would need, and stop')
    .option(
      '--pairs <file>',
      'for adarubric on trajectories: save the preference pairs, with their prompts and messages',
    )
    .option(
      '--keep <folder>',
      'save the last checkpoint and any LoRA adapters in this folder, and resume from it when run again',
    )
    .option(
      '--data <name|file>',
      `${DATA_NAMES.join(', ')}, or a file; for an agent, starter is starter-questions`,
      'starter',
    )
    .option(
      '--rubric <file>',
      'the rubric that "fixed" trains against; methods that write rubrics keep its criteria in every one',
    );
  [
    mapOption(),
    ...trainingOptions('0'),
    ...outOptions('also write the JSON to a file, with the trained weights'),
    ...modelOptions(),
  ].forEach((option) => command.addOption(option));
  command
    .addHelpText('after', () => {
      const method = METHOD_NAMES.find((name) => command.args.includes(name));
      return method ? settingsHelp(METHODS[method].settings) : '\nName a method before --help to list its settings.';
    })
    .action(run);
}
