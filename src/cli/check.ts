import { Option, type Command } from 'commander';
import { setFlagsFromString } from 'node:v8';
import { counted } from '../core/format';
import { toJson } from '../core/json';
import { Refusal } from '../core/refusal';
import { resolveSettings, type SettingValues } from '../core/settings';
import type { Checked } from '../analysis/check/audit/recorded';
import { setUpCheck, type CheckSetup, type CheckSpec } from '../analysis/check/setup';
import type { TrainingReport } from '../analysis/check/report.meta';
import { poolOf } from '../data/convert';
import type { Data } from '../data/data';
import type { FileBytes } from '../data/logs/bytes';
import { needsLanguageModel } from '../models/kinds.meta';
import type { Services } from '../models/services';
import {
  describeFreshAdversary,
  describeRepair,
  editNumbers,
  freshAdversaryRows,
  isRecommended,
  nameEdits,
  repairRows,
} from '../analysis/repair/text.meta';
import { CHECK_SETTINGS } from '../analysis/check/settings.meta';
import * as words from '../analysis/check/text.meta';
import { applyChange } from '../rubric/criteria/changes';
import { DEFAULT_RUBRIC } from '../rubric/criteria/library';
import { SCORE_FORMULA } from '../rubric/scoring/scoring';
import { openNodeBackend } from './compute-host';
import { openFile } from './data-host';
import { outOptions, prepareOut, type OutOptions, type WriteOut } from './out-file';
import { describeCheck, listFindings } from './check-text';
import { printable, printPieces, table, withProgress } from './output';
import { loadData, sourceOf } from './pools';
import {
  acceptedKinds,
  costOfRewording,
  describeAttackCost,
  describeRewordingCost,
  repairEachPrompt,
  type RepairOptions,
} from './repair-prompts';
import { loadRubric } from './rubric-file';
import {
  addCheckOptions,
  seedOf,
  sharedRubric,
  withServices,
  type TrackProgress,
  type CheckOptions,
} from './check-options';

interface Options extends CheckOptions, OutOptions {
  rubric?: string;
  judge?: string;
  json?: boolean;
}

const checking = (): Promise<typeof import('../analysis/check/check-data')> => import('../analysis/check/check-data');
const writers = (): Promise<typeof import('../analysis/export/all')> => import('../analysis/export/all');

interface Subject {
  data: Data;
  files: FileBytes[];
  spec: CheckSpec;
  /** As they were given, with a verifier that recorded verdicts have not replaced. */
  settings: SettingValues;
}

/** With no rubric given, the recorded verdicts are checked, or else the rows' own rubrics, and failing those the default one. */
export async function specFor(data: Data, asked: CheckSpec, track: TrackProgress): Promise<CheckSpec> {
  const recorded: boolean = (await checking()).usesRecorded(data, asked);
  if (recorded && !['rules', 'recorded'].includes(String(asked.settings.verifier)))
    console.error(
      'The data has recorded verdicts, so those are used, and the verifier does not judge its answers again.',
    );
  if (recorded) return { ...asked, settings: { ...asked.settings, verifier: 'recorded' } };
  if (asked.judge !== undefined)
    throw new Refusal('--judge picks one of the judges recorded in a log, but this check uses no recorded verdicts.');
  const rubric = sharedRubric(await track('Reading', (job) => poolOf(data, job)), asked.rubric);
  if (rubric === DEFAULT_RUBRIC) console.error('No --rubric was given, so this is the default rubric.');
  return { ...asked, rubric };
}

async function subjectOf(paths: string[], options: Options): Promise<Subject> {
  const settings = resolveSettings(CHECK_SETTINGS, options.set);
  const seed = seedOf(options);
  const rubric = options.rubric === undefined ? undefined : await loadRubric(options.rubric, options);
  const source = await sourceOf(paths, options.map);
  const data = await loadData(source);
  const spec = await specFor(data, { rubric, judge: options.judge, seed, settings }, withProgress);
  return { data, files: source.name === 'files' ? source.files : [], spec, settings };
}

/** For work that only judges, and so needs no model that rewords or attacks. */
function withVerifier<Result>(
  options: CheckOptions,
  { settings }: CheckSpec,
  work: (services: Services, track: TrackProgress) => Promise<Result>,
): Promise<Result> {
  return withServices(options, { ...settings, proposer: 'none', attacker: 'none' }, work);
}

