import { count } from '../../core/format';
import type { Job } from '../../core/job';
import { isFields, withPlainKeys, type Fields } from '../../core/json';
import { LIMITS } from '../../core/limits';
import { messageOf, Refusal } from '../../core/refusal';
import { checksumOf } from '../download';
import type { ImportReport, RefusedRow } from '../pool';
import { isQuestionRecord, readQuestion } from '../question-records';
import { splitQuestions, type KeyedQuestion } from '../questions';
import type { Data } from '../sources';
import { gatherTrajectories, readTrajectory, trajectoryLayout } from '../trajectories';
import type { TrajectoryRecord } from '../trajectories';
import { Collector } from './collect';
import type { ColumnMap } from './columns';
import { IDENTICAL } from './entries';
import { columnsOf, detectLayout, mappedLayout, otherLabels, unreadText, type Layout } from './layouts';
import { openRecords, type Records, type SourceRecord } from './records';
import { valueAt, winnerWord } from './values';

export interface DataFile {
  data: Data & { imported: ImportReport };
}

/** The layout is told from this many records. */
const SAMPLE_SIZE = 500;
const PATIENCE = 20_000;

function fieldsOf(record: SourceRecord): Fields {
  const value = withPlainKeys(record.parse());
  if (Array.isArray(value)) return { messages: value };
  if (!isFields(value)) throw new Error('expected an object');
  return value;
}

/** The first records that can be read. */
export async function sampleOf(source: Records): Promise<Fields[]> {
  const sample: Fields[] = [];
  let first: string | undefined;
  for await (const record of source.records()) {
    try {
      sample.push(fieldsOf(record));
    } catch (error) {
      first ??= `row ${record.row}: ${messageOf(error)}`;
      if (sample.length === 0 && record.row > PATIENCE) break;
    }
    if (sample.length === SAMPLE_SIZE) break;
  }
  if (sample.length === 0) throw new Error(first ? `no row can be read (${first})` : 'it is empty');
  return sample;
}

type Contents<Own = Data> = Own extends Data ? Omit<Own, 'title' | 'checksum' | 'refused'> : never;
type Reading = Pick<ImportReport, 'rowsRead' | 'rowsKept'> & { refused: RefusedRow[] };

/** A bad row is refused with its reason, and the rest are kept. `take` gives the number of answers so far. */
async function readAll(source: Records, job: Job, take: (record: Fields, row: number) => number): Promise<Reading> {
  const refused: RefusedRow[] = [];
  let [rowsRead, answers] = [0, 0];
  for await (const record of source.records()) {
    await job.report({ done: record.done, total: 1 });
    try {
      answers = take(fieldsOf(record), record.row);
    } catch (error) {
      refused.push({ row: record.row, reason: messageOf(error) });
    }
    if (answers > LIMITS.answers) throw new Error(`it has more than the limit of ${count(LIMITS.answers)} answers`);
    if (++rowsRead > LIMITS.rows) throw new Error(`it has more than the limit of ${count(LIMITS.rows)} rows`);
  }
  if (refused.length === rowsRead)
    throw new Error(`every row was refused (row ${refused[0].row}: ${refused[0].reason})`);
  return { rowsRead, rowsKept: rowsRead - refused.length, refused };
}

/** Throws if the columns must be named, or have been named wrongly. */
export function layoutFor(format: string, sample: Fields[], map?: ColumnMap): Layout {
  const layout = map ? mappedLayout(map, sample) : detectLayout(sample, format.includes('JSON'));
  if (!layout) {
    const columns = columnsOf(sample, 1).slice(0, 12).join(', ').slice(0, 300);
    throw new Error(
      `no row is in the pool format or another known layout; say which of its columns (${columns}) hold what, in the column mapper or as --map prompt=NAME,answer=NAME`,
    );
  }
  const winners = new Set(sample.map((record) => winnerWord(valueAt(record, layout.map.winner))));
  const { aWins } = layout.map;
  if (aWins !== undefined && winners.size > 1 && !winners.has(winnerWord(aWins)))
    throw new Error(`its column ${layout.map.winner} never holds “${aWins}”`);
  if (winners.has('0') && !winners.has('2') && aWins === undefined && layout.name !== 'alpaca-eval') {
    throw new Error(
      `its column ${layout.map.winner} holds 0 and 1, and either could mean that the first answer won; say which, in the column mapper or as --map aWins=0 or aWins=1`,
    );
  }
  return layout;
}

