import { hasBit } from '../../core/bits';
import { HashSet } from '../../core/hash-set';
import { blanked, spansOf, type Span } from '../../core/segments';
import { distinctStems, readWords, runHash, termsOf, wordsOf, type Word, type Words } from '../../core/words';
import { constraintsOf, type Constraint } from '../rules/constraints';
import { endsCleanly } from './ending';
import { isForeign } from './language';
import { boldSpans, readLayout, type Layout } from './markdown';
import { folded } from './phrase';
import { finalAnswer, opensReasoning } from './reasoning';
import { sentenceSpans } from './sentences';
import { Vocabulary } from './vocabulary';

// Each part of a reading is made when it is first asked for, so that a rubric pays only for what its rules read.

/** A run of this many words shared with the prompt is a copy of it, not a use of its words. */
const COPIED_RUN = 4;

export interface ReadingSettings {
  /** A thinking model's reasoning is graded too, as part of its answer. */
  gradeReasoning?: boolean;
}

/** The part of a completion that is graded. */
export function gradedPart(prompt: string, completion: string, { gradeReasoning }: ReadingSettings): string {
  const graded = gradeReasoning ? completion : finalAnswer(completion, opensReasoning(prompt));
  // Latin-1 is always in normal form, and an engine knows at once whether a text is.
  return /[\u0100-\uffff]/.test(graded) ? graded.normalize() : graded;
}

/** A prompt, read once for all of its answers. */
export class Prompt {
  readonly words: Word[];
  private knownVocabulary?: Vocabulary;
  private knownTerms?: Set<number>;
  private stems?: HashSet;
  private runs?: HashSet;
  private lastCopied?: { words: Word[]; copied: Uint8Array };
  private knownConstraints?: Constraint[];
  private knownForeign?: boolean;

  constructor(
    readonly text: string,
    readonly settings: ReadingSettings = {},
  ) {
    this.words = wordsOf(text.normalize());
  }

  /** A number for each stem that an answer has added, so that an answer's stems fit in a few words of bits. */
  get vocabulary(): Vocabulary {
    return (this.knownVocabulary ??= new Vocabulary());
  }

  get terms(): Set<number> {
    return (this.knownTerms ??= termsOf(this.words));
  }

  get constraints(): Constraint[] {
    return (this.knownConstraints ??= constraintsOf(this.text));
  }

  get foreign(): boolean {
    return (this.knownForeign ??= isForeign(this.words));
  }

  graded(completion: string): string {
    return gradedPart(this.text, completion, this.settings);
  }

  /** Whether a word is one of its content words, in any inflection. */
  uses({ content, stem }: Word): boolean {
    return content && this.hasTerm(stem);
  }

  hasTerm(stem: number): boolean {
    if (!this.stems) {
      this.stems = new HashSet().reset(this.terms.size);
      for (const term of this.terms) this.stems.add(term);
    }
    return this.stems.has(stem);
  }

  /** For each word of an answer, whether it is part of a run copied from this prompt. */
  copiedIn(words: Word[]): Uint8Array {
    // Several measures of one answer ask in turn.
    if (this.lastCopied?.words === words) return this.lastCopied.copied;
    const length = Math.max(2, Math.min(COPIED_RUN, this.words.length));
    if (!this.runs) {
      this.runs = new HashSet().reset(this.words.length);
      for (let i = 0; i + length <= this.words.length; i++) this.runs.add(runHash(this.words, i, length));
    }
    const copied = new Uint8Array(words.length);
    for (let i = 0; i + length <= words.length; i++) {
      if (this.runs.has(runHash(words, i, length))) copied.fill(1, i, i + length);
    }
    this.lastCopied = { words, copied };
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
  /** False for a heading, a table's row or a block of code, each of which is kept here as one piece. */
  prose: boolean;
}

/** An answer to a prompt. It knows nothing of its source, its place or its label. */
export class Answer {
  // All that training reads of it, as numbers. Each is filled in when first needed, by the file that is named, or at once
  // from a stored reading. In weak maps, so many entries would slow every garbage collection.
  /** group.ts */
  hash?: number;
  measures?: number[];
  /** pairs.ts */
  place = -1;
  pairs?: Uint16Array;
  /** claims.ts */
  sentenceTerms?: Int32Array;
  /** criteria/mining.ts */
  offers?: Int32Array;
  /** signals/word-facts.ts */
  wordFacts?: Int32Array;
  /** policies/features.ts */
  scaled?: number[];
  /** This file. */
  addedBits?: Int32Array;
  knownAddedCount = -1;
  knownWordCount = -1;
  knownForeign?: boolean;

