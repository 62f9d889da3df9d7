import { count } from '../../core/format';
import type { Job } from '../../core/job';
import { isFields, withPlainKeys, type Fields } from '../../core/json';
import { LIMITS } from '../../core/limits';
import { messageOf, Refusal } from '../../core/refusal';
import { checksumOf } from '../catalog/download';
import { listed } from '../notes';
import type { ImportReport, RefusedRow } from '../pool';
import { isQuestionRecord, readQuestion } from './question-records';
import { splitQuestions, type KeyedQuestion } from '../questions';
import type { Data } from '../data';
import type { Records, SourceRecord, TableOutline } from './source-records';
import { isStepScores } from './step-scores';
import {
  gatherTrajectories,
  readTrajectory,
  trajectoryLayout,
  unusedFields,
  type TrajectoryLayout,
  type TrajectoryRecord,
} from './trajectories';
import { Collector } from './collect';
import { NONE, ROLE_NAMES, Unsettled, type ColumnMap } from './columns';
import { IDENTICAL } from './parsed-rows';
import { guessRubric, unreadText } from './guess';
import { layoutFor, otherLabels, unusedColumns, type Layout } from './layouts';
import { openRecords } from './records';
import { rowReader } from './references';
import { Survey } from './survey';

export interface DataFile {
  data: Data & { imported: ImportReport };
}

/** The layout is told from this many records, and from each later one that has a new column or label. */
const SAMPLE_SIZE = 500;
const MAX_SAMPLE_SIZE = 3000;
const PATIENCE = 20_000;

function fieldsOf(record: SourceRecord): Fields {
  const value = withPlainKeys(record.parse());
  if (Array.isArray(value)) return { messages: value };
  if (!isFields(value)) throw new Error('expected an object');
  return value;
}

