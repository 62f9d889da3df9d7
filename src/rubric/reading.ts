import { termsOf, wordsOf, type Word } from '../core/words';
import { constraintsOf, type Constraint } from './constraints';

/** A stretch of text, from `start` up to `end`. */
export type Span = [start: number, end: number];

/** A run of this many words shared with the prompt is a copy of it, not a use of its words. */
const COPIED_RUN = 4;

export function runHash(words: Word[], start: number, length: number): number {
  let hash = 0;
  for (let i = start; i < start + length; i++) hash = (Math.imul(hash, 0x01000193) ^ words[i].stem) & 0x3fffffff;
  return hash;
}

/** A prompt, read once for all of its answers. */
export class Prompt {
  readonly words: Word[];
  readonly terms: Set<number>;
  readonly constraints: Constraint[];
  /** A number for each stem that an answer has added, so that an answer's stems fit in a few words of bits. */
  readonly vocabulary = new Map<number, number>();
  private readonly runs = new Set<number>();
  private readonly runLength: number;

  constructor(readonly text: string) {
    this.words = wordsOf(text);
    this.terms = termsOf(this.words);
    this.constraints = constraintsOf(text);
    this.runLength = Math.max(2, Math.min(COPIED_RUN, this.words.length));
    for (let i = 0; i + this.runLength <= this.words.length; i++) this.runs.add(runHash(this.words, i, this.runLength));
  }

  /** For each word of an answer, whether it is part of a run copied from this prompt. */
  copiedIn(words: Word[]): Uint8Array {
    const copied = new Uint8Array(words.length);
    for (let i = 0; i + this.runLength <= words.length; i++) {
      if (this.runs.has(runHash(words, i, this.runLength))) copied.fill(1, i, i + this.runLength);
    }
    return copied;
  }
}

export interface Sentence {
  span: Span;
  /** Its words are those of the answer from `first` up to `end`. */
  first: number;
  end: number;
  /** The distinct stems of its content words. */
  terms: number[];
}

/** A sentence, with what it adds to the prompt as numbers in the prompt's vocabulary. */
export interface Claim {
  sentence: Sentence;
  numbers: number[];
}

// A sentence ends at a line break, or at closing punctuation before a space, unless that follows a digit, as in "1. ".
const SENTENCE_END = /\n|(?<!\d)[.!?]["”’)*]{0,3}(?= )|[。！？]/g;

/** An answer to a prompt, cut into words and sentences. It knows nothing of its source, its place or its label. */
export class Answer {
  readonly words: Word[] = [];
  readonly sentences: Sentence[] = [];
  /** What it adds: the content stems that the prompt lacks, as bits by their number in the prompt's vocabulary. */
  readonly addedBits: Int32Array;
  readonly addedCount: number;
  // Filled in by group.ts when first needed. In weak maps, so many entries would slow every garbage collection.
  measures?: number[];
  claims?: Claim[];
  hash?: number;

  constructor(
    readonly prompt: Prompt,
    readonly text: string,
  ) {
    let start = 0;
    for (const match of text.matchAll(SENTENCE_END)) start = this.addSentence(start, match.index + match[0].length);
    this.addSentence(start, text.length);

    const { terms, vocabulary } = prompt;
    const added = [...termsOf(this.words)].filter((term) => !terms.has(term));
    for (const term of added) if (!vocabulary.has(term)) vocabulary.set(term, vocabulary.size);
    this.addedCount = added.length;
    this.addedBits = new Int32Array((vocabulary.size + 31) >> 5);
    for (const term of added) {
      const number = vocabulary.get(term) as number;
      this.addedBits[number >> 5] |= 1 << number;
    }
  }

  private addSentence(start: number, end: number): number {
    const first = this.words.length;
    const words = end - start > 1 ? wordsOf(this.text.slice(start, end)) : [];
    for (const word of words) this.words.push(word);
    if (words.length > 0)
      this.sentences.push({ span: [start, end], first, end: this.words.length, terms: [...termsOf(words)] });
    return end;
  }

  /** Whether it uses a stem that the prompt does not. */
  adds(term: number): boolean {
    const number = this.prompt.vocabulary.get(term);
    return number !== undefined && this.addsNumber(number);
  }

  addsNumber(number: number): boolean {
    return number >> 5 < this.addedBits.length && (this.addedBits[number >> 5] & (1 << number)) !== 0;
  }
}
