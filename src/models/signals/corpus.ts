import { range, sumBy } from 'es-toolkit';
import { perObject } from '../../core/memo';
import { hashText } from '../../core/random';
import { Scratch } from '../../core/scratch';
import type { Group } from '../../rubric/text/group';
import type { Answer, Prompt } from '../../rubric/text/reading';
import { FoldCounts, FOLDS } from './fold-counts';
import {
  BEFORE_PAUSE,
  CLASS,
  CONTENT,
  EDGE,
  ENDS_SENTENCE,
  FLAGS,
  FORM,
  PAUSE,
  PROSE,
  STEM,
  WIDTH,
  wordFactsOf,
} from './word-facts';

const [MOST_PROMPTS, MOST_WORDS] = [5000, 1_000_000];
/** What a count is of: the columns of a token's keys. */
const [WORD_WORD, OF_WORD, OF_CLASS, CLASS_CLASS, WORD_CLASS, CLASS_WORD, KEYS] = range(7);
/** Keeps the kinds apart. A stem's key takes it as it is, and each column's but the first adds the column. */
const SALT = 3;
/** A token's columns: the place of the word that it is or follows, and whether it is more than its class. */
const [PLACE, OWN_FORM] = [0, 1];

/** By the lesser of two words' counts. */
const EVIDENCE = Float64Array.from(range(56), (count) => (count > 54 ? 1 : Math.log(1 + count) / 4));

const foldOf = perObject((prompt: Prompt): number => (hashText(prompt.text) >>> 8) % FOLDS);

function key(a: number, b: number): number {
  const mixed = Math.imul(a ^ (a >>> 15), 0x9e3779b1) + b;
  return Math.imul(mixed ^ (mixed >>> 16), 0x85ebca6b);
}

/**
 * An answer's prose as the model reads it: its words, with marks for a sentence's edge and for a pause, after an edge that
 * only leads in. `keys` is [tokens, KEYS], and `tokens` is [tokens, 2].
 */
function tokenise(facts: Int32Array, scratch: Scratch): { keys: Int32Array; tokens: Int32Array } {
  let size = 1;
  for (let at = FLAGS; at < facts.length; at += WIDTH)
    size += (facts[at] & PROSE ? 1 : 0) + (facts[at] & (BEFORE_PAUSE | ENDS_SENTENCE) ? 1 : 0);
  const [keys, tokens] = [scratch.take(Int32Array, KEYS * size), scratch.take(Int32Array, 2 * size)];
  let [count, before, classBefore] = [0, EDGE, EDGE];
  const add = (form: number, wordClass: number, place: number): void => {
    const at = KEYS * count;
    keys[at + WORD_WORD] = key(before, form);
    keys[at + OF_WORD] = key(form, SALT + OF_WORD);
    keys[at + OF_CLASS] = key(wordClass, SALT + OF_CLASS);
    keys[at + CLASS_CLASS] = key(key(classBefore, SALT + CLASS_CLASS), wordClass);
    keys[at + WORD_CLASS] = key(key(before, SALT + WORD_CLASS), wordClass);
    keys[at + CLASS_WORD] = key(key(classBefore, SALT + CLASS_WORD), form);
    tokens[2 * count + PLACE] = place;
    tokens[2 * count++ + OWN_FORM] = form === wordClass ? 0 : 1;
    before = form;
    classBefore = wordClass;
  };
  add(EDGE, EDGE, 0);
  for (let i = 0, at = 0; at < facts.length; i++, at += WIDTH) {
    const flags = facts[at + FLAGS];
    if (flags & PROSE) add(facts[at + FORM], facts[at + CLASS], i);
    const mark = flags & ENDS_SENTENCE ? EDGE : flags & BEFORE_PAUSE ? PAUSE : 0;
    if (mark) add(mark, mark, i);
  }
  return { keys, tokens };
}

