import { isFields, plainKey, type Fields } from '../../core/json';
import { namesFor, ROLE_NAMES, type ColumnMap, type Role } from './columns';
import { answersEntry, pairEntry, poolEntry, type Entry } from './entries';
import { isChat, isTranscript, scoreOf, textOf, valueAt, type Winner } from './values';

/** How a file's records are read. */
export interface Layout {
  name: string;
  map: ColumnMap;
  read(record: Fields): Entry;
}

const COLUMN_DEPTH = 3;
const MAX_COLUMNS = 200;

/** The columns of some records, with dotted paths for the fields of objects. */
export function columnsOf(records: Fields[], depth = COLUMN_DEPTH): string[] {
  const names = [...new Set(records.flatMap(Object.keys))].slice(0, MAX_COLUMNS);
  return names
    .flatMap((name) => {
      const inner = depth > 1 ? records.map((record) => record[name]).filter(isFields) : [];
      return [name, ...(inner.length > 0 ? columnsOf(inner, depth - 1).map((own) => `${name}.${own}`) : [])];
    })
    .slice(0, MAX_COLUMNS);
}

const present = (value: unknown): boolean => value !== undefined && value !== null;

function isScore(value: unknown): boolean {
  try {
    return [value].flat().map(scoreOf).some(present);
  } catch {
    return false;
  }
}

/** The columns that have a role's usual names, each used once. */
export function guessMap(sample: Fields[]): ColumnMap {
  const map: ColumnMap = {};
  const take = (role: Role, fits = present): string | undefined => {
    const free = namesFor(role).filter((name) => !Object.values(map).includes(name));
    const column = free.find((name) => sample.some((record) => fits(record[name])));
    return column && (map[role] = column);
  };
  const takeBoth = (first: Role, second: Role): boolean => {
    if (take(first) && take(second)) return true;
    map[first] = undefined;
    return false;
  };
  const isText = (value: unknown): boolean => typeof value === 'string';
  if (takeBoth('chosen', 'rejected')) take('prompt');
  else if (takeBoth('a', 'b')) {
    take('winner');
    take('prompt');
  } else {
    // With no column for the answer, a conversation holds it, even if its first turn is repeated as the prompt.
    const isExchange = (value: unknown): boolean => Array.isArray(value) && value.length > 1 && isChat(value);
    if (take('answer') || !take('prompt', isExchange)) take('prompt');
    take('score', isScore);
    take('source', isText);
  }
  take('input', isText);
  take('system', isText);
  take('rubric', (value) => value instanceof Object);
  return Object.fromEntries(Object.entries(map).filter(([, column]) => column));
}

/** PandaLM: 1 and 2 are votes for an answer, and anything short of a majority is a tie. */
function byVotes(record: Fields): Winner {
  const votes = Object.entries(record).flatMap(([key, vote]) => (/^annotator_?\d+$/.test(key) ? scoreOf(vote) : []));
  const side = [1, 2].findIndex((own) => 2 * votes.filter((vote) => vote === own).length > votes.length);
  return side < 0 ? null : (side as 0 | 1);
}

function higher(a?: number, b?: number): Winner {
  return a === undefined || b === undefined ? undefined : a === b ? null : a > b ? 0 : 1;
}

/** AlpacaEval: 1 plus the chance that the second answer wins. Older files mark a draw with 0. */
function byPreference(record: Fields): Winner {
  const preference = scoreOf(record.preference);
  return preference === 0 ? null : higher(1.5, preference);
}

