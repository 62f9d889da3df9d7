import { eachSegment, type Span } from '../../core/segments';
import { wordOf } from '../../core/words';

const SEGMENTER = new Intl.Segmenter('en', { granularity: 'sentence' });

// Unicode's rules know no abbreviations, and never end a sentence before a small letter. They are tailored here by
// changing the characters that they would misread, one for one, so that every place stays where it was.

/** These always lead into more. */
const LEADS_ON =
  /^(?:Mrs?|Ms|Mx|Dr|Prof|Rev|Hon|Sen|Rep|Gov|Gen|Col|Capt|Lt|Sgt|Mt|Mme|Sra|vs?|cf|[Ee]\.g|[Ii]\.e|z\.B)$/;
/** These, initials and dotted forms such as "U.S." end a sentence only before a word that usually opens one. */
const MAY_END =
  /^(?:\p{Lu}|(?:\p{L}{1,2}\.)+\p{L}|[Ee]tc|al|St|Jr|Sr|Inc|Ltd|Co|Corp|Ave|Dept|[Aa]pprox|ca|[Ff]ig|[Ee]q|[Vv]ol|pp?|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|oz|lbs?|tsp|tbsp|ft|hrs?|mins?|bzw|usw)$/u;
const FULL_STOP = /\.(?=["”’')\]*_]{0,4}(?:(\s+["“‘'([*_]{0,4})([\p{L}\p{N}]+))?)/uy;

const inAbbreviation = (code: number): boolean =>
  ((code | 32) - 97) >>> 0 < 26 || (code !== 32 && /[\p{L}\p{N}.]/u.test(String.fromCharCode(code)));

function endsSentence(text: string, stop: number, next: string): boolean {
  let start = stop;
  while (start > 0 && stop - start < 12 && inAbbreviation(text.charCodeAt(start - 1))) start--;
  const before = text.slice(start, stop);
  const capital = /^\p{Lu}/u.test(next);
  if (LEADS_ON.test(before) || (before === 'No' && /^\d/.test(next))) return false;
  if (MAY_END.test(before)) return capital && (next.length > 1 || next === 'I') && !wordOf(next).content;
  // An ellipsis before a small letter is a pause.
  return capital || !before.endsWith('.');
}

function tailored(text: string): string {
  let result = '';
  for (let index = -1; (index = text.indexOf('.', index + 1)) >= 0;) {
    FULL_STOP.lastIndex = index;
    const { 1: gap, 2: next } = FULL_STOP.exec(text) as RegExpExecArray;
    if (!next || index < result.length) {
      // A full stop with no space after it is inside a name, as in "Node.JS".
      if (!next && /[A-Za-z]/.test(text[index + 1] ?? '')) result += `${text.slice(result.length, index)}·`;
      continue;
    }
    if (!endsSentence(text, index, next)) result += `${text.slice(result.length, index)}·`;
    else if (!/^\p{Lu}/u.test(next)) result += `${text.slice(result.length, text.indexOf(gap, index) + gap.length)}A`;
  }
  result += text.slice(result.length);
  // A line that goes on in small letters was only wrapped.
  return text.includes('\n') ? result.replace(/\r?\n(?=[ \t]*\p{Ll})/gu, (found) => ' '.repeat(found.length)) : result;
}

// The platform's segmenter takes microseconds to start, and a microsecond for each sentence. So Unicode's rules are
// written out here for ASCII and common marks, and it reads only paragraphs with other characters.
const NEEDS_SEGMENTER = /[^\n -~·‘’“”–—…•à-öø-ÿ]/;
/** A line's end, or a terminator with the closing marks and the spaces that belong to its sentence. */
const ENDING = /\n|[.!?]["'()[\]{}‘’“”]* *\n?/g;
/** Rules SB6 to SB8a, tried where an ending ends. All but the first are for full stops. */
const GOES_ON = /[.!?,:;–—-]|(?<=\.)\d|(?<=[A-Za-zà-ÿ]\.)[A-Z]|(?<=\.["'()[\]{}‘’“”]* *)[^A-Za-zà-ÿ.!?\n]*[a-zà-ÿ]/y;

export function plainSentences(text: string, from: number): Span[] {
  const spans: Span[] = [];
  let start = 0;
  for (ENDING.lastIndex = 0; ENDING.test(text) && ENDING.lastIndex < text.length;) {
    const end = (GOES_ON.lastIndex = ENDING.lastIndex);
    if (text.charCodeAt(end - 1) !== 10 && GOES_ON.test(text)) continue;
    spans.push([from + start, from + end]);
    start = end;
  }
  spans.push([from + start, from + text.length]);
  return spans;
}

/** The sentences of the paragraph at `span`, by Unicode's boundaries (UAX #29). */
export function sentenceSpans(text: string, [from, to]: Span): Span[] {
  const paragraph = text.slice(from, to);
  const plain = !NEEDS_SEGMENTER.test(paragraph);
  const first = paragraph.search(plain ? /[.!?\n]/ : /[\p{Sentence_Terminal}\r\n]/u);
  if (first < 0 || !/[\p{L}\p{N}]/u.test(paragraph.slice(first))) return [[from, to]];
  if (plain) return plainSentences(tailored(paragraph), from);
  const spans: Span[] = [];
  eachSegment(SEGMENTER, tailored(paragraph), (start, end) => spans.push([from + start, from + end]));
  return spans;
}
