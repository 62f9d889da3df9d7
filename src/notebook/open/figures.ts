import { count, percent, signed } from '../../core/format';

/** A figure by its name; undefined while it has not been computed. */
export type Lookup = (name: string) => number | null | undefined;

const PLACEHOLDER = /\{\{([^{}\n]{1,200})\}\}/g;
/** Pandoc's rule, which leaves prices alone: no space just inside either dollar sign, and no digit after the second. */
export const MATHS = /\$\$[^$]+\$\$|(?<!\\)\$(?!\s)[^$\n]*[^\s$]\$(?!\d)/;
const VERBATIM = new RegExp(`(\`[^\`]*\`|${MATHS.source})`);

/** `2.quality@0` is the second run's `quality` at round 0. Anything else names no metric. */
export function parseFigure(name: string): { place: number; metric: string; round?: number } {
  const [, run = '1', metric = '', round] = /^(?:(\d+)\.)?(\w+)(?:@(\d+))?$/.exec(name) ?? [];
  return { place: Number(run) - 1, metric, round: round === undefined ? undefined : Number(round) };
}

/** A name such as `2.quality`, or the difference of two. There is nothing else to evaluate. */
export function evaluate(expression: string, lookup: Lookup): number | null | undefined {
  const values = expression.split(' - ').map((name) => lookup(name.trim()));
  if (values.includes(undefined)) return undefined;
  return values.includes(null) ? null : (values as number[]).reduce((left, right) => left - right);
}

/** Null where it is no figure, and undefined while it waits for one. */
function render(placeholder: string, lookup: Lookup, isFigure: (name: string) => boolean): string | null | undefined {
  const [figure, words] = placeholder.split(/:(.*)/);
  const asShare = figure.trim().endsWith('%');
  const expression = figure.trim().replace(/%$/, '');
  const value = evaluate(expression, lookup);
  if (typeof value !== 'number' && !expression.split(' - ').some((name) => isFigure(name.trim()))) return null;
  if (value === undefined) return undefined;
  if (value === null) return '(not measured)';
  // A word follows the figure as it would be printed, so that the two never disagree.
  if (words) return words.split('|')[1 - Math.sign(Number(value.toFixed(2)))]?.trim() ?? '';
  if (figure.includes(' - ')) return `**${asShare ? `${signed(100 * value, 1)} points` : signed(value)}**`;
  return `**${asShare ? percent(value, 0) : Number.isInteger(value) && value > 1 ? count(value) : value.toFixed(2).replace('-', '−')}**`;
}

/**
 * Fills in a note's `{{figures}}`, apart from those in code or maths. `waiting` tells whether any is still blank.
 * Other words in double braces stay as they were typed.
 */
export function fillFigures(
  text: string,
  lookup: Lookup,
  isFigure: (name: string) => boolean,
): { text: string; figures: boolean; waiting: boolean } {
  let [figures, waiting] = [false, false];
  const fill = (prose: string): string =>
    prose.replace(PLACEHOLDER, (typed, placeholder: string) => {
      const shown = render(placeholder, lookup, isFigure);
      if (shown === null) return typed;
      [figures, waiting] = [true, waiting || shown === undefined];
      return shown ?? '\\_\\_\\_';
    });
  const parts = text.split(VERBATIM);
  return { text: parts.map((part, i) => (i % 2 === 0 ? fill(part) : part)).join(''), figures, waiting };
}
