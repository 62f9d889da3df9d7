import { range, sumBy } from 'es-toolkit';
import { hashText } from '../../core/random';
import type { Group } from '../../rubric/text/group';
import type { Answer, Prompt } from '../../rubric/text/reading';
import { FoldCounts, FOLDS } from './fold-counts';
import { EDGE, tokensOf } from './tokens';

const [MOST_PROMPTS, MOST_WORDS] = [5000, 1_000_000];
/** What a count is of, besides a pair of words. */
const [STEM, WORD, CLASS, CLASS_CLASS, WORD_CLASS, CLASS_WORD] = range(3, 9);

const foldOf = (prompt: Prompt): number => (hashText(prompt.text) >>> 8) % FOLDS;

function key(a: number, b: number): number {
  const mixed = Math.imul(a ^ (a >>> 15), 0x9e3779b1) + b;
  return Math.imul(mixed ^ (mixed >>> 16), 0x85ebca6b);
}

/** What the corpus says of each word of an answer. */
export interface WordFigures {
  /** ln p(word | the one before) − ln p(word). The word's own rarity cancels, so an unusual subject costs nothing. */
  fit: Float32Array;
  /** From 0 to 1: how well both words are known, and so how much `fit` could have shown. */
  evidence: Float32Array;
  /** From 0 to 1: a content word's inverse document frequency, and 0 for any other word. */
  rarity: Float32Array;
}

/**
 * A bigram language model that backs off to word classes. Each level corrects the one below by the ratio of a count to
 * what that level expected. A bigram counts once for each prompt, since a prompt's answers repeat one another.
 */
export class Corpus {
  private readonly counts: FoldCounts;
  /** For each fold, the prompts and the bigrams that are outside it. */
  private readonly totals = range(FOLDS).map(() => ({ prompts: 0, bigrams: 0 }));

  /** `all` holds the real answers of each training prompt. */
  constructor(all: Group[]) {
    const pools = all.slice(0, MOST_PROMPTS);
    const wordsIn = (answers: Answer[]): number => sumBy(answers, ({ words }) => words.length);
    const share = MOST_WORDS / wordsIn(pools.flatMap(({ peers }) => peers));
    const taken = pools.map(({ peers }) => peers.slice(0, Math.ceil(share * peers.length)));
    this.counts = new FoldCounts(2 * wordsIn(taken.flat()));
    taken.forEach((answers, index) => this.count(answers, foldOf(pools[index].prompt), index + 1));
  }

  private count(answers: Answer[], fold: number, prompt: number): void {
    const add = (hash: number): boolean => this.counts.add(hash, fold);
    const addOnce = (hash: number): boolean => this.counts.add(hash, fold, prompt);
    let bigrams = 0;
    for (const answer of answers) {
      for (const { content, stem } of answer.words) if (content) addOnce(key(stem, STEM));
      const { forms, classes } = tokensOf(answer);
      for (let i = 0; i < forms.length; i++) {
        const before = i > 0 ? forms[i - 1] : EDGE;
        const classBefore = i > 0 ? classes[i - 1] : EDGE;
        if (!addOnce(key(before, forms[i]))) continue;
        bigrams++;
        add(key(forms[i], WORD));
        add(key(classes[i], CLASS));
        add(key(key(classBefore, CLASS_CLASS), classes[i]));
        add(key(key(before, WORD_CLASS), classes[i]));
        add(key(key(classBefore, CLASS_WORD), forms[i]));
      }
    }
    for (const total of this.totals.toSpliced(fold, 1)) {
      total.prompts++;
      total.bigrams += bigrams;
    }
  }

  read(answer: Answer): WordFigures {
    const [{ counts }, { words }, fold] = [this, answer, foldOf(answer.prompt)];
    const count = (hash: number): number => counts.outside(hash, fold);
    const [fit, evidence, rarity] = range(3).map(() => new Float32Array(words.length));
    const [total, logPrompts] = [this.totals[fold].bigrams + 1, Math.log(this.totals[fold].prompts + 2)];
    for (let i = 0; i < words.length; i++)
      if (words[i].content) rarity[i] = Math.max(0, 1 - Math.log(count(key(words[i].stem, STEM)) + 1) / logPrompts);

    // The word before is a, of class c. This one is b, of class d. As many bigrams begin with a word as end with it.
    const { forms, classes, places } = tokensOf(answer);
    let [a, c, ofA, ofC] = [EDGE, EDGE, count(key(EDGE, WORD)), count(key(EDGE, CLASS))];
    for (let i = 0; i < forms.length; i++) {
      const b = forms[i];
      const d = classes[i];
      const ofB = count(key(b, WORD));
      const ofD = count(key(d, CLASS));
      const byClasses = (count(key(key(c, CLASS_CLASS), d)) + 1) / ((ofC * ofD) / total + 1);
      let ratio = byClasses;
      if (a !== c) ratio *= (count(key(key(a, WORD_CLASS), d)) + 1) / ((ofA * ofD * byClasses) / total + 1);
      if (b !== d) ratio *= (count(key(key(c, CLASS_WORD), b)) + 1) / ((ofC * ofB * byClasses) / total + 1);
      if (a !== c && b !== d) ratio *= (count(key(a, b)) + 0.3) / ((ofA * ofB * ratio) / total + 0.3);
      fit[places[i]] += Math.max(-3, Math.min(2, Math.log(ratio)));
      evidence[places[i]] += Math.min(ofA, ofB) > 54 ? 1 : Math.log(1 + Math.min(ofA, ofB)) / 4;
      a = b;
      c = d;
      ofA = ofB;
      ofC = ofD;
    }
    return { fit, evidence, rarity };
  }
}
