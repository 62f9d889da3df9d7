/** A stretch of text, from `start` up to `end`. */
export type Span = [start: number, end: number];

/** Some engines copy the whole input for each segment, so long text is read a window at a time. */
const WINDOW = 1024;

/** Calls `visit` on each of the platform's Unicode segments (UAX #29) of `text`. */
export function eachSegment(
  segmenter: Intl.Segmenter,
  text: string,
  visit: (start: number, end: number, wordLike?: boolean) => void,
): void {
  for (let from = 0, size = WINDOW; from < text.length;) {
    const whole = from + size >= text.length;
    const found = [...segmenter.segment(text.slice(from, from + size))];
    // The window's edge may have cut the last segment short, and hidden what decides the one before it.
    const settled = whole ? found : found.slice(0, -2);
    for (const { index, segment, isWordLike } of settled)
      visit(from + index, from + index + segment.length, isWordLike);
    if (whole) return;
    [from, size] = settled.length > 0 ? [from + found[settled.length].index, WINDOW] : [from, 2 * size];
  }
}

/** `text` with spaces over some of it, so that every place in it stays where it was. The spans are in order. */
export function blanked(text: string, spans: Span[]): string {
  if (spans.length === 0) return text;
  let result = '';
  for (const [start, end] of spans)
    if (start >= result.length) result += text.slice(result.length, start) + ' '.repeat(end - start);
  return result + text.slice(result.length);
}

/** The matches of a global pattern that never matches the empty text. `matchAll` would copy the pattern at each call. */
export function spansOf(text: string, pattern: RegExp): Span[] {
  const spans: Span[] = [];
  pattern.lastIndex = 0;
  for (let found; (found = pattern.exec(text));) spans.push([found.index, pattern.lastIndex]);
  return spans;
}