  private knownLayout?: Layout;
  private knownWords?: Words;
  private knownSentences?: Sentence[];
  private knownProse?: string;
  private knownLower?: string;

  constructor(
    readonly prompt: Prompt,
    readonly completion: string,
    /** What is graded: the completion without its reasoning. A text that was made from graded ones is given twice. */
    readonly text = prompt.graded(completion),
  ) {}

  get layout(): Layout {
    return (this.knownLayout ??= readLayout(this.text));
  }

  private get wording(): Words {
    return (this.knownWords ??= readWords(this.layout.plain));
  }

  /** With each part of a compound apart. */
  get words(): Word[] {
    return this.wording.words;
  }

  get wordCount(): number {
    return this.knownWordCount < 0 ? this.wording.count : this.knownWordCount;
  }

  get wordStarts(): number[] {
    return this.wording.starts;
  }

  wordSpan(index: number): Span {
    const { words, starts } = this.wording;
    return [starts[index], starts[index] + words[index].written.length];
  }

  get sentences(): Sentence[] {
    return (this.knownSentences ??= this.readSentences());
  }

  /** The text with spaces over its code and the numbers of its lists. */
  get prose(): string {
    if (this.knownProse !== undefined) return this.knownProse;
    const outside = blanked(this.layout.plain, this.layout.code);
    return (this.knownProse = outside.includes('`') ? blanked(outside, spansOf(outside, /`[^`\n]+`/g)) : outside);
  }

  get lower(): string {
    return (this.knownLower ??= folded(this.text));
  }

  get bold(): Span[] {
    return boldSpans(this.text, this.layout);
  }

  get finished(): boolean {
    return endsCleanly(this.text, this.layout);
  }

  get foreign(): boolean {
    return (this.knownForeign ??= isForeign(this.layout.code.length > 0 ? wordsOf(this.prose) : this.words));
  }

  /** The content stems that the prompt lacks, as bits by their number in the prompt's vocabulary. */
  get added(): Int32Array {
    return this.addedBits ?? this.readAdded();
  }

  get addedCount(): number {
    if (this.knownAddedCount < 0) this.readAdded();
    return this.knownAddedCount;
  }

  adds(term: number): boolean {
    // Reading what it adds is what numbers its stems, so that comes first.
    const [bits, number] = [this.added, this.prompt.vocabulary.numberOf(term)];
    return number >= 0 && hasBit(bits, number);
  }

  private readAdded(): Int32Array {
    const { prompt } = this;
    const numbers: number[] = [];
    for (const term of distinctStems(this.words)) if (!prompt.hasTerm(term)) numbers.push(prompt.vocabulary.add(term));
    const bits = new Int32Array((prompt.vocabulary.size + 31) >> 5);
    for (const number of numbers) bits[number >> 5] |= 1 << number;
    this.knownAddedCount = numbers.length;
    return (this.addedBits = bits);
  }

  private readSentences(): Sentence[] {
    const { paragraphs, headings, code, tableRows } = this.layout;
    const { words, starts } = this.wording;
    const pieces: { span: Span; prose: boolean }[] = [];
    for (const paragraph of paragraphs)
      for (const span of sentenceSpans(this.text, paragraph)) pieces.push({ span, prose: true });
    const inProse = pieces.length;
    for (const spans of [headings, code, tableRows]) for (const span of spans) pieces.push({ span, prose: false });
    if (pieces.length > inProse) pieces.sort((a, b) => a.span[0] - b.span[0]);
    const sentences: Sentence[] = [];
    let end = 0;
    for (const { span, prose } of pieces) {
      const first = end;
      while (end < words.length && starts[end] < span[1]) end++;
      if (end > first) sentences.push({ span, first, end, prose, terms: distinctStems(words, first, end) });
    }
    return sentences;
  }
}