export async function trainOn(setup: CheckSetup, options: CheckOptions, track: TrackProgress): Promise<TrainingReport> {
  const { trainOnRubric } = await import('../analysis/check/training');
  const backend = await openNodeBackend(options.backend);
  return track('Training', (job) => trainOnRubric(backend, setup, job));
}

interface FinishedCheck extends Checked {
  training?: TrainingReport;
  /** In pieces, since it may be too long for one string. */
  json(): Iterable<string>;
  /** For more work from the same verdicts. */
  setUp(): Promise<CheckSetup>;
}

/** Checks, trains if asked, and lends the outcome to `use` while the models are there. */
export async function withCheck<Result>(
  { data, spec }: Pick<Subject, 'data' | 'spec'>,
  options: CheckOptions & { train?: boolean },
  use: (finished: FinishedCheck, track: TrackProgress) => Promise<Result>,
): Promise<Result> {
  const [{ checkData }, { checkJson }] = [await checking(), await writers()];
  return withVerifier(options, spec, async (services, track) => {
    const { report, audit } = await track('Checking', (job) => checkData(data, spec, services, job));
    const setUp = async (): Promise<CheckSetup> =>
      setUpCheck(await track('Reading', (job) => poolOf(data, job)), spec, services, report.judgements);
    const training = options.train ? await trainOn(await setUp(), options, track) : undefined;
    const json = (): Iterable<string> =>
      checkJson(report, audit.table, { training: training && { ...training, answers: undefined } });
    return use({ report, audit, training, json, setUp }, track);
  });
}

async function check(paths: string[], options: Options & { train?: boolean; scores?: string }): Promise<void> {
  // The first rows' readings are kept as examples. From that V8 can conclude that all will last, and put each among the
  // old objects, which doubles the memory of a large check.
  setFlagsFromString('--no-allocation-site-pretenuring');
  const write = prepareOut(options);
  const writeScores = prepareOut({ ...options, out: options.scores });
  const exports = await writers();
  return withCheck(
    await subjectOf(paths, options),
    options,
    async ({ report, audit, training, json, setUp }, track) => {
      const hint = report.audit
        ? '--out audit.csv or --out report.html lists every criterion. "lab repair" pauses those that never vary.'
        : '--train shows what a policy does with this rubric. --out report.html holds the answers behind each finding.';
      const text = [
        ...describeCheck(report),
        ...(training
          ? [
              `Trained on ${counted(training.prompts.train, 'prompt')}, and measured on ${counted(training.prompts.test, 'other')}:`,
              listFindings(training.findings),
            ]
          : [hint]),
        ...(report.audit && !training ? [] : [words.CAVEAT]),
      ];
      await printPieces(options.json ? json() : [text.join('\n\n')]);
      if (options.scores && report.recordedBy) await writeScores(exports.recordedScoresCsv(audit, report.formula));
      else if (options.scores) {
        const setup = await setUp();
        await writeScores((await track('Scoring', (job) => exports.exportRubric('scores', setup, job))).content);
      }
      if (/\.csv$/i.test(options.out ?? '')) return write(exports.auditCsv(audit.table));
      if (!/\.html?$/i.test(options.out ?? '')) return write(json());
      await write(
        exports.exportReport({ title: `Rubric check on ${report.data.title}`, check: report, training }, audit.table)
          .content,
      );
    },
  );
}

async function repairOwnRubrics(
  { data, spec, files, settings }: Subject,
  options: Options & RepairOptions,
  write: WriteOut,
): Promise<void> {
  acceptedKinds(options.accept);
  if (options.into !== undefined && !options.out)
    throw new Refusal('--into is only read; name the file to write with --out.');
  // A wrong name is refused before any call is paid for.
  const into = options.into === undefined ? undefined : await openFile(options.into);
  const { checkData } = await checking();
  if (options.estimate && needsLanguageModel({ verifier: spec.settings.verifier }))
    throw new Refusal(
      '--estimate cannot count the calls for rewording until the judge has given its verdicts; use it with recorded verdicts or rules.',
    );
  const { audit } = await withVerifier(options, spec, (services, track) =>
    track('Checking', (job) => checkData(data, spec, services, job)),
  );
  const cost = await costOfRewording(audit, spec, options);
  const attacking = { ...spec, settings };
  const attackCost = describeAttackCost(attacking);
  if (attackCost) console.error(attackCost);
  if (options.estimate) return console.log(options.json ? toJson(cost) : describeRewordingCost(cost));
  if (cost.calls > 0) console.error(describeRewordingCost(cost));
  return withServices(options, settings, (services, track) =>
    repairEachPrompt({ data, audit, spec: attacking, files, into }, options, { services, track, write }),
  );
}