async function readRecords(file: File, source: Records, job: Job, map?: ColumnMap): Promise<DataFile> {
  const sample = await sampleOf(source);
  const finish = async (
    layout: Pick<ImportReport, 'layout' | 'map'>,
    { refused, ...counts }: Reading,
    contents: Contents,
  ): Promise<DataFile> => ({
    data: {
      ...contents,
      title: file.name,
      checksum: await checksumOf(file),
      refused,
      notes: [...source.notes, ...contents.notes],
      imported: { format: source.format, ...layout, ...counts },
    },
  });

  // A row of the lab's own format may carry anything else beside its answers.
  const isPool = map !== undefined || sample.some(({ prompt, responses }) => prompt && Array.isArray(responses));
  const steps = isPool ? undefined : sample.map(trajectoryLayout).find(Boolean);
  if (steps) {
    const records: TrajectoryRecord[] = [];
    const reading = await readAll(source, job, (record, row) => records.push(readTrajectory(steps, record, row)));
    return finish({ layout: steps }, reading, { kind: 'trajectories', ...gatherTrajectories(records) });
  }
  if (!isPool && sample.some(isQuestionRecord)) {
    const rows: KeyedQuestion[] = [];
    const reading = await readAll(source, job, (record, row) => rows.push(readQuestion(record, row)));
    return finish({ layout: 'hotpotqa' }, reading, { kind: 'questions', notes: [], ...splitQuestions(rows) });
  }

  const layout = layoutFor(source.format, sample, map);
  const collector = new Collector();
  const reading = await readAll(source, job, (record) => {
    collector.add(layout.read(record));
    return collector.answers;
  });
  const { rows, notes } = collector.finish();
  const identical = reading.refused.filter(({ reason }) => reason === IDENTICAL).length;
  if (identical > 0) notes.push(`Pairs of identical answers, left out: ${identical}.`);
  const [label] =
    layout.name === 'pool' && rows.every(({ responses }) => responses.every(({ quality }) => quality === undefined))
      ? otherLabels(layout.map, sample)
      : [];
  if (label)
    notes.push(
      `“${label}” is not read as a label, since the pool format calls that “quality”; to use it, map the columns (--map prompt=prompt,answer=responses${layout.map.score ? `,score=${label}` : ''}).`,
    );
  const unread = collector.answers === 0 ? unreadText(layout.map, sample) : [];
  if (unread.length > 0) notes.push(`If the answers are in ${unread.join(' or ')}, map that column.`);
  return finish({ layout: layout.name, map: layout.map }, reading, { kind: 'pool', rows, notes });
}

/** Opens a file for `use`, and turns whatever is wrong with it into one refusal. */
export async function withRecords<Result>(
  file: File,
  job: Job,
  use: (source: Records) => Promise<Result>,
): Promise<Result> {
  try {
    return await use(await openRecords(file, file.name, job));
  } catch (error) {
    job.signal.throwIfAborted();
    throw new Refusal(`${file.name} cannot be used: ${messageOf(error).replace(/\s+/g, ' ').replace(/\.$/, '')}.`);
  }
}

/** Reads someone's file, in any known format and layout, or else by `map`. */
export function readDataFile(file: File, job: Job, map?: ColumnMap): Promise<DataFile> {
  return withRecords(file, job, (source) => readRecords(file, source, job, map));
}
