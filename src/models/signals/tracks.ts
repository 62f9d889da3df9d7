import { range } from 'es-toolkit';
import type { Scratch } from '../../core/scratch';
import { MAX_PEERS, sameText, termsInCommon } from '../../rubric/text/group';
import type { Answer } from '../../rubric/text/reading';
import type { WordFigures } from './corpus';
import type { Quality } from './signals.meta';
import {
  ASKED,
  CLOSED,
  CONTENT,
  COPIED,
  ENDS_SENTENCE,
  FIRST_TERM,
  FLAGS,
  IN_PROMPT,
  OPENS_SENTENCE,
  PLAINNESS_SHIFT,
  REPEATED,
  TERM,
  WIDTH,
  wordFactsOf,
} from './word-facts';

/** A figure for each word of an answer, where more is better, and how much each word counts; by default, 1. */
export interface Track {
  values: Float32Array;
  weights?: Float32Array;
  /** The share of the typical value below which a word is bad. It is high where nearly all words are perfect. */
  floor?: number;
}

export type GroupQuality = Extract<Quality, 'agreement' | 'support' | 'context'>;
export type OwnQuality = Exclude<Quality, GroupQuality>;

/**
 * [words, 4]: what the tracks against a group need of an answer, in one array, since each further one would be a wait
 * for memory. The columns are the word's TERM, its rarity and, if the prompt lacks it, its fit and evidence with both neighbours.
 */
export type Terms = Float32Array;
const [NUMBER, RARITY, FIT, EVIDENCE] = [0, 1, 2, 3];

/** A word of the prompt, in a sentence of the answer's own, counts as used by this share of the other answers. */
const ASKED_SUPPORT = 0.4;
/** Short answers with the same few terms agree, and are no copies. */
const [NEAR_COPY, FEWEST_TERMS] = [0.6, 16];
const LINKED_SENTENCES = 3;

/** The tracks that need no other answer, which last as long as the scratch, and the answer's terms. */
export function ownTracks(
  answer: Answer,
  { fit, evidence, rarity }: WordFigures,
  scratch: Scratch,
): { tracks: Record<OwnQuality, Track>; terms: Terms } {
  const [facts, { length }] = [wordFactsOf(answer), rarity];
  const [coherence, specificity, topic, variety, originality, plain, grammar, vocabulary, closed, ends] = range(10).map(
    () => scratch.take(Float32Array, length),
  );
  // For each term that it adds to the prompt, the last sentence that had it, from 1.
  const lastUse = scratch.take(Int32Array, FIRST_TERM + 32 * answer.added.length);
  const terms = new Float32Array(4 * length);
  for (let i = 0, sentence = 0; i < length; i++) {
    const flags = facts[i * WIDTH + FLAGS];
    const number = facts[i * WIDTH + TERM];
    if (flags & OPENS_SENTENCE) sentence++;
    variety[i] = flags & REPEATED ? 0 : 1;
    originality[i] = flags & COPIED ? 0 : 1;
    plain[i] = flags >> PLAINNESS_SHIFT;
    vocabulary[i] = rarity[i] < 1 || flags & IN_PROMPT ? 1 : 0;
    grammar[i] = ~flags & CONTENT;
    // Only a sentence's last word counts. A list's items often have no full stop, but seldom end in "the" or "of".
    if (flags & ENDS_SENTENCE) {
      closed[i] = flags & CLOSED ? 1 : flags & CONTENT ? 0.5 : -2;
      ends[i] = 1;
    }
    terms[4 * i + NUMBER] = number;
    terms[4 * i + RARITY] = rarity[i];
    if (number === ASKED) topic[i] = coherence[i] = rarity[i];
    if (number < FIRST_TERM) continue;
    const last = i + 1 === length;
    terms[4 * i + FIT] = fit[i] + (last ? 0 : fit[i + 1]);
    terms[4 * i + EVIDENCE] = evidence[i] + (last ? 0 : evidence[i + 1]);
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
    completeness: { values: closed, weights: ends, floor: 0.5 },
  };
  return { tracks, terms };
}

/** Whether most of what either adds to the prompt is in the other too. An answer is a near copy of itself. */
export function isNearCopy(a: Answer, b: Answer): boolean {
  const needed = NEAR_COPY * Math.max(a.addedCount, b.addedCount, FEWEST_TERMS);
  if (Math.min(a.addedCount, b.addedCount) < needed) return sameText(a, b);
  return termsInCommon(a, b) >= needed;
}

/** Stands in the counts for the prompt's own words. */
const ASKED_COUNT = MAX_PEERS + 1;

/** By a word's TERM, how many of some answers use it. They last as long as the scratch. */
export function termCounts(answers: Answer[], scratch: Scratch): Uint8Array {
  const sets = answers.map(({ added }) => added);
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

/** The share of an answer's rare words that the `others` use too. `counts` include the answer. */
export function supportedShare(terms: Terms, counts: Uint8Array, others: number): number {
  const shares = SHARES[1][others];
  let shared = 0;
  let rarity = 0;
  for (let at = 0; at < terms.length; at += 4) {
    shared += shares[counts[terms[at + NUMBER] | 0]] * terms[at + RARITY];
    rarity += terms[at + RARITY];
  }
  return (shared + 0.4) / (rarity + 1);
}

/**
 * The tracks against a group, which last as long as the scratch. `own` is 1 if `counts` include this answer.
 *
 * Agreement and support are each word's rarity, times the root of the share of the `others` that use it. Context is the
 * fluency of the words that no other answer uses. A real answer's odd words are ones that the others use too, and its own
 * words fit where they stand, so a word that has neither excuse says more than each sign alone.
 */
export function groupTracks(
  terms: Terms,
  counts: Uint8Array,
  own: number,
  others: number,
  scratch: Scratch,
): Record<GroupQuality, Track> {
  const [shares, length] = [SHARES[own][others], terms.length / 4];
  const shared = scratch.take(Float32Array, length);
  const rarity = scratch.take(Float32Array, length);
  const fit = scratch.take(Float32Array, length);
  const evidence = scratch.take(Float32Array, length);
  for (let i = 0; i < length; i++) {
    const number = terms[4 * i + NUMBER] | 0;
    rarity[i] = terms[4 * i + RARITY];
    shared[i] = (number < counts.length ? shares[counts[number]] : 0) * rarity[i];
    const unshared = Number(shared[i] === 0);
    evidence[i] = unshared * terms[4 * i + EVIDENCE];
    // Under a small corpus such words fit little better than chance. Counted from 1, their typical value is safe to divide by.
    fit[i] = unshared * terms[4 * i + FIT] + evidence[i];
  }
  return {
    agreement: { values: shared },
    support: { values: shared, weights: rarity },
    context: { values: fit, weights: evidence, floor: 0.8 },
  };
}
