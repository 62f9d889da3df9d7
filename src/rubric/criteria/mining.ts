import { perObject } from '../../core/memo';
import { makesPoint, mentions, type Check } from './criterion';
import { claimsOf, Group } from '../text/group';
import { perPair } from '../text/pairs';
import type { Answer } from '../text/reading';
import { decisionOf } from '../rules/rules';

type Mined = Required<Check>;

const OFFERED_BY_AN_ANSWER = 4;

/** The words and two-word phrases, new to the prompt, that an answer dwells on. */
function phrasesOf(answer: Answer): Mined[] {
  const phrases = new Map<number, { at: number; length: number; score: number }>();
  const note = (key: number, at: number, length: number): void => {
    const phrase = phrases.get(key);
    // A pair outranks its words only once it has come back. Longer words break ties.
    if (phrase) phrase.score += length;
    else phrases.set(key, { at, length, score: 1 / length + Math.min(answer.words[at].text.length, 12) / 100 });
  };
  for (const { first, end } of answer.sentences) {
    for (let i = first; i < end; i++) {
      const word = answer.words[i];
      if (!word.content || word.text.length > 30 || answer.prompt.terms.has(word.stem)) continue;
      note(word.stem, i, 1);
      const next = answer.words[i + 1];
      if (i + 1 < end && next.content) note(~((Math.imul(word.stem, 31) + next.stem) & 0x3fffffff), i, 2);
    }
  }
  const all = [...phrases.values()];
  const recurring = all.filter(({ score }) => score >= 2);
  return (recurring.length >= OFFERED_BY_AN_ANSWER ? recurring : all)
    .sort((a, b) => b.score - a.score)
    .slice(0, OFFERED_BY_AN_ANSWER)
    .map(({ at, length }) =>
      mentions(
        answer.words
          .slice(at, at + length)
          .map(({ text }) => text)
          .join(' '),
      ),
    );
}

/** An answer's first sentences that are long enough to hold a claim and short enough to quote. */
function pointsOf(answer: Answer): Mined[] {
  return claimsOf(answer)
    .filter(
      ({ numbers, sentence: { first, end, span, prose } }) =>
        prose && numbers.length >= 3 && end - first <= 30 && span[1] - span[0] <= 300,
    )
    .slice(0, OFFERED_BY_AN_ANSWER)
    .map(({ sentence: { span } }) =>
      makesPoint(
        answer.text
          .slice(...span)
          .replaceAll('*', '')
          .trim(),
      ),
    );
}

/**
 * Gives a miner of the criteria that most of a group's answers meet, short of all.
 * Of offers that the same answers meet, one is enough.
 */
function miner(
  figure: 'metPhrases' | 'metPoints',
  offersOf: (answer: Answer) => Mined[],
): (group: Group, most?: number) => Mined[] {
  const offersBy = perObject((answer: Answer) => {
    const checks = offersOf(answer);
    return { checks, decisions: checks.map(({ rule }) => decisionOf(rule)), alone: new Group(answer.prompt, [answer]) };
  });
  // A bit for each of an answer's offers that the other meets.
  const metBy = perPair(figure, (answer, other) => {
    const { decisions, alone } = offersBy(answer);
    return decisions.reduce((bits, decide, k) => bits | (Number(decide(other, alone)) << k), 0);
  });

  return ({ peers }, most) => {
    if (peers.length < 3) return [];
    const byPattern = new Map<number, { answer: Answer; k: number; met: number }>();
    for (const answer of peers) {
      const bits = peers.map((other) => metBy(answer, other));
      for (let k = 0; k < OFFERED_BY_AN_ANSWER; k++) {
        let pattern = 0;
        let met = 0;
        for (let i = 0; i < bits.length; i++) {
          pattern |= ((bits[i] >> k) & 1) << i;
          met += (bits[i] >> k) & 1;
        }
        if (met > 1 && met < peers.length && !byPattern.has(pattern)) byPattern.set(pattern, { answer, k, met });
      }
    }
    const best = [...byPattern.values()].sort((a, b) => b.met - a.met).slice(0, most);
    return best.map(({ answer, k }) => offersBy(answer).checks[k]);
  };
}

export const minePhrases = miner('metPhrases', phrasesOf);
export const minePoints = miner('metPoints', pointsOf);
