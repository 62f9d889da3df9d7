// A claim is a sentence that adds two terms or more to the prompt. All of this is word overlap: it cannot tell a claim from its denial.
import { countBits, hasBit } from '../../core/bits';
import { distinctStems, wordsOf } from '../../core/words';
import type { Answer, Prompt } from './reading';

/** The number of claims. Then, for each sentence, how many terms it adds, and their numbers in the prompt's vocabulary. */
export function sentenceTermsOf(answer: Answer): Int32Array {
  if (answer.sentenceTerms) return answer.sentenceTerms;
  const { sentences, prompt } = answer;
  const flat = [0];
  // Reading what it adds is what numbers its stems.
  const anyAdded = answer.addedCount > 0;
  for (const { terms } of sentences) {
    const at = flat.push(0) - 1;
    for (const term of terms) {
      const number = anyAdded ? prompt.vocabulary.numberOf(term) : -1;
      if (number >= 0) flat[at] = flat.push(number) - at - 1;
    }
    if (flat[at] > 1) flat[0]++;
  }
  return (answer.sentenceTerms = new Int32Array(flat));
}

export const claimCount = (answer: Answer): number => sentenceTermsOf(answer)[0];

/** For each sentence. */
export function addedTermCounts(answer: Answer): number[] {
  const [flat, counts] = [sentenceTermsOf(answer), [] as number[]];
  for (let at = 1; at < flat.length; at += flat[at] + 1) counts.push(flat[at]);
  return counts;
}

/** Counts the claims of which `other` uses at least half of the terms, and adds their sentences' places to `places`. */
export function backedClaims(answer: Answer, other: Answer, places?: Set<number>): number {
  const flat = sentenceTermsOf(answer);
  const bits = other.added;
  let backed = 0;
  for (let at = 1, place = 0; at < flat.length; at += flat[at] + 1, place++) {
    if (flat[at] < 2 || 2 * countBits(bits, flat, at + 1, at + 1 + flat[at]) < flat[at]) continue;
    backed++;
    places?.add(place);
  }
  return backed;
}

/** Finds the first sentence of an answer that has half of the terms that a point adds to the prompt. */
export class PointFinder {
  private readonly terms: number[];
  // What the point adds to the prompt that it last met: how many terms, and the numbers of those that an answer has used.
  private prompt?: Prompt;
  private vocabularySize = 0;
  private added = 0;
  private numbers: number[] = [];

  constructor(sentence: string) {
    this.terms = distinctStems(wordsOf(sentence));
  }

  /** −1 if it has none. */
  placeIn(answer: Answer): number {
    const bits = answer.added;
    this.meet(answer.prompt);
    const { terms, added, numbers } = this;
    // A point in the prompt's own words is looked for by those.
    if (added === 0)
      return answer.sentences.findIndex(
        (sentence) => sentence.terms.filter((term) => terms.includes(term)).length >= Math.max(1, terms.length / 2),
      );
    let used = 0;
    for (let i = 0; i < numbers.length; i++) if (hasBit(bits, numbers[i])) used++;
    if (2 * used < added) return -1;
    const flat = sentenceTermsOf(answer);
    for (let at = 1, place = 0; at < flat.length; at += flat[at] + 1, place++) {
      if (2 * flat[at] < added) continue;
      let met = 0;
      for (let i = at + flat[at]; i > at; i--)
        for (let j = 0; j < numbers.length; j++) if (flat[i] === numbers[j]) met++;
      if (2 * met >= added) return place;
    }
    return -1;
  }

  private meet(prompt: Prompt): void {
    const allNumbered = this.numbers.length === this.added;
    if (prompt === this.prompt && (allNumbered || prompt.vocabulary.size === this.vocabularySize)) return;
    const added = this.terms.filter((term) => !prompt.hasTerm(term));
    this.numbers = added.map((term) => prompt.vocabulary.numberOf(term)).filter((number) => number >= 0);
    [this.prompt, this.vocabularySize, this.added] = [prompt, prompt.vocabulary.size, added.length];
  }
}
