import { range } from 'es-toolkit';
import { opening } from '../../core/format';
import { plainKey } from '../../core/json';
import { listed } from '../notes';
import { formatList, letterOf, parseList, parseOrder, Unsettled, winsOf } from './columns';
import type { ColumnMap, Meaning } from './columns';
import { isNumber } from './header';
import { isBlank } from './survey';

// What the values in a column of scores or of winners mean.

const wordsFor = <Value>(value: Value, words: string): [string, Value][] =>
  words.split(' ').map((word) => [word, value]);
const MISSING = wordsFor(undefined, ' _ na n/a #n/a <na> nan null none');
const SCORE_WORDS = new Map<string, number | undefined>([
  ...MISSING,
  ...wordsFor(1, 'true yes y pass good correct chosen desirable'),
  ...wordsFor(0, 'false no n fail bad incorrect rejected undesirable'),
]);

/** A value without what people vary: letter case, spacing, and the ".0" that pandas adds. */
export const wordOf = (value: unknown): string => plainKey(String(value ?? '')).replace(/^(\d+)\.0$/, '$1');
export const isMissing = (value: unknown): boolean => MISSING.some(([word]) => word === wordOf(value));
const quoted = (value: unknown): string => `“${opening(String(value).trim(), 40)}”`;

const FRACTION = /^(\d+(?:[.,]\d+)?)\s*(?:[/⁄]|(?:out )?of)\s*([1-9]\d*)$/i;
/** With one mark between thousands and another before the decimals, there is no doubt which is which. */
const GROUPED = /^(-?\d{1,3}([,. '’])\d{3}(?:\2\d{3})*)(?!\2)[.,](\d+)$/;
const DATE = /^\d{4}-\d\d-\d\d|^\d\d?-[a-z]{3}$|^\d\d?[/.]\d\d?[/.]\d{2,4}$/i;

/** Undefined for no label. A fraction or a percentage is a share of 1. */
export function scoreOf(value: unknown): number | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? value : undefined;
  const text = String(value ?? '')
    .normalize('NFKC')
    .trim()
    .replace(
      GROUPED,
      (_, whole: string, mark: string, decimals: string) => `${whole.replaceAll(mark, '')}.${decimals}`,
    );
  if (SCORE_WORDS.has(plainKey(text))) return SCORE_WORDS.get(plainKey(text));
  if (/^-?[1-9]\d{0,2},\d{3}$/.test(text))
    throw new Error(
      `“${text}” could be thousands or decimals; write decimals with a point, and thousands with no separator`,
    );
  if (DATE.test(text))
    throw new Error(`${quoted(text)} is a date, which is what a spreadsheet makes of a score like 4/5`);
  const [, part = text.replace(/(?<=\d)\s?%$/, ''), whole = text.endsWith('%') ? 100 : 1] = FRACTION.exec(text) ?? [];
  const number = Number(part.replace('−', '-').replace(',', '.')) / Number(whole);
  if (typeof value === 'object' || !Number.isFinite(number))
    throw new Error(`expected a number or yes/no, not ${quoted(text)}`);
  return number;
}

function attempt<Value>(read: () => Value): Value | Error {
  try {
    return read();
  } catch (error) {
    return error as Error;
  }
}

export const isScore = (value: unknown): boolean => typeof attempt(() => scoreOf(value)) === 'number';
const isNumeric = (value: unknown): boolean =>
  typeof value === 'number' || (isScore(value) && !SCORE_WORDS.has(wordOf(value)));

/** The values that differ as words, each as it was first spelled. */
function distinct(values: unknown[]): string[] {
  const spellings = new Map<string, string>();
  for (const value of values)
    if (!isBlank(value) && !spellings.has(wordOf(value))) spellings.set(wordOf(value), String(value).trim());
  return [...spellings.values()];
}

const MAX_LABELS = 12;

/** The labels of a column that holds words whose order is not known. Undefined if it holds scores, or free text. */
export function labelWords(values: unknown[]): string[] | undefined {
  const given = values.filter((value) => !isMissing(value));
  if (given.some((value) => typeof value === 'object') || 2 * given.filter(isNumeric).length >= given.length)
    return undefined;
  const words = distinct(given);
  const unknown = words.filter((word) => !isScore(word) && !isNumber(word) && !DATE.test(word));
  const fit = words.length > 1 && words.length <= MAX_LABELS && words.every(({ length }) => length <= 40);
  return fit && unknown.length > 0 ? words : undefined;
}

export type ScoreReader = (value: unknown) => number | undefined;

/** Reads the scores of a column, of which `values` are a sample. */
export function scoreReader({ score, order, skip }: ColumnMap, values: unknown[]): ScoreReader {
  const given = new Map<string, number | undefined>([
    ...parseList(skip).map((word) => [wordOf(word), undefined] as const),
    ...parseOrder(order).flatMap((words, rank) => words.map((word) => [wordOf(word), rank] as const)),
  ]);
  const rest = values.filter((value) => !given.has(wordOf(value)));
  const words = order ? undefined : labelWords(rest);
  if (words)
    throw new Unsettled(
      'values',
      `its column ${score} holds the words ${listed(words.map(quoted))}; put them in order from the worst to the best`,
      '"order=WORST<BETTER<BEST", or leave them out with score=none',
    );
  // Beside "4/5", a bare 3 could be 3/5 or three times the best score.
  const isShare = (value: unknown): boolean =>
    typeof value === 'string' && (FRACTION.test(value.trim()) || value.trim().endsWith('%'));
  const isPoints = (value: unknown): boolean => !isShare(value) && isNumeric(value) && Number(scoreOf(value)) >= 1;
  const [shares, points] = [rest.filter(isShare), rest.filter(isPoints)];
  const [usual, isOdd] = shares.length >= points.length ? [shares[0], isPoints] : [points[0], isShare];
  return (value) => {
    if (given.size > 0 && given.has(wordOf(value))) return given.get(wordOf(value));
    if (order && !isMissing(value)) throw new Error(`${quoted(value)} is not in the order of labels that you gave`);
    if (usual !== undefined && isOdd(value))
      throw new Error(`${quoted(value)} may be on another scale than ${quoted(usual)}; write all scores in one way`);
    return scoreOf(value);
  };
}

/** The place of the best answer; null for a tie, and undefined for no label. */
export type Winner = number | null | undefined;

const WINNER_WORDS = new Map<string, Winner>([
  ...MISSING,
  ...wordsFor<Winner>(0, 'left first'),
  ...wordsFor<Winner>(1, 'right second'),
  ...wordsFor(null, '0 0.5 tie draw equal same both neither both_bad bothbad tie_(bothbad)'),
]);
const OPPOSITES = ['1 2', '0 1', 'true false', 'yes no', 'a b', 'left right'].map((pair) => pair.split(' '));

/** The meaning that a word has unless it is given another. `columns` hold the answers. */
function usualWinners(columns: string[]): Map<string, Winner> {
  const ends = columns.map((column) => /(?:\d+|(?<=_)[a-z])$/.exec(column)?.[0]);
  // Columns that are numbered from 0, or mapped out of order, are known by their own numbers and letters.
  const marks = (pattern: RegExp, usual: (side: number) => string): string[] =>
    ends.every((end) => end && pattern.test(end)) && new Set(ends).size === ends.length
      ? (ends as string[])
      : range(columns.length).map(usual);
  const sides = [marks(/\d/, (side) => String(side + 1)), marks(/[a-z]/, letterOf)].flatMap((words) =>
    words.flatMap((word, side) =>
      ['', 'model', 'response', 'answer', 'output'].flatMap((stem): [string, Winner][] => [
        [stem + word, side],
        [`${stem}_${word}`.replace(/^_/, ''), side],
      ]),
    ),
  );
  const words = [...WINNER_WORDS].filter(([word]) => word !== 'right' || columns.length === 2);
  return new Map([...words, ...sides, ...columns.map((column, side): [string, Winner] => [column, side])]);
}

/** The keys of a map that give a winner's value its meaning, among `sides` answers. */
export function winnerMeanings(sides: number): [Meaning, Winner][] {
  return [...range(sides).map((side): [Meaning, Winner] => [winsOf(side), side]), ['tie', null], ['skip', undefined]];
}

export interface WinnerWords {
  meanings: Map<string, Winner>;
  /** What the map implies without saying it. */
  implied: ColumnMap;
  /** Why the meanings are not enough. */
  problem?: Error;
}

/** What each word means in the winner's column, of which `values` are a sample. */
export function winnerWords(map: ColumnMap, columns: string[], values: unknown[]): WinnerWords {
  const seen = new Set(values.map(wordOf));
  const given = new Map<string, Winner>();
  for (const [key, winner] of winnerMeanings(columns.length))
    for (const word of parseList(map[key]).map(wordOf)) {
      if (given.has(word) && given.get(word) !== winner) throw new Error(`${quoted(word)} is given two meanings`);
      given.set(word, winner);
    }
  const wins = [...given].filter(([, winner]) => typeof winner === 'number');
  const implied: ColumnMap = {};
  if (wins.length === 1 && columns.length === 2) {
    const [[word, side]] = wins;
    const opposite = OPPOSITES.flatMap((pair) => (pair.includes(word) ? pair : [])).find(
      (other) => seen.has(other) && !given.has(other),
    );
    if (opposite) given.set(opposite, 1 - Number(side));
    if (opposite) implied[winsOf(1 - Number(side))] = formatList([opposite]);
  }

  const usual = usualWinners(columns);
  // Once one usual word for a side means something else, the others cannot be trusted.
  const overruled = wins.some(([word, side]) => usual.get(word) !== undefined && usual.get(word) !== side);
  const numbers = [...usual].filter(([word, side]) => /^\d+$/.test(word) && side !== null).map(([word]) => word);
  const fromZero = seen.has('0') && usual.get('0') === null && !given.has('0') && !seen.has(numbers.at(-1) ?? '');
  const meanings = new Map([
    ...[...usual].filter(([word, side]) =>
      /^\d+$/.test(word) && fromZero ? false : !overruled || (typeof side !== 'number' && word !== '0'),
    ),
    ...given,
  ]);

  const words = distinct(values).filter((word) => !isMissing(word));
  const problem =
    fromZero && wins.length === 0
      ? new Unsettled(
          'values',
          `its column ${map.winner} holds 0 and 1, and either could mean that the first answer won; say what each value means`,
          'aWins=0 or aWins=1',
        )
      : words.length > 1 && wins.length > 0 && !wins.some(([word]) => seen.has(word))
        ? new Unsettled(
            'values',
            `its column ${map.winner} never holds “${wins[0][0]}”; say what its values mean`,
            EXAMPLE,
          )
        : undefined;
  return { meanings, implied, problem };
}

const EXAMPLE = '"aWins=VALUE,bWins=VALUE,tie=VALUE|VALUE,skip=VALUE"';

export function unknownWinners(column: string | undefined, values: unknown[]): Unsettled {
  const words = listed(distinct(values).slice(0, 8).map(quoted));
  return new Unsettled('values', `its column ${column} holds values such as ${words}; say what each means`, EXAMPLE);
}

/** `models` wrote the answers, and the winner may be one's name. */
export function winnerOf(value: unknown, { meanings }: WinnerWords, models: (string | undefined)[]): Winner {
  const word = wordOf(value);
  if (meanings.has(word)) return meanings.get(word);
  const sides = range(models.length).filter((side) => wordOf(models[side]) === word);
  if (sides.length === 1) return sides[0];
  throw new Error(
    `${quoted(value)} has no meaning yet; give it one in the column mapper or with --map (aWins, bWins, tie or skip)`,
  );
}
