import { range, sumBy } from 'es-toolkit';
import { perObject } from '../../core/memo';
import { hashText } from '../../core/random';
import type { Scratch } from '../../core/scratch';
import type { Group } from '../../rubric/text/group';
import type { Answer, Prompt } from '../../rubric/text/reading';
import { FoldCounts, FOLDS } from './fold-counts';
import { EDGE, tokensOf, WIDTH } from './tokens';

const [MOST_PROMPTS, MOST_WORDS] = [5000, 1_000_000];
/** What a count is of, besides a pair of words. */
const [STEM, WORD, CLASS, CLASS_CLASS, WORD_CLASS, CLASS_WORD] = range(3, 9);

/** A prompt's answers share most of their bigrams, so the latest are remembered, in a table that fits a core's cache. */
const RECENT_BITS = 14;

const foldOf = perObject((prompt: Prompt): number => (hashText(prompt.text) >>> 8) % FOLDS);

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
  /** [folds][prompts that have a stem] */
  private readonly rarities: Float32Array[];
  /** [slots, 2]: the keys of a recent bigram's two words, and its fit and evidence. */
  private readonly bigrams = new Int32Array(2 << RECENT_BITS);
  private readonly figures = new Float64Array(2 << RECENT_BITS);

  /** `all` holds the real answers of each training prompt. */
  constructor(all: Group[]) {
    const pools = all.slice(0, MOST_PROMPTS);
    const wordsIn = (answers: Answer[]): number => sumBy(answers, ({ words }) => words.length);
    const share = MOST_WORDS / wordsIn(pools.flatMap(({ peers }) => peers));
    const taken = pools.map(({ peers }) => peers.slice(0, Math.ceil(share * peers.length)));
    this.counts = new FoldCounts(2 * wordsIn(taken.flat()));
    taken.forEach((answers, index) => this.count(answers, foldOf(pools[index].prompt), index + 1));
    this.rarities = this.totals.map(({ prompts }) =>
      Float32Array.from(range(prompts + 2), (users) => Math.max(0, 1 - Math.log(users + 1) / Math.log(prompts + 2))),
    );
  }

  private count(answers: Answer[], fold: number, prompt: number): void {
    const add = (hash: number): boolean => this.counts.add(hash, fold);
    const addOnce = (hash: number): boolean => this.counts.add(hash, fold, prompt);
    let bigrams = 0;
    for (const answer of answers) {
      for (const { content, stem } of answer.words) if (content) addOnce(key(stem, STEM));
      const tokens = tokensOf(answer);
      for (let i = 0; i < tokens.length; i += WIDTH) {
        const before = i > 0 ? tokens[i - WIDTH] : EDGE;
        const classBefore = i > 0 ? tokens[i - WIDTH + 1] : EDGE;
        const form = tokens[i];
        const wordClass = tokens[i + 1];
        if (!addOnce(key(before, form))) continue;
        bigrams++;
        add(key(form, WORD));
        add(key(wordClass, CLASS));
        add(key(key(classBefore, CLASS_CLASS), wordClass));
        add(key(key(before, WORD_CLASS), wordClass));
        add(key(key(classBefore, CLASS_WORD), form));
      }
    }
    for (const total of this.totals.toSpliced(fold, 1)) {
      total.prompts++;
      total.bigrams += bigrams;
    }
  }

  /** Only `rarity` outlasts the scratch. */
  read(answer: Answer, scratch: Scratch): WordFigures {
    const [{ counts, bigrams, figures }, { words }, fold] = [this, answer, foldOf(answer.prompt)];
    const fit = scratch.take(Float32Array, words.length);
    const evidence = scratch.take(Float32Array, words.length);
    const rarity = new Float32Array(words.length);
    const rarities = this.rarities[fold];
    // Keys can collide, and a count can then pass the number of prompts.
    for (let i = 0; i < words.length; i++)
      if (words[i].content) rarity[i] = rarities[counts.outside(key(words[i].stem, STEM), fold)] ?? 0;

    const tokens = tokensOf(answer);
    let a = EDGE;
    let c = EDGE;
    for (let i = 0; i < tokens.length; i += WIDTH) {
      const b = tokens[i];
      const d = tokens[i + 1];
      const first = key(a, c) + fold;
      const second = key(b, d);
      const slot = 2 * (key(first, second) >>> (32 - RECENT_BITS));
      if (bigrams[slot] !== (first | 0) || bigrams[slot + 1] !== second) {
        bigrams[slot] = first;
        bigrams[slot + 1] = second;
        this.score(a, c, b, d, fold, slot);
      }
      fit[tokens[i + 2]] += figures[slot];
      evidence[tokens[i + 2]] += figures[slot + 1];
      a = b;
      c = d;
    }
    return { fit, evidence, rarity };
  }

  /** Writes the fit and the evidence of word b, of class d, after word a, of class c. As many bigrams begin with a word as end with it. */
  private score(a: number, c: number, b: number, d: number, fold: number, slot: number): void {
    const { counts, figures } = this;
    const total = this.totals[fold].bigrams + 1;
    const ofA = counts.outside(key(a, WORD), fold);
    const ofB = counts.outside(key(b, WORD), fold);
    const ofC = counts.outside(key(c, CLASS), fold);
    const ofD = counts.outside(key(d, CLASS), fold);
    const byClasses = (counts.outside(key(key(c, CLASS_CLASS), d), fold) + 1) / ((ofC * ofD) / total + 1);
    let ratio = byClasses;
    if (a !== c)
      ratio *= (counts.outside(key(key(a, WORD_CLASS), d), fold) + 1) / ((ofA * ofD * byClasses) / total + 1);
    if (b !== d)
      ratio *= (counts.outside(key(key(c, CLASS_WORD), b), fold) + 1) / ((ofC * ofB * byClasses) / total + 1);
    if (a !== c && b !== d) ratio *= (counts.outside(key(a, b), fold) + 0.3) / ((ofA * ofB * ratio) / total + 0.3);
    figures[slot] = Math.max(-3, Math.min(2, Math.log(ratio)));
    figures[slot + 1] = Math.min(ofA, ofB) > 54 ? 1 : Math.log(1 + Math.min(ofA, ofB)) / 4;
  }
}