/** The Arena's CSV files hold each side's turns as a JSON list in a cell. */
function withoutLists(record: Fields, { prompt, a, b }: ColumnMap): Fields {
  const lists = [prompt, a, b].flatMap((column = '') =>
    /^\[["n].*\]$/s.test(String(record[column]))
      ? [[column, JSON.parse(String(record[column]))] as [string, unknown[]]]
      : [],
  );
  if (lists.some(([, turns]) => turns.length > 1))
    throw new Error('its vote is on two conversations of several turns, so the answers have no prompt in common');
  return { ...record, ...Object.fromEntries(lists.map(([column, [turn]]) => [column, turn])) };
}

function twoAnswers(map: ColumnMap, has: (column: string) => boolean): Layout {
  const layout = (name: string, decide?: (record: Fields) => Winner): Layout => ({
    name,
    map,
    read: (record) => pairEntry(record, map, decide),
  });
  if (map.winner === 'preference' && has('generator_2')) return layout('alpaca-eval', byPreference);
  if (map.winner)
    return layout(map.a === 'output_1' && map.winner === 'label' ? 'llmbar' : has('model_a') ? 'arena' : 'two-answers');
  if (has('annotator1')) return layout('pandalm', byVotes);
  if (has('winner_model_a')) {
    const decide = (record: Fields): Winner => higher(scoreOf(record.winner_model_a), scoreOf(record.winner_model_b));
    return { ...layout('arena'), read: (record) => pairEntry(withoutLists(record, map), map, decide) };
  }
  if (has('score_a'))
    return layout('two-answers', (record) => higher(scoreOf(record.score_a), scoreOf(record.score_b)));
  return layout('two-answers');
}

/** HealthBench keeps its answers, where it has any, beside the rubric and without labels. */
function healthBenchEntry(record: Fields, map: ColumnMap): Entry {
  const at = (key: string): unknown[] => [valueAt(record, `ideal_completions_data.${key}`) ?? []].flat();
  const entry = answersEntry(record, map);
  if ('responses' in entry) {
    for (const [key, source] of [
      ['ideal_completion', 'ideal'],
      ['ideal_completions_ref_completions', 'reference'],
    ])
      for (const answer of at(key)) entry.responses.push({ text: textOf(answer), source });
  }
  return entry;
}

/** The layout that a map describes, or undefined if the map is not enough to read a prompt by. */
function layoutOf(map: ColumnMap, sample: Fields[]): Layout | undefined {
  const some = (column: string | undefined, test = present): boolean =>
    sample.some((record) => test(valueAt(record, column)));
  const first = map.chosen ?? map.a ?? map.answer;
  if (!map.prompt && !some(first, (value) => isTranscript(value) || (Array.isArray(value) && isChat(value))))
    return undefined;
  if (map.chosen && map.rejected) {
    const shareGpt = some(first, (value) => [value].flat().some((turn) => isFields(turn) && 'from' in turn));
    const form = shareGpt
      ? 'sharegpt'
      : some(first, isChat)
        ? 'messages'
        : some(first, isTranscript)
          ? 'transcripts'
          : 'text';
    return { name: `chosen-rejected-${form}`, map, read: (record) => pairEntry(record, map) };
  }
  if (map.a && map.b) return twoAnswers(map, some);
  if (map.chosen ?? map.rejected ?? map.a ?? map.b) return undefined;
  if (map.rubric === 'rubrics') return { name: 'healthbench', map, read: (record) => healthBenchEntry(record, map) };
  const name = map.score
    ? 'scored-answers'
    : map.prompt === 'instruction' && map.answer === 'output'
      ? 'alpaca'
      : map.answer || some(map.prompt, isChat)
        ? 'answers'
        : 'prompts';
  return { name, map, read: (record) => answersEntry(record, map) };
}

/** The columns with text in them that a map does not read. */
export function unreadText(map: ColumnMap, sample: Fields[]): string[] {
  const isProse = (value: unknown): boolean => typeof value === 'string' && /\S\s+\S/.test(value);
  return columnsOf(sample, 1).filter(
    (column) => !Object.values(map).includes(column) && sample.some((record) => isProse(record[column])),
  );
}

/** The usual names for a label that a row, or one of its responses, has. */
export function otherLabels({ score }: ColumnMap, sample: Fields[]): string[] {
  const answers = sample.flatMap(({ responses }) => responses).filter(isFields);
  return answers.length > 0 && score
    ? [score]
    : namesFor('score').filter((name) => answers.some((own) => isScore(own[name])));
}

/** Undefined if the layout is none that is known. Only JSON can be in the lab's own format without any answer. */
export function detectLayout(sample: Fields[], json: boolean): Layout | undefined {
  const map = guessMap(sample);
  const answers = sample.flatMap(({ prompt, responses }) =>
    present(prompt) && Array.isArray(responses) ? responses : [],
  );
  const unanswered = answers.length === 0 && (map.answer ?? map.chosen ?? map.a ?? 'responses') === 'responses';
  const own = unanswered
    ? json &&
      map.prompt === 'prompt' &&
      map.rubric !== 'rubrics' &&
      sample.every(({ responses }) => typeof responses !== 'string')
    : answers.some((answer) => isFields(answer) && 'text' in answer);
  if (own) return { name: 'pool', map: { prompt: 'prompt', ...map }, read: poolEntry };
  const layout = layoutOf(map, sample);
  // Prompts beside other text probably have their answers there, under a name that is not known.
  return layout?.name === 'prompts' && unreadText(map, sample).length > 0 ? undefined : layout;
}

/** Throws what is wrong with someone's map. */
export function mappedLayout(given: ColumnMap, sample: Fields[]): Layout {
  // With only the winner's value given, the columns are the usual ones.
  const map: ColumnMap = { ...(ROLE_NAMES.some((role) => given[role]) ? {} : guessMap(sample)), aWins: given.aWins };
  for (const role of ROLE_NAMES) {
    const column = given[role];
    if (!column) continue;
    map[role] = column.split('.').map(plainKey).join('.');
    if (sample.every((record) => valueAt(record, map[role]) === undefined))
      throw new Error(`it has no column “${column}”; its columns are ${columnsOf(sample).join(', ')}`);
  }
  const layout = layoutOf(map, sample);
  if (!layout) throw new Error('name the column of the prompt, and of one answer or of both answers of a pair');
  return { ...layout, name: 'mapped' };
}
