import { count, counted } from '../../../core/format';
import { LIMITS } from '../../../core/limits';
import { wideHash } from '../../../core/random';
import { columnsFor, Unsettled, type ColumnMap } from '../../import/columns';
import { doubtOfAnswer, scoresIn } from '../../import/guess';
import { scoreOf, scoreReader } from '../../import/meanings';
import { answersReader } from '../../import/parsed-rows';
import { isBlank } from '../../import/survey';
import { anyHas, from, holdsAnswer, holdsPrompt, optionalText, valueAt } from '../../import/values';
import { countedNotes } from '../../notes';
import type { LoggedVerdict, LogRow } from '../row';
import type { PendingRow } from '../source';
import { idsIn } from './join';
import type { Reading } from './plan';
import { fieldsOf, stemOf, type Entry } from './table';
import { verdictReader, type RawVerdict } from './values';
import { rawVerdictsOf, unpacked } from './verdicts';

// From the records of tables to a log's rows.

function numberAt({ fields }: Entry, column?: string): number | undefined {
  return column === undefined ? undefined : from(fields, column, scoreOf);
}

/** Whether the files hold ids and verdicts alone. */
export const lacksTexts = ({ map, sample }: Reading): boolean =>
  !map.prompt && !anyHas(fieldsOf(sample), columnsFor(map, 'answer')[0], holdsPrompt);

/** Reads a record's answers, without their verdicts. It throws if the map is not enough. */
export function answerReader(reading: Reading, given: ColumnMap): (entry: Entry) => LogRow[] {
  const { map } = reading;
  const sample = fieldsOf(reading.sample);
  const ids = idsIn(sample, given);
  const asked = lacksTexts(reading)
    ? (ids.find((name) => /^(?:prompt|question|query|task)_id$/.test(name)) ?? map.group ?? ids[0])
    : undefined;
  const answered = map.answer ?? (anyHas(sample, map.prompt, holdsAnswer) || (asked && map.verdict));
  if (!answered || (lacksTexts(reading) && !asked)) {
    const reason = map.reason
      ? `; ${map.reason} has a text for each criterion, and is taken as the judge’s reasons`
      : '';
    throw new Unsettled(
      'columns',
      `say which columns hold the prompt and the answer that was judged${reason}`,
      'prompt=NAME,answer=NAME',
    );
  }
  const doubt = given.answer
    ? undefined
    : doubtOfAnswer(
        map,
        sample.map((record) => ({ ...record, [map.criterion ?? '']: '', [map.reason ?? '']: '' })),
      );
  if (doubt) throw doubt;
  const meanings = map.verdict ? { score: map.score } : map;
  const read = answersReader(
    { ...map, prompt: map.prompt ?? asked },
    scoreReader(meanings, scoresIn(sample, columnsFor(map, 'score'))),
  );
  return (entry) => {
    if (entry.error) throw entry.error;
    const parsed = read(entry.fields);
    const responses = 'responses' in parsed ? parsed.responses : [];
    if (responses.length === 0 && asked)
      responses.push({
        text: '',
        quality: numberAt(entry, map.score),
        source: optionalText(valueAt(entry.fields, map.source)),
      });
    if (responses.length === 0) throw new Error('it has no answer');
    if (responses.length > 1 && map.verdict)
      throw new Error(`it has ${counted(responses.length, 'answer')}, but only one set of verdicts`);
    const [step, reference] = [numberAt(entry, map.step), numberAt(entry, map.reference)];
    const group = from(entry.fields, map.group, optionalText);
    return responses.map(({ text, quality, source }) => ({
      step,
      group,
      prompt: parsed.prompt,
      messages: parsed.messages,
      completion: text,
      reward: quality ?? (map.score ? null : undefined),
      reference,
      source,
      criteria: [],
    }));
  };
}