/** Those of the content words, in order. */
function stemKeys(facts: Int32Array, scratch: Scratch): Int32Array {
  const keys = scratch.take(Int32Array, facts.length / WIDTH);
  let count = 0;
  for (let at = 0; at < facts.length; at += WIDTH) {
    keys[count] = key(facts[at + STEM], SALT);
    count += facts[at + FLAGS] & CONTENT;
  }
  return keys.subarray(0, count);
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

  /** `all` holds the real answers of each training prompt. */
  constructor(all: Group[]) {
    const pools = all.slice(0, MOST_PROMPTS);
    const wordsIn = (answers: Answer[]): number =>
      sumBy(answers, (answer) => (answer.wordFacts ? answer.wordFacts.length / WIDTH : answer.words.length));
    const share = MOST_WORDS / wordsIn(pools.flatMap(({ peers }) => peers));
    const taken = pools.map(({ peers }) => peers.slice(0, Math.ceil(share * peers.length)));
    this.counts = new FoldCounts(2 * wordsIn(taken.flat()));
    const scratch = new Scratch();
    taken.forEach((answers, index) => this.count(answers, foldOf(pools[index].prompt), index + 1, scratch));
    this.rarities = this.totals.map(({ prompts }) =>
      Float32Array.from(range(prompts + 2), (users) => Math.max(0, 1 - Math.log(users + 1) / Math.log(prompts + 2))),
    );
  }

  private count(answers: Answer[], fold: number, prompt: number, scratch: Scratch): void {
    const { counts } = this;
    let bigrams = 0;
    for (const answer of answers) {
      scratch.clear();
      const [stems, { keys }] = [stemKeys(wordFactsOf(answer), scratch), tokenise(wordFactsOf(answer), scratch)];
      counts.fetch(stems);
      for (let i = 0; i < stems.length; i++) counts.add(stems[i], fold, prompt);
      counts.fetch(keys);
      for (let at = KEYS; at < keys.length; at += KEYS) {
        if (!counts.add(keys[at + WORD_WORD], fold, prompt)) continue;
        bigrams++;
        for (let kind = WORD_WORD + 1; kind < KEYS; kind++) counts.add(keys[at + kind], fold);
      }
    }
    for (const total of this.totals.toSpliced(fold, 1)) {
      total.prompts++;
      total.bigrams += bigrams;
    }
  }

  /** The figures last as long as the scratch. */
  read(answer: Answer, scratch: Scratch): WordFigures {
    const [facts, fold] = [wordFactsOf(answer), foldOf(answer.prompt)];
    const [fit, evidence, rarity] = range(3).map(() => scratch.take(Float32Array, facts.length / WIDTH));
    const [users, rarities] = [this.counts.outside(stemKeys(facts, scratch), fold), this.rarities[fold]];
    // Keys can collide, and a count can then pass the number of prompts.
    for (let i = 0, next = 0; i < rarity.length; i++)
      if (facts[i * WIDTH + FLAGS] & CONTENT) rarity[i] = rarities[users[next++]] ?? 0;

    const { keys, tokens } = tokenise(facts, scratch);
    const [counts, total] = [this.counts.outside(keys, fold), this.totals[fold].bigrams + 1];
    // Word b, of class d, after word a, of class c. As many bigrams begin with a word as end with it.
    for (let token = 2, at = KEYS; at < counts.length; token += 2, at += KEYS) {
      const ofA = counts[at - KEYS + OF_WORD];
      const ofB = counts[at + OF_WORD];
      const ofC = counts[at - KEYS + OF_CLASS];
      const ofD = counts[at + OF_CLASS];
      const ownA = tokens[token - 2 + OWN_FORM];
      const ownB = tokens[token + OWN_FORM];
      const byClasses = (counts[at + CLASS_CLASS] + 1) / ((ofC * ofD) / total + 1);
      let ratio = byClasses;
      if (ownA) ratio *= (counts[at + WORD_CLASS] + 1) / ((ofA * ofD * byClasses) / total + 1);
      if (ownB) ratio *= (counts[at + CLASS_WORD] + 1) / ((ofC * ofB * byClasses) / total + 1);
      if (ownA & ownB) ratio *= (counts[at + WORD_WORD] + 0.3) / ((ofA * ofB * ratio) / total + 0.3);
      fit[tokens[token + PLACE]] += Math.max(-3, Math.min(2, Math.log(ratio)));
      evidence[tokens[token + PLACE]] += EVIDENCE[Math.min(ofA, ofB, EVIDENCE.length - 1)];
    }
    return { fit, evidence, rarity };
  }
}
