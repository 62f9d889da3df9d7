import { InvalidArgumentError, Option, type Command } from 'commander';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { counted } from '../core/format';
import { Refusal } from '../core/refusal';
import { resolveSettings } from '../core/settings';
import { setUpCheck } from '../analysis/check/setup';
import { rowGrader } from '../analysis/export/grading';
import { GRADING_SETTINGS } from '../analysis/check/settings.meta';
import { createVerifier } from '../models/create';
import { FORMULA_NAMES, type FormulaName } from '../rubric/scoring/formulas';
import { loadPool } from './pools';
import { rewardServer, untilStopped } from './reward-server-http';
import { startMonitor, VerdictLog } from './reward-server-log';
import type { Source } from './reward-server-service';
import { loadRubric } from './rubric-file';
import { readSavedRun, RUN_ARGUMENT, runOption, withSavedReward, type RunOptions } from './saved-run';
import { listen, parsePort } from './server';
import { addCheckOptions, withServices } from './check-options';

interface Options extends RunOptions {
  port: string;
  host: string;
  formula: FormulaName;
  log?: string;
  monitor: boolean;
  monitorPort: string;
  stepSize: number;
  pauseAfter?: number;
  retryAfter?: number;
}

const MIN_TOKEN_LENGTH = 16;
const LOOPBACK = ['127.0.0.1', '::1', 'localhost'];
/** By default, a pause lasts this many times the verdicts that began it. */
const PAUSE_LENGTH = 2;

async function serve(source: Source, options: Options, token: string): Promise<void> {
  const { RewardService } = await import('./reward-server-service');
  const { formula, stepSize, pauseAfter } = options;
  const log = options.log === undefined ? undefined : new VerdictLog(options.log);
  const pauses = pauseAfter ? { pauseAfter, retryAfter: options.retryAfter ?? PAUSE_LENGTH * pauseAfter } : undefined;
  const service = new RewardService(source, { formula, stepSize, log, pauses });
  await service.testJudge();
  const server = rewardServer(service, token);
  const origin = await listen(server, parsePort(options.port), options.host);
  const stopped = untilStopped(server);
  console.log(`Rewards from ${source.grader.name} are at ${origin}/reward${token && ' (with the token)'}`);
  const budget = source.models.setup.server;
  const notes = [
    `The adapters for TRL, verl and OpenRLHF are in ${fileURLToPath(new URL('../../integrations', import.meta.url))}`,
    budget &&
      `The budget is ${counted(budget.maxCalls, 'call')} and ${counted(budget.maxTokens, 'token')} (--max-calls, --max-tokens).`,
    !log && 'Add --log FOLDER to keep every verdict, and to watch the run in the monitor.',
  ];
  console.error(notes.filter(Boolean).join('\n'));
  if (log && options.monitor) startMonitor(log.folder, parsePort(options.monitorPort));
  await stopped;
  log?.close();
  console.error(service.summary());
}

async function serveRewards(path: string | undefined, options: Options): Promise<void> {
  const token = process.env.RUBRIC_LAB_TOKEN ?? '';
  [options.port, options.monitorPort].forEach(parsePort);
  if (options.retryAfter && !options.pauseAfter) throw new Refusal('--retry-after needs --pause-after.');
  if (!LOOPBACK.includes(options.host) && token.length < MIN_TOKEN_LENGTH)
    throw new Refusal(
      `Other machines can reach ${options.host}, so set RUBRIC_LAB_TOKEN to a secret of at least ${MIN_TOKEN_LENGTH} characters.`,
    );
  const run = path === undefined ? undefined : await readSavedRun(path, options);
  if (run) return withSavedReward(run, options, (reward) => serve(reward, options, token));

  const settings = resolveSettings(GRADING_SETTINGS, options.set);
  const rubric = path === undefined ? undefined : await loadRubric(path, options);
  const pool =
    rubric || !options.data
      ? { title: '', checksum: '', rows: [], refused: [], notes: [] }
      : await loadPool(options.data, options.map);
  await withServices(options, settings, (services, _, models) => {
    const given = rubric ?? options.data;
    const unjudged = given ? setUpCheck(pool, { rubric, seed: 0, settings }, services).unjudged : [];
    // A trainer would never notice that part of its reward was missing.
    if (unjudged.length > 0)
      throw new Refusal(
        `The criterion “${unjudged[0].text}” has no rule; give it one, or add --set verifier=llm or verifier=server.`,
      );
    const name = path === undefined ? `the rubrics of ${given ? pool.title : 'each request'}` : basename(path);
    const grader = rowGrader(name, createVerifier(settings, services, pool.rows), settings);
    return serve({ grader, rows: pool.rows, shared: rubric, settings, models }, options, token);
  });
}

function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('It takes a whole number from 1.');
  return Number(text);
}

export function addRewardServerCommand(program: Command): void {
  addCheckOptions(
    program
      .command('reward-server')
      .description('serve a rubric or a trained rubric writer over HTTP, as a reward for TRL, verl or OpenRLHF')
      .argument(
        '[run|rubric]',
        `${RUN_ARGUMENT} (default: each prompt’s rubric from --data, or the rubrics sent with each request)`,
      ),
    GRADING_SETTINGS,
    new Option('--data <name|file>', 'the data that the run was trained on, or data with a rubric in each row'),
    runOption(),
    new Option('--port <number>', 'the port; 0 picks a free one').default('4180'),
    new Option('--host <address>', 'the address to listen on; any but loopback needs RUBRIC_LAB_TOKEN').default(
      '127.0.0.1',
    ),
    new Option('--formula <name>', 'how verdicts become a reward').choices(FORMULA_NAMES).default('normalised'),
    new Option('--log <folder>', 'log every verdict to this folder, and start a live monitor on it'),
    new Option('--monitor-port <number>', 'with --log: the monitor’s port; 0 picks a free one').default('0'),
    new Option('--no-monitor', 'with --log: only write the log'),
    new Option(
      '--step-size <completions>',
      'how many completions count as one step in the log, if the trainer sends no step',
    )
      .argParser(wholeNumber)
      .default(512),
    new Option(
      '--pause-after <verdicts>',
      'stop asking the judge about a criterion for a prompt after this many equal verdicts in a row',
    ).argParser(wholeNumber),
    new Option(
      '--retry-after <answers>',
      'ask about a paused criterion again after this many answers (default: twice --pause-after)',
    ).argParser(wholeNumber),
  ).action(serveRewards);
}