/** The verdicts of the entries that can be read. */
export function rawVerdictsIn({ map, table }: Reading, entries: Entry[]): RawVerdict[] {
  return entries.flatMap((entry) => {
    try {
      return entry.error ? [] : rawVerdictsOf(entry, map, table.headers);
    } catch {
      // The row is refused, with its reason, when it is read.
      return [];
    }
  });
}

/** What one record says of an answer. */
interface Statement {
  entry: Entry;
  row: LogRow;
  criteria: LoggedVerdict[];
  /** Records with the same key speak of the same answer, or of answers that are alike in every way. */
  key: number;
  /** The key is an id that tells such answers apart. */
  exact: boolean;
  /** The empty cells of a wide table. */
  blanks?: Set<LoggedVerdict>;
}

/** The ids that stand on several rows of a file. Any other numbers its rows, not its answers. */
function answerIds(entries: Entry[], given: ColumnMap, { criterion, judge }: ColumnMap): string[] {
  const readable = entries.filter(({ error }) => !error);
  return idsIn(fieldsOf(entries.slice(0, 500)), given).filter(
    (name) =>
      ![criterion, judge].includes(name) &&
      !/^(?:criteri|rubric|item|judge|verdict)/.test(name) &&
      new Set(readable.map(({ file, fields }) => `${file} ${String(valueAt(fields, name))}`)).size < readable.length,
  );
}

/** The ids by which a table with no answers of its own speaks of them. */
function ownIds({ table, joins }: Reading, given: ColumnMap): string[] {
  const ids = joins.at(0)?.join.by ?? idsIn(fieldsOf(table.sample), given);
  return ids.filter((name) => !name.startsWith('criterion'));
}

/** Keys the rows of a table. The rows of one answer mostly stand together, and then its texts are hashed once. */
function keyMaker(ids: string[]): (row: LogRow, entry: Entry) => number {
  let last = { prompt: '', completion: '', hash: 0 };
  return ({ step, group, source, prompt, completion }, { fields }) => {
    if (prompt !== last.prompt || completion !== last.completion)
      last = { prompt, completion, hash: wideHash(`${prompt.trim()}\0${completion.trim()}`.replace(/\s+/g, ' ')) };
    return wideHash(
      JSON.stringify([step, group, source, last.hash, ...ids.map((name) => String(valueAt(fields, name)))]),
    );
  };
}

function statementsIn(
  tables: [Reading, Entry[]][],
  given: ColumnMap,
): { statements: Statement[]; refused: PendingRow[]; inapplicable: number } {
  const [statements, refused]: [Statement[], PendingRow[]] = [[], []];
  const readVerdict = verdictReader(
    given,
    tables.flatMap(([reading, entries]) => rawVerdictsIn(reading, entries)),
  );
  let inapplicable = 0;
  for (const [reading, entries] of tables) {
    const { map, table, joins, hasAnswers } = reading;
    if (entries.length > LIMITS.rows) throw new Error(`it has more than the limit of ${count(LIMITS.rows)} rows`);
    const answersOf = answerReader(reading, given);
    const repeating = answerIds(entries, given, map);
    const numbered = hasAnswers || (map.criterion && joins.length === 0 && repeating.length > 0);
    const keyOf = keyMaker(numbered ? repeating : ownIds(reading, given));
    const wide = !map.criterion && columnsFor(map, 'verdict').length > 1;
    for (const entry of entries) {
      let [answers, criteria]: [LogRow[], LoggedVerdict[]] = [[], []];
      const blanks = wide ? new Set<LoggedVerdict>() : undefined;
      try {
        answers = answersOf(entry);
        const raw = rawVerdictsOf(entry, map, table.headers);
        criteria = raw.flatMap((one) => {
          const verdict = readVerdict(one);
          if (verdict && isBlank(one.value)) blanks?.add(verdict);
          return verdict ?? [];
        });
        inapplicable += raw.length - criteria.length;
      } catch (error) {
        const read = (): never => {
          throw error;
        };
        refused.push({ file: entry.file, row: entry.row, read });
        // Its answer's other rows must not be scored as if it had no such criterion.
        const [text, judge] = [map.criterion, map.judge].map((column) => valueAt(entry.fields, column));
        if (typeof text !== 'string' || unpacked(text) !== text) continue;
        const named = isBlank(judge) ? undefined : String(judge).trim();
        criteria = [
          readVerdict({ text: text.trim(), weight: 1, judge: named, value: null, column: String(map.verdict) }) ?? [],
        ].flat();
      }
      for (const read of answers) {
        const [key, before] = [keyOf(read, entry), statements.at(-1)];
        const same =
          before?.key === key && before.row.reward === read.reward && before.row.reference === read.reference;
        statements.push({ entry, row: same ? before.row : read, criteria, key, exact: !hasAnswers, blanks });
      }
    }
  }
  return { statements, refused, inapplicable };
}

