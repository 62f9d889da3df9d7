import { stemmer } from 'stemmer';
import { HashSet } from './hash-set';
import { perText } from './memo';
import { hashText } from './random';
import { eachSegment, spansOf } from './segments';

/** Runs of ASCII letters, digits and apostrophes in the lower-cased text, as the Alpaca experiment defines words. */
export function asciiWords(text: string): string[] {
  return text.toLowerCase().match(/[a-z0-9']+/g) ?? [];
}

const FUNCTION_WORDS = new Set(
  `a about after all also am an and any are as at be because been before being between both but by can could did do does
  each for from had has have he her here him his how i if in into is it its just like may me might more most much must my
  no not of off on once one only or other our out over own same shall she should so some such than that the their them then
  there these they this those through to too under until up us very was we were what when where whether which while who
  whom why will with without would yes you your can't don't doesn't here's i'm i've isn't it's that's there's you're
  please tell give explain describe write`.split(/\s+/),
);

export interface Word {
  /** In lower case. */
  text: string;
  written: string;
  /** Hashes, small enough for an engine to keep unboxed: of the text, and of what its inflections share. */
  form: number;
  stem: number;
  /** The code of the first character of `text`. */
  initial: number;
  /** Whether it carries meaning of its own, unlike "the" or "of". */
  content: boolean;
  /** The signals fill this in when they first meet the word. */
  wordClass: number;
}

export const formOf = (text: string): number => hashText(text) >>> 2;

function describeWord(written: string): Word {
  const lower = written.toLowerCase();
  const text = /['’]/.test(lower) ? lower.replaceAll('’', "'").replace(/'$/, '') : lower;
  const stem = text.length > 40 ? text : stemmer(text.endsWith("'s") ? text.slice(0, -2) : text);
  return {
    text,
    written,
    form: formOf(text),
    stem: formOf(stem),
    initial: text.charCodeAt(0) | 0,
    content: !FUNCTION_WORDS.has(text) && !(text.length < 3 && /^\d+$/.test(text)),
    wordClass: 0,
  };
}

export const wordOf = perText(60_000, describeWord);

/** The words of a text, and where each starts. */
export interface Words {
  words: Word[];
  starts: number[];
  /** As a person counts them: "well-known" and a web address are one each. */
  count: number;
}

const SEGMENTER = new Intl.Segmenter('en', { granularity: 'word' });

/** Unicode keeps "e.g" and "a:b" whole, and so does Node. Chromium cuts them, which would make its counts differ. */
const JOINS = /^.[-‐‑]|^[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}][.:][\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}]/u;

/** A run with anything but ASCII and common marks, or with what platforms read differently, is left to the platform. */
const NEEDS_SEGMENTER = /[^!-?A-~‘’“”–—…•]|[a-z][.:][a-z]/i;
/** Unicode's rules for the other runs: an apostrophe joins letters, and it or a separator joins digits. */
const PLAIN_WORD = /\w+(?:(?:(?<=[a-z])['‘’](?=[a-z])|(?<=\d)['‘’.,;](?=\d))\w+)*/gi;

/** No word spans a space, so a run between spaces can be read on its own. */
function readRun(run: string): Words {
  const found: Words = { words: [], starts: [], count: 0 };
  const address = /^\W*(?:https?:\/\/|www\.)[!-~]+$/.test(run);
  let last = -2;
  const visit = (start: number, end: number, wordLike?: boolean): void => {
    // To Unicode an underscore is part of a word; at a word's edge it is Markdown's emphasis.
    while (run[start] === '_' && start < end) start++;
    while (run[end - 1] === '_' && start < end) end--;
    if (!wordLike || start === end) return;
    const joined = address ? found.count > 0 : start === last + 1 && JOINS.test(run.slice(last - 1, start + 1));
    if (!joined) found.count++;
    found.words.push(wordOf(run.slice(start, end)));
    found.starts.push(start);
    last = end;
  };
  if (NEEDS_SEGMENTER.test(run)) eachSegment(SEGMENTER, run, visit);
  else for (const [start, end] of spansOf(run, PLAIN_WORD)) visit(start, end, true);
  return found;
}

/** Marks that are never part of a word when they stand at its edge. */
const EDGE_MARKS = new Uint8Array(256).map((_, code) => Number('()"*.,:;!?#-'.includes(String.fromCharCode(code))));

/** A word of up to this many ASCII letters is exactly two numbers, at six bits a letter. Any other run has two hashes. */
const PACKED_LETTERS = 10;
const LONGEST_KEPT_RUN = 64;

// The runs that have been read, by their two numbers, so that no slice is made of the text to look one up.
const SLOT_BITS = 18;
/** [slot][the two numbers, the place of the run's first word below, 256 × its count + its number of words + 1]. */
const KNOWN_RUNS = new Int32Array(4 << SLOT_BITS);
const KNOWN_WORDS: Word[] = [];
const KNOWN_STARTS: number[] = [];
let knownRuns = 0;

/** Where a run is in KNOWN_RUNS, or where it would go. */
function entryOf(low: number, high: number): number {
  let at = (Math.imul(low ^ Math.imul(high, 0x85ebca6b), 0x9e3779b1) >>> (32 - SLOT_BITS)) << 2;
  while (KNOWN_RUNS[at + 3] !== 0 && (KNOWN_RUNS[at] !== low || KNOWN_RUNS[at + 1] !== high))
    at = (at + 4) & (KNOWN_RUNS.length - 1);
  return at;
}

/** Gives the new entry. It starts afresh when the table is half full. */
function keepRun(low: number, high: number, run: string): number {
  if (Math.max(++knownRuns, KNOWN_WORDS.length / 2) > 1 << (SLOT_BITS - 1)) {
    KNOWN_RUNS.fill(0);
    knownRuns = KNOWN_WORDS.length = KNOWN_STARTS.length = 0;
  }
  const { words, starts, count } = high < 0 ? readRun(run) : { words: [describeWord(run)], starts: [0], count: 1 };
  const at = entryOf(low, high);
  KNOWN_RUNS[at] = low;
  KNOWN_RUNS[at + 1] = high;
  KNOWN_RUNS[at + 2] = KNOWN_WORDS.length;
  KNOWN_RUNS[at + 3] = (count << 8) + words.length + 1;
  KNOWN_WORDS.push(...words);
  KNOWN_STARTS.push(...starts);
  return at;
}

/** Room for reading a text, which each uses in turn. An engine reads bytes several times faster than a string's characters. */
interface Room {
  bytes: Uint8Array;
  /** [run][its two numbers, its start, its end]. */
  runs: Int32Array;
  words: Word[];
  starts: number[];
}

const roomFor = (characters: number): Room => ({
  bytes: new Uint8Array(3 * characters + 1),
  runs: new Int32Array(2 * characters + 4),
  words: [],
  starts: [],
});

const USUAL_CHARACTERS = 40_000;
const USUAL_ROOM = roomFor(USUAL_CHARACTERS);
const ENCODER = new TextEncoder();

/** Fills `runs`, and gives how much of it is filled. */
function findRuns(text: string, { bytes, runs }: Room): number {
  const length = ENCODER.encodeInto(text, bytes).written;
  bytes[length] = 32;
  let filled = 0;
  // How many more bytes than characters have gone by.
  let extra = 0;
  for (let start = 0, end = 0; start < length; start = ++end) {
    // Nine runs in ten are ASCII letters between marks, which is one word under any rule.
    let code = bytes[end];
    while (EDGE_MARKS[code]) code = bytes[++end];
    let first = end;
    let high = 0;
    let low = 0;
    for (; ((code | 32) - 97) >>> 0 < 26; code = bytes[++end]) {
      high = ((high << 6) | (low >> 24)) & 0x3fffffff;
      low = ((low << 6) | (code & 63)) & 0x3fffffff;
    }
    let last = end;
    while (EDGE_MARKS[code]) code = bytes[++end];
    const lettersOnly = code <= 32;
    if (lettersOnly && last === first) continue;
    if (!lettersOnly) {
      while (bytes[end] > 32) end++;
      first = start;
      last = end;
    }
    runs[filled + 2] = first - extra;
    if (!lettersOnly || last - first > PACKED_LETTERS) {
      high = low = last - first;
      for (let i = first; i < last; i++) {
        code = bytes[i];
        low = Math.imul(low ^ code, 0x01000193);
        high = Math.imul((high << 5) | (high >>> 27), 0x9e3779b1) ^ code;
        // A byte that continues a character adds none, and a character of four bytes is two in a string.
        if (code > 127) extra += Number(code < 0xc0) - Number(code >= 0xf0);
      }
      // No packed word is negative.
      high |= 1 << 31;
    }
    runs[filled] = low;
    runs[filled + 1] = high;
    runs[filled + 3] = last - extra;
    filled += 4;
  }
  return filled;
}

/** By Unicode's word boundaries, with the platform's dictionaries for scripts that are written without spaces. */
export function readWords(text: string): Words {
  const room = text.length <= USUAL_CHARACTERS ? USUAL_ROOM : roomFor(text.length);
  const { runs, words, starts } = room;
  let size = 0;
  let count = 0;
  // The lookups have a loop of their own, in which a processor can wait for the memory of several at once.
  for (let run = 0, filled = findRuns(text, room); run < filled; run += 4) {
    const high = runs[run + 1];
    const from = runs[run + 2];
    const to = runs[run + 3];
    if (to - from > LONGEST_KEPT_RUN) {
      const long = readRun(text.slice(from, to));
      for (let i = 0; i < long.words.length; i++) {
        starts[size] = from + long.starts[i];
        words[size++] = long.words[i];
      }
      count += long.count;
      continue;
    }
    let at = entryOf(runs[run], high);
    if (KNOWN_RUNS[at + 3] === 0) at = keepRun(runs[run], high, text.slice(from, to));
    count += KNOWN_RUNS[at + 3] >> 8;
    for (let i = KNOWN_RUNS[at + 2], stop = i + (KNOWN_RUNS[at + 3] & 255) - 1; i < stop; i++) {
      starts[size] = high < 0 ? from + KNOWN_STARTS[i] : from;
      words[size++] = KNOWN_WORDS[i];
    }
  }
  return { words: words.slice(0, size), starts: starts.slice(0, size), count };
}

// How far a run between spaces has come: marks only, letters, marks after letters, or anything else, which is segmented.
const [OPENING, LETTERS, CLOSING, MIXED] = [0, 1, 2, 3];
const [ENDS_WORD, ENDS_MIXED] = [4, 8];
/** [state][character, with 127 for all from there on]: the next state, or at a space what has ended. */
const AFTER = Uint8Array.from({ length: 4 * 128 }, (_, i) => {
  const [state, code] = [i >> 7, i & 127];
  if (code <= 32) return [OPENING, ENDS_WORD, ENDS_WORD, ENDS_MIXED][state];
  if (EDGE_MARKS[code]) return state === LETTERS ? CLOSING : state;
  return state <= LETTERS && /[a-z]/i.test(String.fromCharCode(code)) ? LETTERS : MIXED;
});

const countInRun = perText(60_000, (run) => readRun(run).count);

/** The count of `readWords`. A table takes the place of its branches, which a processor guesses wrong at every word's end. */
export function countWords(text: string): number {
  let [count, state] = [0, OPENING];
  for (let end = 0; end <= text.length; end++) {
    state = AFTER[((state & 3) << 7) | (end < text.length ? Math.min(text.charCodeAt(end), 127) : 32)];
    count += (state >> 2) & 1;
    if (state !== ENDS_MIXED) continue;
    let start = end;
    while (start > 0 && text.charCodeAt(start - 1) > 32) start--;
    count += countInRun(text.slice(start, end));
  }
  return count;
}

export const wordsOf = (text: string): Word[] => readWords(text).words;

export const writtenWords = (text: string): string[] => wordsOf(text).map(({ written }) => written);

const SEEN = new HashSet();
const STEMS: number[] = [];

/** The distinct stems of the content words from `first` up to `end`, in the order of their first use. */
export function distinctStems(words: Word[], first = 0, end = words.length): number[] {
  SEEN.reset(end - first);
  let size = 0;
  for (let i = first; i < end; i++) if (words[i].content && SEEN.add(words[i].stem)) STEMS[size++] = words[i].stem;
  return STEMS.slice(0, size);
}

export const termsOf = (words: Word[]): Set<number> => new Set(distinctStems(words));

/** A hash of the stems of `length` words. */
export function runHash(words: Word[], start: number, length: number): number {
  let hash = 0;
  for (let i = start; i < start + length; i++) hash = (Math.imul(hash, 0x01000193) ^ words[i].stem) & 0x3fffffff;
  return hash;
}
