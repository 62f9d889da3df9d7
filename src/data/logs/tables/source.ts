import { omit, uniq } from 'es-toolkit';
import { isFields, type Fields } from '../../../core/json';
import { messageOf } from '../../../core/refusal';
import { columnsFor, ROLE_NAMES, type ColumnMap } from '../../import/columns';
import { isMissing } from '../../import/meanings';
import { answersIn } from '../../import/parsed-rows';
import type { Records } from '../../import/source-records';
import { isBlank } from '../../import/survey';
import { anyHas, valueAt } from '../../import/values';
import { countedNotes } from '../../notes';
import type { LogFile } from '../log-file';
import type { HeldPart, LogPart, LogSource, StreamedPart } from '../source';
import { isLogMap, jointMap, planTables, unusedBy, type Reading } from './plan';
import { answerReader, gatherRows, lacksTexts, rawVerdictsIn } from './rows';
import { entryOf, fieldsOf, tablesOf, type Entry } from './table';
import { verdictReader } from './values';
import { rawVerdictsOf, unpacked } from './verdicts';

// Tables of any shape, read by a map: long, wide, with lists in their cells, or spread over files that share ids.

/** The lab's own format has a faster reader. */
function isLabLog({ map, table, joins }: Reading, given: ColumnMap): boolean {
  const isOurs = ({ criteria }: Fields): boolean =>
    [unpacked(criteria)].flat().some((item) => isFields(item) && 'text' in item && 'met' in item);
  const named = ['step', 'group', 'prompt', 'reference'] as const;
  return (
    joins.length === 0 &&
    ROLE_NAMES.every((role) => !given[role]) &&
    named.every((role) => (map[role] ?? role) === role) &&
    (map.score ?? 'reward') === 'reward' &&
    table.sample.some(
      ({ written }) => 'prompt' in written && 'completion' in written && (!map.verdict || isOurs(written)),
    )
  );
}

/** Whether each record is one answer with all its verdicts, so that none need be held. */
function streams({ table, map, joins, sample, hasAnswers }: Reading): boolean {
  const records = fieldsOf(sample);
  const [answer = '', ...more] = columnsFor(map, 'answer');
  if (!hasAnswers || joins.length > 0 || more.length > 0 || map.judge || map.skip) return false;
  if (!map.verdict) return !records.some((record) => holdsAnswers(record, answer));
  // What an empty cell of a wide table means depends on the other rows.
  const wide = !map.criterion && table.files.every(({ container }) => !container?.records);
  return columnsFor(map, 'verdict').every(
    (column) =>
      anyHas(records, column, (value) => unpacked(value) instanceof Object) ||
      (wide && !anyHas(records, column, isMissing)),
  );
}

function holdsAnswers(record: Fields, column: string): boolean {
  try {
    return answersIn(valueAt(record, column), column, false) !== undefined;
  } catch {
    return true;
  }
}

function weightNotes({ map: { weight }, sample }: Reading): string[] {
  const lacking = weight && anyHas(fieldsOf(sample), weight, (value) => [unpacked(value)].flat().some(isBlank));
  return lacking ? [`Where ${weight} is empty, a criterion weighs 1.`] : [];
}

function streamedParts(reading: Reading, given: ColumnMap): StreamedPart[] {
  const { table, map, sample } = reading;
  const answersOf = answerReader(reading, given);
  const readVerdict = verdictReader(map, rawVerdictsIn(reading, sample));
  const unused = unusedBy(reading, sample, given);
  const known = uniq(table.sample.flatMap(({ written }) => Object.keys(written)));
  return table.files.map((file) => ({
    files: [file],
    map,
    notes: weightNotes(reading),
    unused,
    // A column that first appears further down is named too.
    used: known,
    rowOf(record) {
      const [entry] = reading.extend([entryOf(file.name, 0, () => record)]);
      const [row, ...more] = answersOf(entry);
      if (more.length > 0) throw new Error('it has several answers, where the first rows have one');
      return { ...row, criteria: rawVerdictsOf(entry, map, table.headers).flatMap((raw) => readVerdict(raw) ?? []) };
    },
  }));
}

function joinNotes(readings: Reading[]): string[] {
  return readings.flatMap(({ table, joins }) =>
    joins.flatMap(({ table: other, join }) => {
      const [mine, theirs] = [table, other].map(({ files }) =>
        files.length > 1 ? `${files[0].name} and ${files.length - 1} more` : files[0].name,
      );
      return [
        `Joined: ${join.on[0]} of ${mine} to ${join.on[1]} of ${theirs}.`,
        ...countedNotes([[join.unmatched(), `Ids of ${theirs} that match no row of ${mine}, left out`]]),
      ];
    }),
  );
}

export const entriesOf = (readings: Reading[]): Promise<[Reading, Entry[]][]> =>
  Promise.all(
    readings.map(async (reading): Promise<[Reading, Entry[]]> => [reading, reading.extend(await reading.table.all())]),
  );

/** Answers with their prompts and rubrics, as if they stood in one file. The ids have done their work. */
export function joinedRecords(tables: [Reading, Entry[]][]): Records {
  function* records(): ReturnType<Records['records']> {
    for (const [{ joins, map, table }, entries] of tables) {
      const ids = joins.flatMap(({ join }) => join.on).filter((name) => name !== map.prompt);
      for (const [i, { file, row, fields, error }] of entries.entries()) {
        const parse = (): Fields => {
          if (error) throw table.files.length > 1 ? new Error(`${file}: ${messageOf(error)}`) : error;
          return omit(fields, ids);
        };
        yield { row, done: i / entries.length, parse };
      }
    }
  }
  const readings = tables.map(([reading]) => reading);
  const formats = readings.flatMap(filesOf).map(({ container }) => container?.format);
  return { format: uniq(formats).join(', '), records, notes: joinNotes(readings) };
}

const filesOf = ({ table, joins }: Reading): LogFile[] =>
  [table, ...joins.map((join) => join.table)].flatMap(({ files }) => files);

function heldPart(readings: Reading[], given: ColumnMap): HeldPart {
  const part: HeldPart = {
    files: uniq(readings.flatMap(filesOf)),
    map: jointMap(readings),
    async *rows() {
      const tables = await entriesOf(readings);
      const { rows, notes } = gatherRows(tables, given);
      const textless = readings.some(lacksTexts) ? ['No file holds the prompts, so their ids are shown instead.'] : [];
      part.notes = [
        ...readings.flatMap(filesOf).flatMap(({ container }) => container?.notes ?? []),
        ...joinNotes(readings),
        ...readings.flatMap(weightNotes),
        ...textless,
        ...notes,
      ];
      part.unused = tables.flatMap(([reading, entries]) => unusedBy(reading, entries, given));
      yield* rows;
    },
  };
  if (!readings.some(({ map }) => isLogMap(map, given)))
    part.asRecords = async () => joinedRecords(await entriesOf(readings));
  return part;
}

export const TABLES: LogSource = {
  layout: 'table',
  async open(files, given) {
    const readings = (await planTables(await tablesOf(files), given)).filter((reading) => !isLabLog(reading, given));
    const held = readings.filter((reading) => !streams(reading));
    const parts: LogPart[] = readings.filter(streams).flatMap((reading) => streamedParts(reading, given));
    return held.length > 0 ? [...parts, heldPart(held, given)] : parts;
  },
};
