import { perObject } from '../../core/memo';
import { hashText } from '../../core/random';
import { Scratch } from '../../core/scratch';
import type { Word } from '../../core/words';
import type { Answer } from '../../rubric/text/reading';

/**
 * An answer's prose as a language model reads it: its words, with marks for a sentence's edge and for a pause.
 * [tokens, WIDTH]: a form, a class, and the place of the word that the token is or follows.
 * A function word is its own class. A content word's is its ending and its case, which hint at its part of speech.
 */
export type Tokens = Int32Array;
export const WIDTH = 3;

const scratch = new Scratch();

export const EDGE = 1;
const [PAUSE, NUMBER] = [2, 3];
const ENDING = /(?:ing|ed|ly|tion|sion|ment|ness|ity|al|ive|ous|ful|ble|ic|i[sz]e|ate|er|[^s]s|\d)$/;

const contentClass = perObject(
  ({ text, written }: Word): number =>
    hashText(`${written[0] === text[0]} ${ENDING.exec(text)?.[0].replace(/^.s$/, 's').replace(/\d/, '0') ?? ''}`) >>> 2,
);

const classOf = (word: Word): number => (word.content ? contentClass(word) : word.text < 'a' ? NUMBER : word.form);

/** They depend on no seed, so each answer's are made once. */
export const tokensOf = perObject(({ words, wordStarts, sentences, text }: Answer): Tokens => {
  scratch.clear();
  const tokens = scratch.take(Int32Array, 2 * WIDTH * words.length);
  let count = 0;
  for (const { first, end, prose } of sentences) {
    // Code, headings and tables are not English sentences.
    for (let i = first; prose && i < end; i++) {
      const word = words[i];
      tokens[count++] = word.form;
      tokens[count++] = classOf(word);
      tokens[count++] = i;
      let after = wordStarts[i] + word.written.length;
      while (text[after] === '*') after++;
      const mark = i === end - 1 ? EDGE : text[after] === ',' || text[after] === ':' || text[after] === ';' ? PAUSE : 0;
      if (!mark) continue;
      tokens[count++] = mark;
      tokens[count++] = mark;
      tokens[count++] = i;
    }
  }
  return tokens.slice(0, count);
});
