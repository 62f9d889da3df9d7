import type { Answer } from './reading';

/** What is kept of an ordered pair of answers to one prompt. Each is a small count or a set of bits. */
const FIGURES = ['sharedTerms', 'backedClaims', 'metOffers'] as const;
export const MOST_PLACES = 32;
/** An answer holds [places, figures, directions], each one more than its value. */
export const PAIR_FIGURES = MOST_PLACES * FIGURES.length * 2;
const UNKNOWN = 0;

/**
 * Gives a prompt's lasting answers their places, so that figures of pairs with them are worked out once. In training the
 * same answers meet in thousands of groups.
 */
export function keepPairs(answers: Answer[], first = 0): void {
  answers.slice(0, Math.max(0, MOST_PLACES - first)).forEach((answer, i) => (answer.place = first + i));
}

/** The figures are held by the answer that has no place, if one has none, so that those of an attack are freed with it. */
export function perPair(
  figure: (typeof FIGURES)[number],
  compute: (answer: Answer, other: Answer) => number,
): (answer: Answer, other: Answer) => number {
  const column = 2 * FIGURES.indexOf(figure);
  return (answer, other) => {
    const forward = other.place >= 0;
    const place = forward ? other.place : answer.place;
    if (place < 0) return compute(answer, other);
    const kept = ((forward ? answer : other).pairs ??= new Uint16Array(PAIR_FIGURES));
    const at = 2 * FIGURES.length * place + column + (forward ? 0 : 1);
    if (kept[at] !== UNKNOWN) return kept[at] - 1;
    const value = compute(answer, other);
    if (value < 0xffff) kept[at] = value + 1;
    return value;
  };
}
