import { range } from 'es-toolkit';
import { perObject } from '../../core/memo';
import type { Scratch } from '../../core/scratch';
import { repeatedRuns } from '../../rubric/rules/measures';
import { MAX_PEERS, sameText, termsInCommon } from '../../rubric/text/group';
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

export type GroupQuality = Extract<Quality, 'agreement' | 'support' | 'context'>;

/** What the tracks against a group need of an answer. */
export interface Terms {
  rarity: Float32Array;
  totalRarity: number;
  /** For each word, NO_TERM, ASKED, or FIRST_TERM plus its number in the prompt's vocabulary. */
  numbers: Int32Array;
  /** [words, 2]: for each word that it adds to the prompt, the fit and the evidence with both of its neighbours. */
  neighbours: Float32Array;
}

const [NO_TERM, ASKED, FIRST_TERM] = [0, 1, 2];
/** A word of the prompt, in a sentence of the answer's own, counts as used by this share of the other answers. */
const ASKED_SUPPORT = 0.4;
/** Good answers repeat shorter runs, as in the items of a list. */
const REPEATED_RUN = 9;
/** Short answers with the same few terms agree, and are no copies. */
const [NEAR_COPY, FEWEST_TERMS] = [0.6, 16];
const LINKED_SENTENCES = 3;
/** A heading or a list item counts as this many words of formatting, and a word in bold as one. */
const MARK_WORDS = 4;
const [CONTENT, COPIED, REPEATED, IN_PROMPT, FLAGS] = [1, 2, 4, 8, 4];

