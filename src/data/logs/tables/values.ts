import { extent } from 'd3-array';
import { attempt, uniq } from 'es-toolkit';
import { opening } from '../../../core/format';
import { parseList, parseOrder, parseScale, topsFrom, Unsettled, type ColumnMap } from '../../import/columns';
import { isMissing, scoreOf, wordOf } from '../../import/meanings';
import { listed } from '../../notes';
import { onScale, type LoggedVerdict, type Scale } from '../row';

// What the values of verdicts mean.

/** A verdict whose value has not been read yet. */
export interface RawVerdict extends Omit<LoggedVerdict, 'met'> {
  value: unknown;
  /** Verdicts of one column share a scale. */
  column: string;
}

const MET = /^(?:met|passed|satisfied|covered|present|[✓✔✅☑]\ufe0f?)$/u;
const UNMET = /^(?:(?:not_|un)(?:met|satisfied|covered)|failed|absent|[✗✘❌]\ufe0f?)$/u;
const INAPPLICABLE = /^(?:n\/a|not_applicable)$/;

/** Null for a verdict that failed, and undefined for a value that is neither a number nor a known word. */
export function numberFor(value: unknown): number | null | undefined {
  if (typeof value === 'boolean') return Number(value);
  if (typeof value === 'number') return Number.isFinite(value) ? value : null;
  if (value instanceof Object) return undefined;
  const word = wordOf(value);
  if (MET.test(word) || UNMET.test(word)) return Number(MET.test(word));
  if (isMissing(value) || INAPPLICABLE.test(word)) return null;
  const [error, number] = attempt(() => scoreOf(value));
  return error ? undefined : (number ?? null);
}

/** Yes or no, or a share such as 4/5, which needs no scale. */
const isShare = (value: unknown): boolean => typeof value !== 'number' && !/^\s*[-+−]?[\d.,]+\s*$/.test(String(value));

const MOST_WORDS = 12;

/** The values that need an order, with the others beside them. Undefined if there are none. */
export function unknownWords(values: unknown[]): string[] | undefined {
  const given = values.filter((value) => !(value instanceof Object) && numberFor(value) !== null);
  const unknown = given.filter((value) => numberFor(value) === undefined);
  const spellings = [...new Map(given.map((value) => [wordOf(value), String(value).trim()])).values()];
  // A stray word among many verdicts only costs its own row.
  return 20 * unknown.length > given.length ? spellings.slice(0, MOST_WORDS) : undefined;
}

/** The least and the most of the bare numbers, if some lie beyond 0 to 1. */
export function rangeOf(verdicts: RawVerdict[]): [number, number] | undefined {
  const [low = 0, high = 1] = extent(verdicts, ({ value, scale }) =>
    scale || isShare(value) ? undefined : numberFor(value),
  );
  return low < 0 || high > 1 ? [low, high] : undefined;
}

/** Reads verdicts, of which `sample` are some or all. It gives nothing for a criterion that does not apply. */
export function verdictReader(
  map: ColumnMap,
  sample: RawVerdict[],
): (verdict: RawVerdict) => LoggedVerdict | undefined {
  const skipped = new Set(parseList(map.skip).map(wordOf));
  const isSkipped = ({ value }: RawVerdict): boolean =>
    (skipped.size > 0 && skipped.has(wordOf(value))) || (typeof value === 'string' && INAPPLICABLE.test(wordOf(value)));
  const order = parseOrder(map.order);
  const ranks = new Map(order.flatMap((words, rank) => words.map((word) => [wordOf(word), rank + 1])));
  const rest = sample.filter((verdict) => !isSkipped(verdict) && !(ranks.size > 0 && ranks.has(wordOf(verdict.value))));

  const words = unknownWords(rest.map(({ value }) => value));
  if (words || order.length === 1)
    throw new Unsettled(
      'values',
      `its verdicts are words${words ? ` such as ${listed(words.map((word) => `“${opening(word, 30)}”`))}` : ''}; put them in order from the worst to the best`,
      '"order=WORST<BETTER<BEST"',
    );
  const range = rangeOf(rest);
  const stated = map.scale ? parseScale(map.scale) : undefined;
  if (range && !stated) {
    const [low, high] = range;
    const [top] = topsFrom(high);
    const zero = low === 0 ? `, or "scale=1-${top},skip=0" if 0 means that a criterion does not apply` : '';
    throw new Unsettled(
      'values',
      `its verdicts run from ${low} to ${high}; say what their scale is`,
      `scale=${Math.min(low, 1)}-${top}${zero}`,
    );
  }
  // Beside ratings from 1 up, a column of 0 and 1 alone is a yes or no.
  const binary = uniq(
    rest.flatMap(({ column, value }) =>
      stated && stated !== 'open' && stated[0] > 0 && numberFor(value) === 0 ? column : [],
    ),
  ).filter((name) => !rangeOf(rest.filter(({ column }) => column === name)));

  // Two words are a yes and a no.
  const ordered: Scale | undefined = order.length > 2 ? [1, order.length] : undefined;

  return (raw) => {
    if (isSkipped(raw)) return undefined;
    const { value, column, ...verdict } = raw;
    const rank = ranks.size > 0 ? ranks.get(wordOf(value)) : undefined;
    if (rank !== undefined) return { ...verdict, met: ordered ? rank : rank - 1, scale: ordered };
    const number = numberFor(value);
    if (number === undefined)
      throw new Error(
        `${column}: “${opening(value instanceof Object ? JSON.stringify(value) : String(value), 40)}” cannot be read as a verdict`,
      );
    const scale: Scale | undefined =
      verdict.scale ?? (order.length > 0 ? ordered : binary.includes(column) ? undefined : stated);
    if (!scale) return { ...onScale({ ...verdict, met: number }, [0, 1]), scale };
    const stretched = number !== null && scale !== 'open' && isShare(value);
    return onScale({ ...verdict, met: stretched ? scale[0] + number * (scale[1] - scale[0]) : number }, scale);
  };
}
