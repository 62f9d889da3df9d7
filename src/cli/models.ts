import { Argument, type Command } from 'commander';
import { rm } from 'node:fs/promises';
import { counted } from '../core/format';
import { createJob } from '../core/job';
import { STYLE_SETTINGS } from '../core/judge-style';
import { MODEL_ROLES, type ModelRole } from '../core/model-setup';
import { resolveSettings } from '../core/settings';
import type { ColumnMap } from '../data/import/columns';
import { removeModel } from '../data/model-files/model-files';
import { sampleAnswers } from '../analysis/sampling/sample-answers';
import { SAMPLE_SETTINGS } from '../analysis/agreement/model-tools.meta';
import { previewMessages } from '../models/llm/judge-prompt.meta';
import { testJudges } from '../models/llm/server/connection-test';
import { cacheFolder, READINGS, RESULTS } from './disk-stores';
import {
  choiceOf,
  createClients,
  modelHost,
  modelOptions,
  serverWithModel,
  withLanguageModel,
  type ModelOptions,
} from './model-host';
import { mapOption } from './options';
import { outOptions, prepareOut, type OutOptions } from './out-file';
import { printable } from './output';
import { judgingIn } from './server-options';
import { loadPool, POOL_NAMES } from './pools';

async function sample(
  data: string,
  options: ModelOptions & OutOptions & Record<keyof typeof SAMPLE_SETTINGS, string> & { map?: ColumnMap },
): Promise<void> {
  const { prompts, answers, answerTokens } = resolveSettings(SAMPLE_SETTINGS, {
    prompts: options.prompts,
    answers: options.answers,
    answerTokens: options.answerTokens,
  });
  const write = prepareOut(options);
  const rows = (await loadPool(data, options.map)).rows.slice(0, prompts);
  console.error(`Asking for ${counted(rows.length * answers, 'answer')}.`);
  const { jsonl, summary } = await withLanguageModel(options, 'Sampling', (model) =>
    sampleAnswers(model, rows, answers, answerTokens),
  );
  console.error(summary);
  if (options.out) await write(jsonl);
  else process.stdout.write(jsonl);
}

async function connect(options: ModelOptions & { preview?: boolean }): Promise<void> {
  if (options.preview) {
    const messages = previewMessages({ ...resolveSettings(STYLE_SETTINGS), ...judgingIn(options) }, 'server');
    return console.log(messages.map(({ role, content }) => `[${role}]\n${content}`).join('\n\n'));
  }
  const clients = createClients();
  const setup = await serverWithModel(options, clients);
  const found = await testJudges(clients.judges(setup), clients.network, createJob().signal);
  console.log([...found, ...(clients.usageOf(setup)?.notes ?? [])].map(printable).join('\n'));
}

const CACHES = {
  results: { folder: RESULTS, holds: 'verdicts, replies, embeddings or spans' },
  readings: { folder: READINGS, holds: 'reading of any data' },
};

async function remove(what: ModelRole | keyof typeof CACHES, options: ModelOptions): Promise<void> {
  if (what === 'results' || what === 'readings') {
    await rm(cacheFolder(CACHES[what].folder), { recursive: true, force: true });
    return console.log(`The cache now holds no ${CACHES[what].holds}.`);
  }
  await removeModel(choiceOf(what, options), modelHost);
  console.log(`The cache now holds no copy of ${options[what]}.`);
}

export function addModelCommands(program: Command): void {
  const add = (name: string, description: string): Command =>
    modelOptions().reduce(
      (command, option) => command.addOption(option),
      program.command(name).description(description),
    );

  const sampling = add('sample', 'have a language model answer your prompts, and write the answers as a data set')
    .argument('<name|file>', `${POOL_NAMES}, or a file in the pool format`)
    .addOption(mapOption())
    .option('--prompts <number>', SAMPLE_SETTINGS.prompts.help, String(SAMPLE_SETTINGS.prompts.default))
    .option('--answers <number>', SAMPLE_SETTINGS.answers.help, String(SAMPLE_SETTINGS.answers.default))
    .option(
      '--answer-tokens <number>',
      SAMPLE_SETTINGS.answerTokens.help,
      String(SAMPLE_SETTINGS.answerTokens.default),
    );
  outOptions('write the pool to a file, not to standard output').forEach((option) => sampling.addOption(option));
  sampling.action(sample);

  add('connect', 'test the connection to a model server')
    .option('--preview', 'print the messages that the judge would be sent for an example, without calling it')
    .action(connect);
  add('remove', 'remove a downloaded model, the cached results of models, or the cached readings of data')
    .addArgument(new Argument('<what>').choices([...MODEL_ROLES, ...Object.keys(CACHES)]))
    .action(remove);
}