/** Reads tables whole, and gathers the verdicts that several records give on one answer. It throws if a map is not enough. */
export function gatherRows(tables: [Reading, Entry[]][], given: ColumnMap): { rows: PendingRow[]; notes: string[] } {
  const { statements, refused, inapplicable } = statementsIn(tables, given);
  // Files that rule on the same criterion of the same answer are different judges' files.
  const fileOf = new Map<number, string>();
  const byFile = statements.some(
    ({ key, exact, entry, criteria }) =>
      exact &&
      criteria.some(({ text }) => {
        const place = wideHash(`${key} ${text}`);
        if (!fileOf.has(place)) fileOf.set(place, entry.file);
        return fileOf.get(place) !== entry.file;
      }),
  );
  // In a wide table, a criterion that no answer to a prompt has a verdict on is not in that prompt's rubric.
  const placeOf = ({ step, prompt }: LogRow, { text }: LoggedVerdict): number =>
    wideHash(JSON.stringify([step, prompt, text]));
  const sparse = statements.some(({ blanks }) => blanks?.size) ? statements : [];
  const asked = new Set(
    sparse.flatMap(({ row, criteria, blanks }) =>
      criteria.flatMap((one) => (blanks?.has(one) ? [] : placeOf(row, one))),
    ),
  );

  const answers = new Map<number, LogRow[]>();
  const seen = new Map<number, number>();
  const rows: PendingRow[] = [];
  let [repeated, unasked] = [0, 0];
  for (const { entry, row, criteria: stated, key, exact, blanks } of statements) {
    const criteria = stated.filter((verdict) => !blanks?.has(verdict) || asked.has(placeOf(row, verdict)));
    unasked += stated.length - criteria.length;
    if (byFile) for (const verdict of criteria) verdict.judge ??= stemOf(entry.file);
    // A group may hold the same answer twice, and then the second verdict on a criterion is the second answer's.
    const first = wideHash(JSON.stringify([key, stated[0]?.text, stated[0]?.judge]));
    const times = seen.get(first) ?? 0;
    seen.set(first, times + 1);
    if (exact && times > 0 && criteria.length > 0) repeated++;
    const alike = answers.get(key) ?? [];
    answers.set(key, alike);
    const known = alike.at(exact ? 0 : times);
    if (known) known.criteria.push(...criteria);
    else {
      const answer = { ...row, criteria };
      alike.push(answer);
      rows.push({ file: entry.file, row: entry.row, read: () => answer });
    }
  }
  const notes = countedNotes([
    [statements.length - rows.length, 'Rows that add verdicts to the answer of an earlier row'],
    [inapplicable, 'Verdicts that say that their criterion does not apply, left out'],
    [unasked, 'Empty cells, left out because no answer to that prompt has a verdict on the criterion'],
    [repeated, 'Rows that repeat an answer, a criterion and a judge, and so count twice'],
  ]);
  if (byFile) notes.push('Where a file names no judge, the judge is named after the file.');
  return { rows: [...rows, ...refused], notes };
}
