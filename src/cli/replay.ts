import { Option, type Command } from 'commander';
import { BACKEND_CHOICES, type BackendChoice } from '../core/backends';
import { LIMITS } from '../core/limits';
import { computationsOf, dataKey, REPLIES, type Computation, type DataRef, type Replies } from '../core/notebook';
import { Refusal } from '../core/refusal';
import { describeReplayed, differenceRows, summariseReplay, type Replayed } from '../core/replay';
import { checksumOf } from '../data/catalog/download';
import { fingerprintOf } from '../data/fingerprint';
import { asFile, titleOf, type FileBytes } from '../data/logs/bytes';
import { openNodeBackend } from './compute-host';
import { openFile } from './data-host';
import { openPaths } from './files';
import { modelOptions, withModels, type ModelOptions } from './model-host';
import { savedSource } from './notebook-runs';
import { mapOption } from './options';
import { table, withProgress } from './output';
import { loadData } from './pools';

type Options = ModelOptions & { backend?: BackendChoice; data?: string[]; map?: DataRef['map']; json?: boolean };

interface Saved {
  computations: Computation[];
  files: Record<string, Blob | FileBytes[]>;
  replies?: Replies;
}

/** By checksum, every set of data that the paths may stand for: each alone, and all together as one log. */
async function dataAt(paths: string[]): Promise<Record<string, FileBytes[]>> {
  const sets: Record<string, FileBytes[]> = {};
  for (const some of [...paths.map((path) => [path]), ...(paths.length > 1 ? [paths] : [])]) {
    const files = await openPaths(some);
    sets[await fingerprintOf(files)] = files;
    // A pool is known by all of its bytes, however many.
    const [{ size } = { size: 0 }] = files;
    if (files.length === 1 && size > LIMITS.keptLogBytes && size <= LIMITS.fileBytes)
      sets[await checksumOf(await asFile(files[0]))] = files;
  }
  return sets;
}

async function readSaved(path: string, options: Options): Promise<Saved> {
  const file = await openFile(path);
  const given = await dataAt(options.data ?? []);
  const { isArchive, unpackNotebook } = await import('../storage/file');
  if (await isArchive(file)) {
    const { results, attachments, files } = await unpackNotebook(file);
    const replies = attachments.flatMap(({ cell, value }) => (cell === REPLIES ? (value as Replies) : []));
    return {
      computations: computationsOf(results).filter(({ inHistory }) => !inHistory),
      files: { ...given, ...files },
      replies,
    };
  }
  const known = Object.entries(given).map(([checksum, files]) => ({ name: titleOf(files), checksum }));
  const { computationsOfReport } = await import('../storage/run-file');
  return { computations: await computationsOfReport(file, known, options.map), files: given };
}

function report(replayed: Replayed[]): string {
  const lines = replayed.flatMap((result) => [
    `${result.label}: ${describeReplayed(result)}`,
    ...(result.differing > 0 ? [table(differenceRows(result))] : []),
  ]);
  // Labels come from someone else's file, and must not steer the terminal.
  return [...lines, summariseReplay(replayed)].join('\n').replace(/[^\P{Cc}\n]/gu, ' ');
}

const EXIT_CODES: [Replayed['outcome'], number][] = [
  ['differs', 1],
  ['not replayed', 2],
  ['not comparable', 3],
];

async function replayFile(path: string, options: Options): Promise<void> {
  const { computations, files, replies } = await readSaved(path, options);
  if (computations.length === 0) throw new Refusal(summariseReplay([]));
  const roles = computations.flatMap(({ models = {} }) => Object.keys(models));
  const needs = Object.fromEntries(roles.map((role) => [role, !replies || (role !== 'llm' && role !== 'server')]));
  const { replay } = await import('../storage/replay');
  // A person's own file is reported on as by every other command.
  const imports = computations.flatMap(({ recipe: { data } }) => (data.file && files[data.file.checksum] ? data : []));
  for (const data of new Map(imports.map((ref) => [dataKey(ref), ref])).values())
    await loadData(await savedSource(data, files)).catch(() => undefined);
  const replayed: Replayed[] = [];
  await withModels(options, needs, async (clients, setup) => {
    for (const name of new Set(computations.map(({ backend }) => backend))) {
      const backend = await (options.backend
        ? openNodeBackend(options.backend)
        : openNodeBackend(name).catch(() => openNodeBackend('cpu')));
      const host = { backend, clients, setup, replies, sourceOf: (data: DataRef) => savedSource(data, files) };
      const madeThere = computations.filter((computation) => computation.backend === name);
      replayed.push(...(await withProgress('Replaying', (job) => replay(madeThere, host, job))));
    }
  });
  console.log(options.json ? JSON.stringify({ results: replayed }) : report(replayed));
  process.exitCode = EXIT_CODES.find(([outcome]) => replayed.some((result) => result.outcome === outcome))?.[1] ?? 0;
}

export function addReplayCommand(program: Command): void {
  const command = program
    .command('replay')
    .description(
      'recompute a saved notebook or run and compare the figures; exits 1 if a figure differs, 3 if it was made on another back end or version',
    )
    .argument('<file>', 'a notebook downloaded from the page, or the JSON of "run --out"')
    .option('--data <file...>', 'the files or folder of the data, if the run or notebook does not hold it')
    .option('--json', 'print one JSON object');
  const backend = new Option('--backend <name>', 'where to compute (default: where each result was made)').choices(
    BACKEND_CHOICES,
  );
  [mapOption(), backend, ...modelOptions()].forEach((option) => command.addOption(option));
  command.action(replayFile);
}