/** The first records that can be read. */
async function firstRecords(source: Records): Promise<Fields[]> {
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

/** One pass over a whole file. */
export interface Reading extends Pick<ImportReport, 'rowsRead' | 'rowsKept'> {
  refused: RefusedRow[];
  survey: Survey;
  sample: Fields[];
}

/** A bad row is refused with its reason, and the rest are kept. `take` gives the number of answers so far. */
export async function readAll(
  source: Records,
  job: Job,
  take: (record: Fields, row: number) => number | Promise<number> = () => 0,
): Promise<Reading> {
  const refused: RefusedRow[] = [];
  const sample: Fields[] = [];
  const survey = new Survey();
  let [rowsRead, answers] = [0, 0];
  for await (const record of source.records()) {
    await job.report({ done: record.done, total: 1 });
    try {
      const fields = fieldsOf(record);
      if (sample.length < (survey.see(fields) ? MAX_SAMPLE_SIZE : SAMPLE_SIZE)) sample.push(fields);
      answers = await take(fields, record.row);
    } catch (error) {
      refused.push({ row: record.row, reason: messageOf(error) });
    }
    if (answers > LIMITS.answers) throw new Error(`it has more than the limit of ${count(LIMITS.answers)} answers`);
    if (++rowsRead > LIMITS.rows) throw new Error(`it has more than the limit of ${count(LIMITS.rows)} rows`);
  }
  return { rowsRead, rowsKept: rowsRead - refused.length, refused, survey, sample };
}

type Contents<Kind = Exclude<Data, { kind: 'log' }>> = Kind extends Data
  ? Omit<Kind, 'title' | 'checksum' | 'refused'>
  : never;
type Outcome = Pick<ImportReport, 'layout' | 'map' | 'unused'> & { reading: Reading; contents: Contents };

/** The layout of an agent's data, which has no roles to map. A row of the lab's own format may carry anything beside its answers. */
export function agentLayout(sample: Fields[], map: ColumnMap = {}): TrajectoryLayout | 'hotpotqa' | undefined {
  if (
    ROLE_NAMES.some((role) => map[role]) ||
    sample.some(({ prompt, responses }) => prompt && Array.isArray(responses))
  )
    return undefined;
  return sample.map(trajectoryLayout).find(Boolean) ?? (sample.some(isQuestionRecord) ? 'hotpotqa' : undefined);
}

async function readAgentData(layout: TrajectoryLayout | 'hotpotqa', source: Records, job: Job): Promise<Outcome> {
  // Questions take their fields by schema, so the columns that they use are those that it asks for.
  const used = new Set<string>();
  const watched = (record: Fields): Fields =>
    new Proxy(record, { get: (fields, key: string) => (used.add(String(key)), fields[key]) });
  const records: TrajectoryRecord[] = [];
  const questions: KeyedQuestion[] = [];
  const reading = await readAll(source, job, (record, row) =>
    layout === 'hotpotqa'
      ? questions.push(readQuestion(watched(record), row))
      : records.push(readTrajectory(layout, record, row)),
  );
  requireRows(reading);
  const contents: Contents =
    layout === 'hotpotqa'
      ? { kind: 'questions', notes: [], ...splitQuestions(questions) }
      : { kind: 'trajectories', ...gatherTrajectories(records) };
  const unused = layout === 'hotpotqa' ? reading.survey.unused([...used]) : unusedFields(records);
  return { layout, unused, reading, contents };
}

function requireRows({ rowsKept, refused: [first] }: Reading): void {
  if (rowsKept === 0) throw new Error(`every row was refused (row ${first.row}: ${first.reason})`);
}

async function readAnswers(source: Records, first: Fields[], job: Job, given?: ColumnMap): Promise<Outcome> {
  const layoutBy = (sample: Fields[]): Layout => layoutFor(source.format, sample, given);
  const collect = async (layout: Layout): Promise<[Reading, Collector]> => {
    const [collector, read] = [new Collector(), rowReader(layout)];
    const take = async (record: Fields): Promise<number> => (collector.add(await read(record)), collector.answers);
    return [await readAll(source, job, take), collector];
  };
  let layout: Layout;
  try {
    layout = layoutBy(first);
  } catch (error) {
    // A value further down may settle it.
    if (!(error instanceof Unsettled && error.about === 'values' && first.length === SAMPLE_SIZE)) throw error;
    layout = layoutBy((await readAll(source, job)).sample);
  }
  let [reading, collector] = await collect(layout);
  const { sample, survey } = reading;
  if (sample.length > first.length) {
    // A column or a label that first appears far down counts as if it stood at the top.
    const later = layoutBy(sample);
    const identity = ({ name, map, alsoReads }: Layout): string => JSON.stringify([name, map, [...new Set(alsoReads)]]);
    if (identity(later) !== identity(layout) || (later.map.winner && reading.refused.length > 0))
      [reading, collector] = await collect((layout = later));
  }
  requireRows(reading);

  const { rows, notes } = collector.finish();
  const identical = reading.refused.filter(({ reason }) => reason === IDENTICAL).length;
  if (identical > 0) notes.push(`Pairs of identical answers, left out: ${identical}.`);
  const unlabelled = rows.every(({ responses }) => responses.every(({ quality }) => quality === undefined));
  const [label] = layout.name === 'pool' && unlabelled ? otherLabels(sample) : [];
  if (label)
    notes.push(
      `“${label.name}” is not read as a label, since the pool format calls that “quality”; to use it, map the columns (--map prompt=prompt,answer=responses${label.beside ? `,score=${label.name}` : ''}).`,
    );
  const unread = collector.answers === 0 ? unreadText(layout.map, sample) : [];
  if (unread.length > 0) notes.push(`If the answers are in ${unread.join(' or ')}, map that column.`);
  // Given again, the map must read the file in the same way.
  const map = !layout.map.rubric && guessRubric(sample, layout.map) ? { ...layout.map, rubric: NONE } : layout.map;
  const unused = unusedColumns(layout, survey, sample);
  return { layout: layout.name, map, unused, reading, contents: { kind: 'pool', rows, notes } };
}

/** The cause of a refusal may be that the wrong sheet or header row was taken. */
function placeHints({ sheets, sheet, top, header }: TableOutline): string[] {
  const others = sheets.filter((name) => name !== sheet).map((name) => `“${name}”`);
  const taken = header === NONE ? 'No row was taken as the header' : `Row ${header} was taken as the header`;
  return [
    ...(others.length > 0 ? [`This is the sheet “${sheet}”; sheet=NAME in the map chooses ${listed(others)}.`] : []),
    ...(header === '1' || top.length === 0 ? [] : [`${taken}; header=NUMBER in the map chooses one.`]),
  ];
}

/** Opens a file for `use`, and turns whatever is wrong with it into one refusal. */
export async function withRecords<Result>(
  file: File,
  job: Job,
  map: ColumnMap,
  use: (source: Records) => Promise<Result>,
  opened?: Records,
): Promise<Result> {
  let source: Records | undefined;
  try {
    source = opened ?? (await openRecords(file, file.name, job, map));
    if (!source.table && (map.sheet || map.header))
      throw new Error(`it is ${source.format}, which has no sheet or header row to choose`);
    return await use(source);
  } catch (error) {
    job.signal.throwIfAborted();
    const cause = messageOf(error).replace(/\s+/g, ' ').replace(/\.$/, '');
    throw new Refusal(
      [`${file.name} cannot be used: ${cause}.`, ...(source?.table ? placeHints(source.table) : [])].join(' '),
    );
  }
}

export const unusedNote = (columns: string[]): string[] =>
  columns.length > 0 ? [`Columns not used: ${listed(columns)}.`] : [];

/** Reads records in any known layout, or else by `map`. */
export async function readRecords(
  source: Records,
  job: Job,
  map?: ColumnMap,
): Promise<Contents & { refused: RefusedRow[]; imported: ImportReport }> {
  const first = await firstRecords(source);
  const agents = agentLayout(first, map);
  if (!agents && !map?.answer && first.every(isStepScores))
    throw new Error('it holds step scores and no trajectories; give it together with the file of those that it scores');
  const { reading, contents, ...report } = await (agents
    ? readAgentData(agents, source, job)
    : readAnswers(source, first, job, map));
  const { refused, rowsRead, rowsKept } = reading;
  return {
    ...contents,
    refused,
    notes: [...source.notes, ...contents.notes, ...unusedNote(report.unused)],
    imported: { format: source.format, ...report, rowsRead, rowsKept },
  };
}

/** Reads someone's file, in any known format. `opened` saves parsing it twice. */
export function readDataFile(
  file: File,
  job: Job,
  map?: ColumnMap,
  opened?: Records,
  checksum = () => checksumOf(file),
): Promise<DataFile> {
  const read = async (source: Records): Promise<DataFile> => ({
    data: { ...(await readRecords(source, job, map)), title: file.name, checksum: await checksum() },
  });
  return withRecords(file, job, map ?? {}, read, opened);
}
