import { omit } from 'es-toolkit';
import { createJob, type Job } from '../core/job';
import { LIMITS } from '../core/limits';
import { messageOf, Refusal } from '../core/refusal';
import type { Data } from './data';
import { fingerprintOf } from './fingerprint';
import type { ColumnMap } from './import/columns';
import { readDataFile, readRecords } from './import/read';
import type { Records } from './import/source-records';
import { asFile, titleOf, type FileBytes } from './logs/bytes';
import { LOG_SOURCES } from './logs/known-sources';
import type { FoundPart } from './logs/parts';
import { POOL_FILES } from './logs/pool-files';
import { LogReader } from './logs/read';
import type { HeldPart } from './logs/source';
import { listed } from './notes';
import { readTrajectoryFiles } from './trajectory-files';

/** It may be a pool, which is held in memory. */
const isLone = (files: FileBytes[]): boolean => files.length === 1 && files[0].size <= LIMITS.fileBytes;

const suitsImporter = (files: FileBytes[], parts: FoundPart[]): boolean =>
  isLone(files) && parts.every(({ part }) => part.plain) && !/\.html?$/i.test(files[0].name);

/** Whether `readFiles` would give a log, told from the first records. */
export async function holdsLog(files: FileBytes[], map?: ColumnMap): Promise<boolean> {
  return !isLone(files) || !suitsImporter(files, await new LogReader({ map }).find(files, createJob()));
}

/** Answers in some files, and their prompts or rubrics in another. */
async function joinedPool(
  files: FileBytes[],
  part: HeldPart,
  records: Records,
  job: Job,
  map?: ColumnMap,
): Promise<Data> {
  const title = titleOf(files);
  const unread = files.flatMap(({ name }) => (part.files.some((file) => file.name === name) ? [] : name));
  try {
    const pool = await readRecords(records, job, map && omit(map, ['id']));
    return {
      ...pool,
      title,
      checksum: await fingerprintOf(files),
      notes: [...pool.notes, ...(unread.length > 0 ? [`Files not read: ${listed(unread)}.`] : [])],
      imported: { ...pool.imported, map: { ...pool.imported.map, id: part.map?.id } },
    };
  } catch (error) {
    job.signal.throwIfAborted();
    throw new Refusal(`${title} cannot be used: ${messageOf(error)}.`);
  }
}

/** Someone's files as data. Several are one log, unless they are an agent's, and so is a lone file that holds steps or verdicts. */
export async function readFiles(files: FileBytes[], job: Job, map?: ColumnMap): Promise<Data> {
  const lone = isLone(files);
  const reader = new LogReader({ map, sources: lone ? LOG_SOURCES : [...LOG_SOURCES, POOL_FILES] });
  const parts = await reader.find(files, job);
  const opened = (parts[0]?.part.files[0] ?? reader.unread[0])?.container?.records;
  const imported = async (given: Job): Promise<Data> =>
    (await readDataFile(await asFile(files[0]), given, map, opened, files[0].checksum)).data;
  if (suitsImporter(files, parts)) return imported(job);
  const trajectories = parts.length === 0 && (await readTrajectoryFiles(files, reader.unread, job));
  if (trajectories) return trajectories;
  const only = parts.length === 1 ? parts[0].part : undefined;
  if (only && 'rows' in only && only.asRecords) return joinedPool(files, only, await only.asRecords(), job, map);
  const log = await reader.read(parts, job);
  const { title, refused, notes } = log;
  const graded = log.criteria.some(({ scale }) => scale !== 'open');
  return {
    kind: 'log',
    log,
    title,
    checksum: await fingerprintOf(files),
    refused,
    notes,
    imported: reader.report(log),
    asImported: lone && !graded ? imported : undefined,
  };
}
