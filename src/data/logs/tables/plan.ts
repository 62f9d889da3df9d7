import { groupBy, omit, pick, uniq } from 'es-toolkit';
import type { Fields } from '../../../core/json';
import { agentLayout } from '../../import/read';
import {
  columnsFor,
  formatList,
  parseList,
  ROLE_NAMES,
  takesSeveral,
  Unsettled,
  type ColumnMap,
} from '../../import/columns';
import { columnNamed } from '../../import/given-map';
import { columnsUsed, guessMap, guessRubric } from '../../import/guess';
import { isBlank, Survey } from '../../import/survey';
import { anyHas, holdsAnswer, valueAt } from '../../import/values';
import { listed } from '../../notes';
import { logMapOf, rolesAmong } from './guess';
import { idsIn, joinOf, type Join } from './join';
import { fieldsOf, stemOf, type Entry, type Table } from './table';

// Which tables hold verdicts or answers, and which only supply the texts or the rubrics that those lack.

/** A table whose rows become answers, with what is joined to it. */
export interface Reading {
  table: Table;
  joins: { table: Table; join: Join }[];
  map: ColumnMap;
  /** With the joined fields. */
  sample: Entry[];
  /** Whether its own rows hold the answers. */
  hasAnswers: boolean;
  extend(entries: Entry[]): Entry[];
}

/** What a table holds by itself. */
interface Holdings {
  table: Table;
  map: ColumnMap;
  /** Its column, which is the prompt's where that is a whole conversation. */
  answer?: string;
  rubric?: string;
}

function holdingsOf(table: Table, given: ColumnMap, several: boolean): Holdings {
  const sample = fieldsOf(table.sample);
  let map = logMapOf(sample, given);
  const answerOf = (): string | undefined =>
    columnsFor(map, 'answer')[0] ?? (anyHas(sample, map.prompt, holdsAnswer) ? map.prompt : undefined);
  // Ids and numbers with no text at all can only be verdicts.
  if (!map.verdict && !answerOf() && !map.prompt && idsIn(sample, given).length > 0) {
    const eager = logMapOf(sample, given, true);
    if (several || eager.criterion || eager.judge) map = eager;
  }
  const rubric =
    rolesAmong(pick(given, ['rubric']), sample).rubric ?? guessRubric(sample, {}) ?? columnNamed('criterion', sample);
  return { table, map, answer: answerOf(), rubric: rubric || undefined };
}

/** A rubric may stand in a table with a row for each criterion. */
function gatherRubrics(entries: Entry[], { rubric = '', map }: Holdings, given: ColumnMap): Entry[] {
  const sample = fieldsOf(entries.slice(0, 500));
  const id =
    idsIn(sample, given).find(
      (name) => !name.startsWith('criterion') && new Set(sample.map((record) => record[name])).size < sample.length,
    ) ?? map.prompt;
  const rows = Object.values(groupBy(entries, ({ fields }) => `:${JSON.stringify(valueAt(fields, id))}`));
  if (
    !id ||
    anyHas(sample, rubric, (value) => value instanceof Object) ||
    (rubric !== 'criterion' && rows.length === entries.length)
  )
    return entries;
  const ofCriterion = [rubric, ...['weight', 'points', 'type'].filter((name) => anyHas(sample, name))];
  return rows.map((criteria) => ({
    ...criteria[0],
    fields: {
      ...omit(criteria[0].fields, ofCriterion),
      rubric: criteria.map(({ fields }) => pick(fields, ofCriterion)),
    },
  }));
}

async function readingOf(main: Holdings, others: Holdings[], given: ColumnMap): Promise<Reading> {
  const { table, map } = main;
  const joins: Reading['joins'] = [];
  const lacks = {
    answer: !main.answer,
    prompt: !map.prompt,
    rubric: map.verdict ? !map.criterion || map.criterion.endsWith('_id') : !main.rubric && given.rubric !== 'none',
  };
  let sample = table.sample;
  // Answers come first, since their rows may hold the id of the prompt.
  for (const other of others.toSorted(
    (a, b) => Number(!a.answer || a.rubric !== undefined) - Number(!b.answer || b.rubric !== undefined),
  )) {
    const offers = { answer: other.answer, prompt: other.map.prompt, rubric: other.rubric };
    const roles = (['answer', 'prompt', 'rubric'] as const).filter((role) => lacks[role] && offers[role]);
    if (roles.length === 0) continue;
    const all = await other.table.all();
    const entries = roles.includes('rubric') && !map.criterion ? gatherRubrics(all, other, given) : all;
    const supplied = roles.map((role) => (role === 'rubric' && entries !== all ? 'rubric' : String(offers[role])));
    const join = joinOf(fieldsOf(sample), entries, given, supplied);
    if (!join) continue;
    joins.push({ table: other.table, join });
    sample = sample.map(join.extend);
    for (const role of roles) lacks[role] = false;
  }
  // Each model's answers are often a file of their own.
  const named = table.files.length > 1 && main.answer && !map.source && !map.step;
  const withSource = (entry: Entry): Entry =>
    named ? { ...entry, fields: { ...entry.fields, source: stemOf(entry.file) } } : entry;
  sample = sample.map(withSource);
  const settled = { ...given, verdict: map.verdict ?? '' };
  return {
    table,
    joins,
    sample,
    map: joins.length > 0 || named ? logMapOf(fieldsOf(sample), settled) : map,
    hasAnswers: main.answer !== undefined,
    extend: (entries) =>
      entries.map((entry) => withSource(joins.reduce((joined, { join }) => join.extend(joined), entry))),
  };
}

