import { hashText } from '../../core/random';
import type { Word } from '../../core/words';
import { repeatedRuns } from '../../rubric/rules/measures';
import type { Answer } from '../../rubric/text/reading';

/**
 * The columns of an answer's word facts. A function word is its own class. A content word's is its ending and its case,
 * which hint at its part of speech. TERM is NO_TERM, ASKED, or FIRST_TERM plus the word's number in the prompt's vocabulary.
 */
export const [FORM, CLASS, STEM, TERM, FLAGS, WIDTH] = [0, 1, 2, 3, 4, 5];
export const [NO_TERM, ASKED, FIRST_TERM] = [0, 1, 2];

export const CONTENT = 1;
export const COPIED = 2;
export const REPEATED = 4;
export const IN_PROMPT = 8;
export const OPENS_SENTENCE = 16;
/** Code, headings and tables are not English sentences. The next three are set only in prose. */
export const PROSE = 32;
export const BEFORE_PAUSE = 64;
export const ENDS_SENTENCE = 128;
/** Its sentence has a closing mark. */
export const CLOSED = 256;
/** Above the flags is the word's plainness: 1, less the words of formatting that it carries. */
export const PLAINNESS_SHIFT = 9;

/** The forms of a sentence's edge and of a pause, and the class of a small number. */
export const [EDGE, PAUSE, NUMBER] = [1, 2, 3];

/** Good answers repeat shorter runs, as in the items of a list. */
const REPEATED_RUN = 9;
/** A heading or a list item counts as this many words of formatting, and a word in bold as one. */
const MARK_WORDS = 4;

const CLOSING_MARK = /[\p{Sentence_Terminal}:][\s"”’')*_]*$/u;
const ENDING = /(?:ing|ed|ly|tion|sion|ment|ness|ity|al|ive|ous|ful|ble|ic|i[sz]e|ate|er|[^s]s|\d)$/;

function classOf({ content, form, text, written }: Word): number {
  if (!content) return text < 'a' ? NUMBER : form;
  const ending = ENDING.exec(text)?.[0].replace(/^.s$/, 's').replace(/\d/, '0') ?? '';
  return hashText(`${written[0] === text[0]} ${ending}`) >>> 2;
}

function plainness({ wordStarts, layout, bold }: Answer): Int8Array {
  const values = new Int8Array(wordStarts.length).fill(1);
  for (const spans of [layout.headings, layout.items.map(({ span }) => span), bold]) {
    let i = 0;
    for (const [start, end] of spans) {
      while (i < values.length && wordStarts[i] < start) i++;
      if (spans !== bold) values[i] -= MARK_WORDS;
      else for (; i < values.length && wordStarts[i] < end; i++) values[i] -= 1;
    }
  }
  return values;
}

function flagSentences({ sentences, words, wordStarts, text }: Answer, facts: Int32Array): void {
  for (const { first, end, span, prose } of sentences) {
    facts[first * WIDTH + FLAGS] |= OPENS_SENTENCE;
    if (!prose) continue;
    for (let i = first; i < end - 1; i++) {
      let after = wordStarts[i] + words[i].written.length;
      while (text[after] === '*') after++;
      const pause = text[after] === ',' || text[after] === ':' || text[after] === ';';
      facts[i * WIDTH + FLAGS] |= PROSE | (pause ? BEFORE_PAUSE : 0);
    }
    const closed = CLOSING_MARK.test(text.slice(Math.max(span[0], span[1] - 8), span[1]));
    facts[(end - 1) * WIDTH + FLAGS] |= PROSE | ENDS_SENTENCE | (closed ? CLOSED : 0);
  }
}

/** [words, WIDTH]: all that the signals read of an answer. No corpus changes it, so it is read once for all seeds. */
export function wordFactsOf(answer: Answer): Int32Array {
  if (answer.wordFacts) return answer.wordFacts;
  // Reading what it adds is what numbers its stems.
  const { words, prompt, addedCount } = answer;
  const [copied, repeated, plain] = [prompt.copiedIn(words), repeatedRuns(answer, REPEATED_RUN), plainness(answer)];
  const facts = new Int32Array(WIDTH * words.length);
  for (let i = 0, at = 0; i < words.length; i++, at += WIDTH) {
    const word = words[i];
    const { content, stem } = word;
    const number = content && addedCount > 0 ? prompt.vocabulary.numberOf(stem) : -1;
    facts[at + FORM] = word.form;
    facts[at + CLASS] = word.wordClass ||= classOf(word);
    facts[at + STEM] = stem;
    facts[at + TERM] = number >= 0 ? FIRST_TERM + number : content && !copied[i] ? ASKED : NO_TERM;
    facts[at + FLAGS] =
      (content ? CONTENT : 0) |
      (copied[i] ? COPIED : 0) |
      (repeated[i] ? REPEATED : 0) |
      (prompt.hasTerm(stem) ? IN_PROMPT : 0) |
      (plain[i] << PLAINNESS_SHIFT);
  }
  flagSentences(answer, facts);
  return (answer.wordFacts = facts);
}