async function repair(paths: string[], options: Options & RepairOptions): Promise<void> {
  const write = prepareOut(options);
  const subject = await subjectOf(paths, options);
  const { data, spec } = subject;
  const given = spec.rubric;
  if (!given) return repairOwnRubrics(subject, options, write);
  if (options.accept !== undefined && !/^(all|[1-9]\d?(,[1-9]\d?)*)$/.test(options.accept))
    throw new Refusal(`--accept takes the numbers of edits, such as 1,3, or all, not "${options.accept}".`);
  if (options.into !== undefined || options.estimate)
    throw new Refusal(
      '--into and --estimate apply only when each prompt has its own rubric, and here all prompts share one.',
    );
  return withServices(options, { ...spec.settings, proposer: 'none' }, async (services, track) => {
    const setup = setUpCheck(await poolOf(data), spec, services);
    const { repairRubric } = await import('../analysis/repair/repair');
    const backend = await openNodeBackend(options.backend);
    const report = await track('Repairing', (job) => repairRubric(backend, setup, job));
    const { edits, redTeam } = report;
    const accepted =
      options.accept === undefined || options.accept === 'all'
        ? editNumbers(edits, (edit) => options.accept === 'all' || isRecommended(edit))
        : options.accept.split(',').map(Number);
    const rubric = edits.filter((_, i) => accepted.includes(i + 1)).reduce(applyChange, given);
    const made =
      accepted.length > 0 ? `Accepted: ${nameEdits(accepted)}.` : 'No edit is accepted, so the rubric is unchanged.';
    const text = [
      describeRepair(report),
      table(repairRows(report, accepted)),
      `${made} Use --accept to choose other edits.`,
      printable(describeFreshAdversary(report)),
      ...(redTeam ? [table(freshAdversaryRows(redTeam, edits)), listFindings(redTeam.after.findings)] : []),
      words.CAVEAT,
    ];
    console.log(options.json ? toJson({ backend: backend.name, ...report, accepted, rubric }) : text.join('\n\n'));
    if (setup.unjudged.length > 0)
      console.error(`Criteria with no rule, kept as they are and not trained on: ${setup.unjudged.length}.`);
    if (accepted.some((number) => number > report.edits.length))
      throw new Refusal(`--accept names an edit past the last, which is number ${report.edits.length}.`);
    await write(`${toJson({ formula: SCORE_FORMULA, ...rubric }, 2)}\n`);
  });
}

export function addCheckCommands(program: Command): void {
  const add = (name: string, description: string, ...more: Option[]): Command =>
    addCheckOptions(
      program
        .command(name)
        .description(description)
        .argument('<name|files...>', 'a data set by name (such as starter or trl-run), or files and folders of data'),
      CHECK_SETTINGS,
      new Option(
        '--rubric <file>',
        'judge by this rubric (default: the recorded verdicts, each row’s own rubric, or a built-in one)',
      ),
      new Option(
        '--judge <name>',
        'if the log has several judges, use this one’s verdicts (default: the first listed)',
      ),
      ...more,
      new Option('--json', 'print one JSON object'),
    );
  add(
    'check',
    'find where a rubric gives no signal, misleads or can be gamed',
    new Option('--train', 'also train a small policy against the rubric, to see what it learns'),
    new Option('--scores <file>', 'also write each answer’s score as CSV, from the same verdicts as the findings'),
    ...outOptions(
      'also save the result: a report (.html), a table of every criterion (.csv), or JSON (any other name)',
    ),
  ).action(check);
  add(
    'repair',
    'edit each prompt’s rubric to save judge calls, or find the edits that most improve one shared rubric',
    new Option(
      '--accept <edits>',
      'the edits to make, such as 1,3 or pause,merge, or all (default: the recommended ones)',
    ),
    new Option(
      '--into <file>',
      'if your rubrics are in a separate file, name it here; --out then writes a repaired copy',
    ),
    new Option('--estimate', 'print how many model calls rewording would take, and stop'),
    ...outOptions('write the repaired rubric or data set to a file'),
  ).action(repair);
}
