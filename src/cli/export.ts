import { Argument, Option, type Command } from 'commander';
import { basename } from 'node:path';
import { metricsCsv } from '../core/csv';
import { Refusal } from '../core/refusal';
import { resolveSettings } from '../core/settings';
import { setUpCheck } from '../analysis/check/setup';
import { EXPORT_NAMES, EXPORTS, isOfTraining, type Exported, type ExportName } from '../analysis/export/formats.meta';
import { GRADING_SETTINGS } from '../analysis/check/settings.meta';
import { poolOf } from '../data/convert';
import { environmentOf, METHODS } from '../methods/list.meta';
import { SCORE_FORMULA } from '../rubric/scoring/scoring';
import { trainOn } from './check';
import type { SavedRun } from './notebook-runs';
import { outOptions, prepareOut, type OutOptions } from './out-file';
import { loadData, POOL_NAMES } from './pools';
import { loadRubric } from './rubric-file';
import { readSavedRun, RUN_ARGUMENT, runOption, withSavedReward, type RunOptions } from './saved-run';
import { addCheckOptions, seedOf, withServices } from './check-options';

type Options = RunOptions & OutOptions;

const writers = (): Promise<typeof import('../analysis/export/all')> => import('../analysis/export/all');

async function ofRun(name: ExportName, run: SavedRun, options: Options): Promise<Exported> {
  const { method, data, runs } = run;
  if (name === 'csv') {
    const byRubric = environmentOf(method) === 'pool' && METHODS[method].reward !== 'score';
    const formula = byRubric ? SCORE_FORMULA : METHODS[method].summary;
    const content = metricsCsv(
      runs.map(({ seed, rounds }) => ({ labels: { method, data: data.title, formula, seed }, rounds })),
    );
    return { content, notes: [] };
  }
  return withSavedReward(
    run,
    { ...options, history: name === 'html' || isOfTraining(name) },
    async ({ grader, rows, trained }, track) => {
      const { exportData, exportReport, exportTraining } = await writers();
      if (name !== 'html' && !isOfTraining(name))
        return track('Exporting', (job) => exportData(name, grader, rows, job));
      const training = await (await import('../analysis/check/training')).reportOnTraining(await trained());
      return name === 'html'
        ? exportReport({ title: grader.name, training })
        : exportTraining(name, grader.name, training);
    },
  );
}

async function ofRubric(name: ExportName, path: string | undefined, options: Options): Promise<Exported> {
  if (!options.data) throw new Refusal('Name the prompts to export with --data.');
  const settings = resolveSettings(GRADING_SETTINGS, options.set);
  const rubric = path === undefined ? undefined : await loadRubric(path, options);
  const data = await loadData(options.data, options.map);
  const { checkData, usesRecorded } = await import('../analysis/check/check-data');
  const pool = await poolOf(data);
  if (usesRecorded(data, { rubric }) && !options.set?.verifier) settings.verifier = 'recorded';
  const spec = { rubric, seed: seedOf(options), settings };
  const { exportRubric, exportReport, exportTraining } = await writers();
  const title = `${path === undefined ? 'The rows’ own rubrics' : basename(path)} on ${pool.title}`;
  return withServices(options, settings, async (services, track) => {
    const setup = setUpCheck(pool, spec, services);
    if (name !== 'html' && !isOfTraining(name)) return track('Exporting', (job) => exportRubric(name, setup, job));
    const training = await trainOn(setup, options, track);
    if (name !== 'html') return exportTraining(name, title, training);
    const { report, audit } = await track('Checking', (job) => checkData(data, spec, services, job, setup.judgements));
    return exportReport({ title, check: report, training }, audit.table);
  });
}

async function exportFile(name: ExportName, path: string | undefined, options: Options): Promise<void> {
  const write = prepareOut(options);
  const run = path === undefined ? undefined : await readSavedRun(path, options);
  const { content, notes } = await (run ? ofRun(name, run, options) : ofRubric(name, path, options));
  for (const note of notes) console.error(note);
  if (options.out) await write(content);
  else process.stdout.write(content);
}

export function addExportCommand(program: Command): void {
  const formats = EXPORT_NAMES.map((name) => `  ${name.padEnd(12)} ${EXPORTS[name].help}`);
  const command = program
    .command('export')
    .description('write a rubric or a run in another tool’s format')
    .addArgument(new Argument('<format>').choices(EXPORT_NAMES))
    .argument('[run|rubric]', `${RUN_ARGUMENT} (default: each row’s own rubric)`)
    .addHelpText('after', `\nFormats:\n${formats.join('\n')}`);
  addCheckOptions(
    command,
    GRADING_SETTINGS,
    new Option('--data <name|file>', `${POOL_NAMES}, or a data file; not needed for a run on a named set`),
    runOption(),
    ...outOptions('write to a file, not to standard output'),
  ).action(exportFile);
}