/** Throws if a map names a column that no file has. */
function checkColumns(sample: Fields[], given: ColumnMap): void {
  for (const role of ROLE_NAMES) {
    const text = given[role] ?? '';
    const names = takesSeveral(role) && !columnNamed(text, sample) ? parseList(text) : [text];
    const missing = names.find((name) => !isBlank(name) && name !== 'none' && !columnNamed(name, sample));
    if (missing)
      throw new Error(`it has no column “${missing}”; its columns are ${listed(new Survey(sample).paths())}`);
  }
}

/** Whether a map says more than a pool can hold. */
export const isLogMap = (map: ColumnMap, given: ColumnMap): boolean =>
  Boolean(map.verdict ?? map.step ?? (given.group && map.group) ?? (given.reference && map.reference));

/** The tables that hold verdicts or steps, or answers whose prompts or rubrics are in another file. */
export async function planTables(tables: Table[], given: ColumnMap): Promise<Reading[]> {
  const held = tables
    .filter(({ sample }) => fieldsOf(sample).length > 0 && !agentLayout(fieldsOf(sample), given))
    .map((table) => holdingsOf(table, given, tables.length > 1));
  const judged = held.filter(({ map }) => map.verdict);
  // Beside a file of answers, an "answer" in the file of rubrics is the gold one.
  const isGold = ({ rubric, answer = '', map }: Holdings): boolean =>
    rubric !== undefined &&
    (/^(?:answer|output)s?$/.test(answer) || answer === map.prompt) &&
    held.some((other) => other.answer && !other.rubric);
  const answered = held.filter((one) => one.answer && !one.map.verdict && !isGold(one));
  const readings: Reading[] = [];
  for (const main of [...judged, ...answered]) {
    if (readings.some(({ joins }) => joins.some(({ table }) => table === main.table))) continue;
    const others = held.filter((other) => !other.map.verdict && (main.map.verdict || !answered.includes(other)));
    const reading = await readingOf(main, others, given);
    const { chosen, a } = guessMap(fieldsOf(main.table.sample));
    if (main.map.verdict ?? (reading.joins.length > 0 || (isLogMap(reading.map, given) && !chosen && !a)))
      readings.push(reading);
  }
  if (readings.length > 0 || (given.verdict && given.verdict !== 'none'))
    checkColumns(
      [...tables.flatMap(({ sample }) => fieldsOf(sample)), ...readings.flatMap(({ sample }) => fieldsOf(sample))],
      given,
    );
  const idle = (['criterion', 'weight', 'judge', 'reason'] as const).find(
    (role) => given[role] && given[role] !== 'none',
  );
  if (idle && judged.length === 0 && held.length > 0)
    throw new Unsettled('columns', `say which column holds the verdicts that go with ${given[idle]}`, 'verdict=NAME');
  return readings;
}

/** The maps of several tables as one, which reads them in the same way if it is given again. */
export function jointMap(readings: Reading[]): ColumnMap {
  const maps = readings.map(({ map }) => map);
  const verdict = uniq(maps.flatMap((map) => columnsFor(map, 'verdict')));
  const id = uniq(
    readings.flatMap(({ joins, map }) => [...joins.flatMap(({ join }) => join.on), ...columnsFor(map, 'id')]),
  );
  const whole: ColumnMap = Object.assign({}, ...maps.toReversed(), {
    verdict: formatList(verdict),
    id: formatList(id),
  }) as ColumnMap;
  return Object.fromEntries(Object.entries(whole).filter(([, value]) => value));
}

/** The columns of a reading's tables that it does not read. */
export function unusedBy(
  { table, joins, map, sample, hasAnswers }: Reading,
  entries: Entry[],
  given: ColumnMap,
): string[] {
  const alsoReads = hasAnswers || joins.length > 0 ? [] : idsIn(fieldsOf(sample), given);
  const used = [...columnsUsed(map), ...joins.flatMap(({ join }) => join.on), ...alsoReads];
  const clashing = joins.flatMap(({ table: other, join }) =>
    Object.keys(other.sample[0].fields).flatMap((name) =>
      name in table.sample[0].fields && columnsFor(map, 'answer').includes(name) && !join.on.includes(name)
        ? `${name} of ${other.files[0].name}`
        : [],
    ),
  );
  return [...new Survey(fieldsOf(entries)).unused(used), ...clashing];
}
