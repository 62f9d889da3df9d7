import { bitCount } from '../../core/bits';
import { perObject } from '../../core/memo';
import { wordOf } from '../../core/words';
import { decisionOf, type Decision } from '../rules/rules';
import { addedTermCounts } from '../text/claims';
import { Group } from '../text/group';
import { perPair } from '../text/pairs';
import type { Answer } from '../text/reading';
import { Vocabulary } from '../text/vocabulary';
import { makesPoint, mentions, type Check } from './criterion';

/** A criterion, and a bit for each of a group's peers that meets it. */
export interface Mined {
  check: Required<Check>;
  met: number;
}

/** An answer offers this many phrases, and as many points. */
const OF_A_KIND = 4;
/** An offer is one span of its answer, or two for a phrase of two words. An empty span stands for none. */
const OFFER_WIDTH = 4;

/** The words and two-word phrases, new to the prompt, that an answer dwells on. */
function phrasesOf(answer: Answer): number[][] {
  const [{ words, prompt }, numbers] = [answer, new Vocabulary()];
  const phrases: { at: number; length: number; score: number }[] = [];
  const note = (key: number, at: number, length: number): void => {
    const number = numbers.add(key);
    // A pair outranks its words only once it has come back. Longer words break ties.
    if (number < phrases.length) phrases[number].score += length;
    else phrases.push({ at, length, score: 1 / length + Math.min(words[at].text.length, 12) / 100 });
  };
  for (const { first, end } of answer.sentences) {
    for (let i = first; i < end; i++) {
      const word = words[i];
      if (!word.content || word.text.length > 30 || prompt.hasTerm(word.stem)) continue;
      note(word.stem, i, 1);
      if (i + 1 < end && words[i + 1].content)
        note(~((Math.imul(word.stem, 31) + words[i + 1].stem) & 0x3fffffff) - 1, i, 2);
    }
  }
  const recurring = phrases.filter(({ score }) => score >= 2);
  return (recurring.length >= OF_A_KIND ? recurring : phrases)
    .sort((a, b) => b.score - a.score)
    .slice(0, OF_A_KIND)
    .map(({ at, length }) => [...answer.wordSpan(at), ...(length > 1 ? answer.wordSpan(at + 1) : [])]);
}

/** An answer's first sentences that are long enough to hold a claim and short enough to quote. */
function pointsOf(answer: Answer): number[][] {
  const added = addedTermCounts(answer);
  return answer.sentences
    .filter(({ first, end, span, prose }, i) => prose && added[i] >= 3 && end - first <= 30 && span[1] - span[0] <= 300)
    .slice(0, OF_A_KIND)
    .map(({ span }) => span);
}

/** [2 × OF_A_KIND, OFFER_WIDTH]: its phrases, and then its points. */
export function offersOf(answer: Answer): Int32Array {
  if (answer.offers) return answer.offers;
  const offers = new Int32Array(2 * OF_A_KIND * OFFER_WIDTH);
  [phrasesOf(answer), pointsOf(answer)].forEach((ofKind, kind) =>
    ofKind.forEach((spans, k) => offers.set(spans, (kind * OF_A_KIND + k) * OFFER_WIDTH)),
  );
  return (answer.offers = offers);
}

function wordOffer(answer: Answer, k: number): Required<Check> {
  const [start, end, nextStart, nextEnd] = offersOf(answer).subarray(k * OFFER_WIDTH);
  const first = answer.text.slice(start, end);
  if (k >= OF_A_KIND) return makesPoint(first.replaceAll('*', '').trim());
  const next = nextEnd > 0 ? ` ${wordOf(answer.text.slice(nextStart, nextEnd)).text}` : '';
  return mentions(wordOf(first).text + next);
}

/** Each is worded when it is first needed. */
const checksOf = perObject<Answer, Required<Check>[]>(() => []);
const checkOf = (answer: Answer, k: number): Required<Check> => (checksOf(answer)[k] ??= wordOffer(answer, k));

const decisionsOf = perObject((answer: Answer) => {
  const [offers, decisions] = [offersOf(answer), [] as (Decision | undefined)[]];
  for (let k = 0; k < 2 * OF_A_KIND; k++)
    decisions.push(offers[k * OFFER_WIDTH + 1] > 0 ? decisionOf(checkOf(answer, k).rule) : undefined);
  return { decisions, alone: new Group(answer.prompt, [answer]) };
});

/** A bit for each of an answer's offers that the other meets. */
export const offersMet = perPair('metOffers', (answer, other) => {
  const { decisions, alone } = decisionsOf(answer);
  let bits = 0;
  for (let k = 0; k < decisions.length; k++) if (decisions[k]?.(other, alone)) bits |= 1 << k;
  return bits;
});

/**
 * The phrases and the points that most of a group's answers meet, short of all.
 * Of offers of one kind that the same answers meet, one is enough.
 */
export function mineCriteria({ peers }: Group, most?: number): { phrases: Mined[]; points: Mined[] } {
  const kinds: { answer: Answer; k: number; met: number }[][] = [[], []];
  for (const answer of peers.length < 3 ? [] : peers) {
    const bits = peers.map((other) => offersMet(answer, other));
    for (let k = 0; k < 2 * OF_A_KIND; k++) {
      let met = 0;
      for (let i = 0; i < bits.length; i++) met |= ((bits[i] >> k) & 1) << i;
      const [count, found] = [bitCount(met), kinds[k < OF_A_KIND ? 0 : 1]];
      if (count > 1 && count < peers.length && found.every((offer) => offer.met !== met))
        found.push({ answer, k, met });
    }
  }
  const [phrases, points] = kinds.map((found) =>
    found
      .sort((a, b) => bitCount(b.met) - bitCount(a.met))
      .slice(0, most)
      .map(({ answer, k, met }) => ({ check: checkOf(answer, k), met })),
  );
  return { phrases, points };
}
