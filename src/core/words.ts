import { stemmer } from 'stemmer';
import { hashText } from './random';

/** Runs of ASCII letters, digits and apostrophes in the lower-cased text, as the Alpaca experiment defines words. */
export function asciiWords(text: string): string[] {
  return text.toLowerCase().match(/[a-z0-9']+/g) ?? [];
}

/** A word in any script. Chinese and Japanese are written without spaces, so each of their characters counts as one. */
export const WORD = /[\u3040-\u30ff\u4e00-\u9fff]|[^\P{L}\u3040-\u30ff\u4e00-\u9fff][\p{L}\p{M}\p{N}'’]*|\p{N}+/gu;

const FUNCTION_WORDS = new Set(
  `a about after all also am an and any are as at be because been before being between both but by can could did do does
  each for from had has have he her here him his how i if in into is it its just like may me might more most much must my
  no not of off on once one only or other our out over own same shall she should so some such than that the their them then
  there these they this those through to too under until up us very was we were what when where whether which while who
  whom why will with without would yes you your can't don't doesn't here's i'm i've isn't it's that's there's you're
  please tell give explain describe write`.split(/\s+/),
);

export interface Word {
  text: string;
  /** Shared by the word's inflections. Small enough for an engine to keep unboxed. */
  stem: number;
  /** Whether it carries meaning of its own, unlike "the" or "of". */
  content: boolean;
}

const vocabulary = new Map<string, Word>();

export function wordOf(text: string): Word {
  let word = vocabulary.get(text);
  if (!word) {
    const lower = text.toLowerCase().replaceAll('’', "'").replace(/'$/, '');
    const stem = lower.length > 40 ? lower : stemmer(lower.replace(/'s$/, ''));
    word = { text: lower, stem: hashText(stem) >>> 2, content: !FUNCTION_WORDS.has(lower) && !/^\d{1,2}$/.test(lower) };
    if (vocabulary.size >= 500_000) vocabulary.clear();
    vocabulary.set(text, word);
  }
  return word;
}

export function wordsOf(text: string): Word[] {
  return (text.match(WORD) ?? []).map(wordOf);
}

/** The distinct stems of the content words. */
export function termsOf(words: Word[]): Set<number> {
  const terms = new Set<number>();
  for (const word of words) if (word.content) terms.add(word.stem);
  return terms;
}
