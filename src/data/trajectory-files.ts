// Trajectories in some files and their step scores in others, such as a spreadsheet of people's labels.
import { sumBy } from 'es-toolkit';
import { byteSize } from '../core/format';
import type { Job } from '../core/job';
import { withPlainKeys, type Fields } from '../core/json';
import { LIMITS } from '../core/limits';
import { messageOf, Refusal } from '../core/refusal';
import type { Data } from './data';
import { fingerprintOf } from './fingerprint';
import { readAll, unusedNote } from './import/read';
import { isStepScores } from './import/step-scores';
import {
  gatherTrajectories,
  readTrajectory,
  trajectoryLayout,
  unusedFields,
  type TrajectoryRecord,
} from './import/trajectories';
import { titleOf, type FileBytes } from './logs/bytes';
import type { LogFile } from './logs/log-file';
import { listed } from './notes';
import type { RefusedRow } from './pool';

/** `opened` are the same files, none of which is a log or a pool. Undefined if none holds trajectories. */
export async function readTrajectoryFiles(files: FileBytes[], opened: LogFile[], job: Job): Promise<Data | undefined> {
  const samples = opened.map(({ sample }) => sample.map((record) => withPlainKeys(record) as Fields));
  const layouts = samples.map((sample) => sample.map(trajectoryLayout).find(Boolean));
  const layout = layouts.find(Boolean);
  if (!layout) return undefined;
  if (sumBy(files, ({ size }) => size) > LIMITS.fileBytes)
    throw new Refusal(`Trajectories and their scores may take ${byteSize(LIMITS.fileBytes)} in all.`);

  const records: TrajectoryRecord[] = [];
  const refused: RefusedRow[] = [];
  const [notes, unread]: string[][] = [[], []];
  for (const [i, file] of opened.entries()) {
    if (!layouts[i] && !samples[i].some(isStepScores)) {
      unread.push(file.name);
      continue;
    }
    try {
      const source = await file.records();
      const reading = await readAll(source, job, (record, row) =>
        records.push(readTrajectory(layouts[i] ?? layout, record, row)),
      );
      for (const { row, reason } of reading.refused) refused.push({ row, reason: `in ${file.name}, ${reason}` });
      notes.push(...source.notes);
    } catch (error) {
      job.signal.throwIfAborted();
      throw new Refusal(`${file.name} cannot be used: ${messageOf(error)}.`);
    }
  }
  const [title, gathered, unused] = [titleOf(files), gatherTrajectories(records), unusedFields(records)];
  if (gathered.rows.length === 0)
    throw new Refusal(`${title} cannot be used: every trajectory was refused (${refused[0].reason}).`);
  if (unread.length > 0) notes.push(`Files not read: ${listed(unread)}.`);
  const format = opened[layouts.indexOf(layout)].container?.format ?? '';
  return {
    ...{ kind: 'trajectories', title, checksum: await fingerprintOf(files), rows: gathered.rows, refused },
    notes: [...notes, ...gathered.notes, ...unusedNote(unused)],
    imported: { format, layout, unused, rowsRead: records.length + refused.length, rowsKept: records.length },
  };
}
