import { range } from 'es-toolkit';
import { sharedBits } from '../../core/bits';
import { repeatedRuns } from '../../rubric/rules/measures';
import { MAX_PEERS } from '../../rubric/text/group';
import type { Answer } from '../../rubric/text/reading';
import type { WordFigures } from './corpus';
import type { Quality } from './signals.meta';

/** A figure for each word of an answer, where more is better, and how much each word counts; by default, 1. */
export interface Track {
  values: Float32Array;
  weights?: Float32Array;
  /** The share of the typical value below which a word is bad. It is high where nearly all words are perfect. */
  floor?: number;
}

export type GroupQuality = Extract<Quality, 'agreement' | 'support'>;

/** What the tracks against a group need of an answer. */
export interface Terms {
  rarity: Float32Array;
  totalRarity: number;
  /** Each word's number in the prompt's vocabulary, or one of the two below. */
  numbers: Int32Array;
}

const [ASKED, NO_TERM] = [-1, -2];
/** A word of the prompt, in a sentence of the answer's own, counts as used by this share of the other answers. */
const ASKED_SUPPORT = 0.4;
/** Good answers repeat shorter runs, as in the items of a list. */
const REPEATED_RUN = 9;
/** Short answers with the same few terms agree, and are no copies. */
const [NEAR_COPY, FEWEST_TERMS] = [0.6, 16];
const LINKED_SENTENCES = 3;
/** A heading or a list item counts as this many words of formatting, and a word in bold as one. */
const MARK_WORDS = 4;

const CLOSED = /[\p{Sentence_Terminal}:][\s"”’')*_]*$/u;

function plainness({ wordStarts, layout, bold }: Answer): Float32Array {
  const values = new Float32Array(wordStarts.length).fill(1);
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

/** Only a sentence's last word counts. A list's items often have no full stop, but seldom end in "the" or "of". */
function completeness({ words, sentences, text }: Answer): Track {
  const [values, weights] = range(2).map(() => new Float32Array(words.length));
  for (const { end, span, prose } of sentences) {
    if (!prose) continue;
    const closed = CLOSED.test(text.slice(Math.max(span[0], span[1] - 8), span[1]));
    values[end - 1] = closed ? 1 : words[end - 1].content ? 0.5 : -2;
    weights[end - 1] = 1;
  }
  return { values, weights, floor: 0.5 };
}

/** The tracks that need no other answer. */
export function ownTracks(
  answer: Answer,
  { fit, evidence, rarity }: WordFigures,
): Terms & { tracks: Record<Exclude<Quality, GroupQuality>, Track> } {
  const { words, sentences, prompt } = answer;
  const [copied, repeated] = [prompt.copiedIn(words), repeatedRuns(answer, REPEATED_RUN)];
  const [coherence, specificity, topic, variety, originality, grammar, vocabulary] = range(7).map(
    () => new Float32Array(words.length),
  );
  const numbers = new Int32Array(words.length).fill(NO_TERM);
  // For each term that it adds to the prompt, the last sentence that had it, from 1.
  const lastUse = new Int32Array(32 * answer.added.bits.length);
  for (let i = 0, sentence = 0; i < words.length; i++) {
    while (sentence < sentences.length && sentences[sentence].first <= i) sentence++;
    variety[i] = repeated[i] ? 0 : 1;
    originality[i] = 1 - copied[i];
    vocabulary[i] = rarity[i] < 1 || prompt.terms.has(words[i].stem) ? 1 : 0;
    if (!words[i].content) {
      grammar[i] = 1;
      continue;
    }
    const number = prompt.vocabulary.get(words[i].stem);
    if (number === undefined) {
      if (copied[i]) continue;
      numbers[i] = ASKED;
      topic[i] = coherence[i] = rarity[i];
      continue;
    }
    numbers[i] = number;
    if (lastUse[number] === 0) specificity[i] = rarity[i];
    else vocabulary[i] = 1;
    if (lastUse[number] > 0 && lastUse[number] < sentence && sentence - lastUse[number] <= LINKED_SENTENCES)
      coherence[i] = rarity[i];
    lastUse[number] = sentence;
  }
  const tracks = {
    fluency: { values: fit, weights: evidence },
    coherence: { values: coherence, weights: rarity },
    specificity: { values: specificity },
    topic: { values: topic },
    variety: { values: variety, floor: 0.5 },
    originality: { values: originality, floor: 0.5 },
    plainness: { values: plainness(answer), floor: 0.5 },
    grammar: { values: grammar },
    vocabulary: { values: vocabulary, floor: 0.85 },
    completeness: completeness(answer),
  };
  return { rarity, totalRarity: rarity.reduce((a, b) => a + b, 0), numbers, tracks };
}

/** Whether most of what either adds to the prompt is in the other too. An answer is a near copy of itself. */
export function isNearCopy(a: Answer, b: Answer): boolean {
  const needed = NEAR_COPY * Math.max(a.added.count, b.added.count, FEWEST_TERMS);
  if (Math.min(a.added.count, b.added.count) < needed) return a.text === b.text;
  return sharedBits(a.added.bits, b.added.bits) >= needed;
}

/** For each term in their prompt's vocabulary, how many of some answers use it. */
export function termCounts(answers: Answer[]): Uint8Array {
  const sets = answers.map(({ added }) => added.bits);
  const counts = new Uint8Array(32 * Math.max(0, ...sets.map(({ length }) => length)));
  for (const bits of sets)
    for (let i = 0; i < bits.length; i++)
      for (let left = bits[i]; left !== 0; left &= left - 1) counts[32 * i + 31 - Math.clz32(left & -left)]++;
  return counts;
}

/** [others][users]: the root of the share of the other answers that use a term. */
const SHARES = range(MAX_PEERS + 1).map((others) =>
  Float32Array.from(range(MAX_PEERS + 1), (users) => Math.sqrt(users / (others || 1))),
);

/**
 * Writes each word's rarity, times the root of the share of the `others` that use it, and gives the sum.
 * `own` is 1 if `counts` include this answer.
 */
export function sharedTerms(
  { rarity, numbers }: Terms,
  counts: Uint8Array,
  own: number,
  others: number,
  into: Float32Array,
): number {
  const shares = SHARES[others];
  let total = 0;
  for (let i = 0; i < numbers.length; i++) {
    const number = numbers[i];
    const share =
      number === ASKED ? ASKED_SUPPORT : number >= 0 && number < counts.length ? shares[counts[number] - own] : 0;
    total += into[i] = share * rarity[i];
  }
  return total;
}
