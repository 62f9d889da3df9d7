import { stemmer } from 'stemmer';
import { perText } from './memo';
import { hashText } from './random';
import { eachSegment } from './segments';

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
  /** Whether it carries meaning of its own, unlike "the" or "of". */
  content: boolean;
}

export const wordOf = perText(60_000, (written): Word => {
  const text = written.toLowerCase().replaceAll('’', "'").replace(/'$/, '');
  const stem = text.length > 40 ? text : stemmer(text.replace(/'s$/, ''));
  return {
    text,
    written,
    form: hashText(text) >>> 2,
    stem: hashText(stem) >>> 2,
    content: !FUNCTION_WORDS.has(text) && !/^\d{1,2}$/.test(text),
  };
});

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

/** No word spans a space, so each run between spaces is segmented once, however often it recurs. */
const readRun = perText(60_000, (run): Words => {
  const found: Words = { words: [], starts: [], count: 0 };
  const address = /^\W*(?:https?:\/\/|www\.)[!-~]+$/.test(run);
  let last = -2;
  eachSegment(SEGMENTER, run, (start, end, wordLike) => {
    // To Unicode an underscore is part of a word; at a word's edge it is Markdown's emphasis.
    while (run[start] === '_' && start < end) start++;
    while (run[end - 1] === '_' && start < end) end--;
    if (!wordLike || start === end) return;
    const joined = address ? found.count > 0 : start === last + 1 && JOINS.test(run.slice(last - 1, start + 1));
    if (!joined) found.count++;
    found.words.push(wordOf(run.slice(start, end)));
    found.starts.push(start);
    last = end;
  });
  return found;
});

/** Marks that are never part of a word when they stand at its edge. */
const EDGE_MARKS = new Uint8Array(128).map((_, code) => Number('()"*.,:;!?#-'.includes(String.fromCharCode(code))));
/** The last word seen with each hash. Most words are found here, with no slice made of the text. */
const RECENT = new Array<Word | undefined>(1 << 16);

/** By Unicode's word boundaries, with the platform's dictionaries for scripts that are written without spaces. */
export function readWords(text: string): Words {
  const found: Words = { words: [], starts: [], count: 0 };
  const { length } = text;
  for (let start = 0, end = 0; start < length; start = ++end) {
    // Nine runs in ten are ASCII letters between marks, which is one word under any rule.
    while (end < length && EDGE_MARKS[text.charCodeAt(end)]) end++;
    const first = end;
    let hash = 0;
    for (let code; end < length && (((code = text.charCodeAt(end)) | 32) - 97) >>> 0 < 26; end++)
      hash = (Math.imul(hash, 31) + code) | 0;
    const last = end;
    while (end < length && EDGE_MARKS[text.charCodeAt(end)]) end++;
    if (end === length || text.charCodeAt(end) <= 32) {
      if (last === first) continue;
      found.count++;
      const slot = (hash ^ (hash >>> 16)) & 0xffff;
      let word = RECENT[slot];
      if (word?.written.length !== last - first || !text.startsWith(word.written, first)) {
        word = wordOf(text.slice(first, last));
        if (last - first < 40) RECENT[slot] = word;
      }
      found.words.push(word);
      found.starts.push(first);
      continue;
    }
    while (end < length && text.charCodeAt(end) > 32) end++;
    const { words, starts, count } = readRun(text.slice(start, end));
    for (let i = 0; i < words.length; i++) {
      found.words.push(words[i]);
      found.starts.push(start + starts[i]);
    }
    found.count += count;
  }
  return found;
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

/** The count of `readWords`. A table takes the place of its branches, which a processor guesses wrong at every word's end. */
export function countWords(text: string): number {
  let [count, state] = [0, OPENING];
  for (let end = 0; end <= text.length; end++) {
    state = AFTER[((state & 3) << 7) | (end < text.length ? Math.min(text.charCodeAt(end), 127) : 32)];
    count += (state >> 2) & 1;
    if (state !== ENDS_MIXED) continue;
    let start = end;
    while (start > 0 && text.charCodeAt(start - 1) > 32) start--;
    count += readRun(text.slice(start, end)).count;
  }
  return count;
}

export const wordsOf = (text: string): Word[] => readWords(text).words;

export const writtenWords = (text: string): string[] => wordsOf(text).map(({ written }) => written);

/** The distinct stems of the content words. */
export function termsOf(words: Word[]): Set<number> {
  const terms = new Set<number>();
  for (const word of words) if (word.content) terms.add(word.stem);
  return terms;
}

/** A hash of the stems of `length` words. */
export function runHash(words: Word[], start: number, length: number): number {
  let hash = 0;
  for (let i = start; i < start + length; i++) hash = (Math.imul(hash, 0x01000193) ^ words[i].stem) & 0x3fffffff;
  return hash;
}