const CLOSED = /[\p{Sentence_Terminal}:][\s"”’')*_]*$/u;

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

/** Only a sentence's last word counts. A list's items often have no full stop, but seldom end in "the" or "of". */
function completeness({ words, sentences, text }: Answer, values: Float32Array, weights: Float32Array): Track {
  for (const { end, span, prose } of sentences) {
    if (!prose) continue;
    const closed = CLOSED.test(text.slice(Math.max(span[0], span[1] - 8), span[1]));
    values[end - 1] = closed ? 1 : words[end - 1].content ? 0.5 : -2;
    weights[end - 1] = 1;
  }
  return { values, weights, floor: 0.5 };
}

/** The facts of each word that no corpus changes. They are read once, for all seeds. */
const factsOf = perObject((answer: Answer) => {
  const { words, prompt } = answer;
  const [copied, repeated, plain] = [prompt.copiedIn(words), repeatedRuns(answer, REPEATED_RUN), plainness(answer)];
  // Reading what it adds is what numbers its stems.
  const terms = FIRST_TERM + 32 * answer.added.bits.length;
  // [2, words]: each word's number, and then its flags with its plainness above them.
  const facts = new Int32Array(2 * words.length);
  words.forEach(({ content, stem }, i) => {
    const number = content ? prompt.vocabulary.get(stem) : undefined;
    facts[i] = number !== undefined ? FIRST_TERM + number : content && !copied[i] ? ASKED : NO_TERM;
    facts[words.length + i] =
      (content ? CONTENT : 0) |
      (copied[i] ? COPIED : 0) |
      (repeated[i] ? REPEATED : 0) |
      (prompt.terms.has(stem) ? IN_PROMPT : 0) |
      (plain[i] << FLAGS);
  });
  return { terms, numbers: facts.subarray(0, words.length), flags: facts.subarray(words.length) };
});

/** The tracks that need no other answer. They last as long as the scratch. */
export function ownTracks(
  answer: Answer,
  { fit, evidence, rarity }: WordFigures,
  scratch: Scratch,
): Terms & { tracks: Record<Exclude<Quality, GroupQuality>, Track> } {
  const [{ sentences }, { terms, numbers, flags }] = [answer, factsOf(answer)];
  const track = (): Float32Array => scratch.take(Float32Array, numbers.length);
  const [coherence, specificity, topic, variety, originality, plain, grammar, vocabulary] = range(8).map(track);
  // For each term that it adds to the prompt, the last sentence that had it, from 1.
  const lastUse = scratch.take(Int32Array, terms);
  const neighbours = new Float32Array(2 * numbers.length);
  let totalRarity = 0;
  for (let i = 0, sentence = 0; i < numbers.length; i++) {
    while (sentence < sentences.length && sentences[sentence].first <= i) sentence++;
    totalRarity += rarity[i];
    variety[i] = flags[i] & REPEATED ? 0 : 1;
    originality[i] = flags[i] & COPIED ? 0 : 1;
    plain[i] = flags[i] >> FLAGS;
    vocabulary[i] = rarity[i] < 1 || flags[i] & IN_PROMPT ? 1 : 0;
    grammar[i] = ~flags[i] & CONTENT;
    const number = numbers[i];
    if (number === ASKED) topic[i] = coherence[i] = rarity[i];
    if (number < FIRST_TERM) continue;
    const last = i + 1 === numbers.length;
    neighbours[2 * i] = fit[i] + (last ? 0 : fit[i + 1]);
    neighbours[2 * i + 1] = evidence[i] + (last ? 0 : evidence[i + 1]);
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
    plainness: { values: plain, floor: 0.5 },
    grammar: { values: grammar },
    vocabulary: { values: vocabulary, floor: 0.85 },
    completeness: completeness(answer, track(), track()),
  };
  return { rarity, totalRarity, numbers, neighbours, tracks };
}

/** Whether most of what either adds to the prompt is in the other too. An answer is a near copy of itself. */
export function isNearCopy(a: Answer, b: Answer): boolean {
  const needed = NEAR_COPY * Math.max(a.added.count, b.added.count, FEWEST_TERMS);
  if (Math.min(a.added.count, b.added.count) < needed) return sameText(a, b);
  return termsInCommon(a, b) >= needed;
}

/** Stands in the counts for the prompt's own words. */
const ASKED_COUNT = MAX_PEERS + 1;

/** By the numbers of `Terms`, how many of some answers use each term. They last as long as the scratch. */
export function termCounts(answers: Answer[], scratch: Scratch): Uint8Array {
  const sets = answers.map(({ added }) => added.bits);
  const counts = scratch.take(Uint8Array, FIRST_TERM + 32 * Math.max(0, ...sets.map(({ length }) => length)));
  counts[ASKED] = ASKED_COUNT;
  for (const bits of sets)
    for (let i = 0; i < bits.length; i++)
      for (let left = bits[i]; left !== 0; left &= left - 1)
        counts[FIRST_TERM + 32 * i + 31 - Math.clz32(left & -left)]++;
  return counts;
}

/** [own][others][count]: the root of the share of the other answers that use a term. */
const SHARES = range(2).map((own) =>
  range(MAX_PEERS + 1).map((others) =>
    Float64Array.from(range(ASKED_COUNT + 1), (count) =>
      count === ASKED_COUNT ? ASKED_SUPPORT : Math.fround(Math.sqrt(Math.max(0, count - own) / (others || 1))),
    ),
  ),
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
  const shares = SHARES[own][others];
  let total = 0;
  for (let i = 0; i < numbers.length; i++) {
    const number = numbers[i];
    total += into[i] = (number < counts.length ? shares[counts[number]] : 0) * rarity[i];
  }
  return total;
}

/**
 * The fluency of the words that no other answer uses, by the track of `sharedTerms`. A real answer's odd words are ones that
 * the others use too, and its own words fit where they stand, so a word that has neither excuse says more than each sign alone.
 */
export function contextTrack({ neighbours }: Terms, shared: Float32Array, scratch: Scratch): Track {
  const values = scratch.take(Float32Array, shared.length);
  const weights = scratch.take(Float32Array, shared.length);
  for (let i = 0; i < shared.length; i++) {
    const unshared = Number(shared[i] === 0);
    weights[i] = unshared * neighbours[2 * i + 1];
    // Under a small corpus such words fit little better than chance. Counted from 1, their typical value is safe to divide by.
    values[i] = unshared * neighbours[2 * i] + weights[i];
  }
  return { values, weights, floor: 0.8 };
}
