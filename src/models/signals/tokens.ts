import { perObject } from '../../core/memo';
import { hashText } from '../../core/random';
import type { Word } from '../../core/words';
import type { Answer } from '../../rubric/text/reading';

/** An answer's prose as a language model reads it: its words, with marks for a sentence's edge and for a pause. */
export interface Tokens {
  forms: Int32Array;
  /** A function word is its own class. A content word's is its ending and its case, which hint at its part of speech. */
  classes: Int32Array;
  /** The word that each token is, or that a mark follows. */
  places: Int32Array;
}

export const EDGE = 1;
const PAUSE = 2;
const ENDING = /(?:ing|ed|ly|tion|sion|ment|ness|ity|al|ive|ous|ful|ble|ic|i[sz]e|ate|er|[^s]s|\d)$/;

const classOf = perObject(({ text, written, content, form }: Word): number => {
  if (!content) return /^\d/.test(text) ? 3 : form;
  return (
    hashText(`${written[0] === text[0]} ${ENDING.exec(text)?.[0].replace(/^.s$/, 's').replace(/\d/, '0') ?? ''}`) >>> 2
  );
});

export function tokensOf({ words, wordStarts, sentences, text }: Answer): Tokens {
  const [forms, classes, places] = [0, 1, 2].map(() => new Int32Array(2 * words.length));
  let count = 0;
  for (const { first, end, prose } of sentences) {
    // Code, headings and tables are not English sentences.
    for (let i = first; prose && i < end; i++) {
      const word = words[i];
      forms[count] = word.form;
      classes[count] = classOf(word);
      places[count++] = i;
      let after = wordStarts[i] + word.written.length;
      while (text[after] === '*') after++;
      const mark = i === end - 1 ? EDGE : text[after] === ',' || text[after] === ':' || text[after] === ';' ? PAUSE : 0;
      if (!mark) continue;
      forms[count] = classes[count] = mark;
      places[count++] = i;
    }
  }
  return { forms: forms.subarray(0, count), classes: classes.subarray(0, count), places: places.subarray(0, count) };
}
