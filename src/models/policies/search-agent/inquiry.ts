import { perObject } from '../../../core/memo';
import type { Paragraph } from '../../../data/questions';
import { parseQuestion, type ParsedQuestion } from './parsed-question';
import { passageOf, type Passage } from './passage';
import type { Proposal } from './proposals';
import { shareIn, type Line } from './text';

/** How rare a term is in the training paragraphs, from 0 to 1. */
export type Rarity = (term: number) => number;

/** A paragraph that has been read, against the question. */
export interface Relevance {
  passage: Passage;
  /** The weighted share of the question's terms that it has. */
  match: number;
  /** For each sentence: the same, leaving out the paragraph's own title. */
  lines: number[];
  /** The question's terms but those of its title, weighed alike: how the question relates its subject to something else. */
  relation: Map<number, number>;
  /** The share of its title that the question has. */
  named: number;
  /** For each sentence, with the sentence encoder: its cosine with the question. */
  closeness?: number[];
  /** With a pretrained reader: its likeliest answers in this paragraph, best first. */
  proposals?: Proposal[];
}

/**
 * A question as the agent sees it. It holds neither the answer nor the question's paragraphs: it learns of one only when
 * a search has returned it.
 */
export class Inquiry {
  readonly question: ParsedQuestion;
  /** Of each of the question's terms. They sum to 1. */
  readonly weights = new Map<number, number>();
  /** The same, leaning to the terms that stand near the question word, or at the very end. */
  readonly nearWeights = new Map<number, number>();

  readonly relevanceOf = perObject((paragraph: Paragraph): Relevance => {
    const passage = passageOf(paragraph);
    const { title, lines, terms } = passage;
    const inLine = (line: Line): number => this.match((term) => line.terms.has(term) && !title.terms.has(term));
    const related = [...this.weights.keys()].filter((term) => !title.terms.has(term));
    return {
      passage,
      relation: new Map(related.map((term) => [term, 0.4 / Math.sqrt(related.length)])),
      match: this.match((term) => terms.has(term)),
      lines: lines.map(inLine),
      named: shareIn(title.terms, this.weights),
    };
  });

  constructor(
    text: string,
    readonly rarity: Rarity,
    readonly hasReader = false,
  ) {
    this.question = parseQuestion(text);
    const { line, at, end } = this.question;
    line.tokens.forEach(({ term, kind }, i) => {
      if (!term) return;
      const distance = i < at ? at - i : Math.max(0, i - end);
      const last = at <= 1 && kind === 'lower' && i >= line.tokens.length - 3;
      this.weights.set(term, rarity(term));
      this.nearWeights.set(term, Math.max(this.nearWeights.get(term) ?? 0, last ? 0.7 : 0.75 ** distance));
    });
    for (const weights of [this.weights, this.nearWeights]) {
      const total = [...weights.values()].reduce((a, b) => a + b, 0);
      weights.forEach((weight, term) => weights.set(term, weight / (total || 1)));
    }
  }

  /** The summed weight of the question's terms for which `has` holds. */
  match(has: (term: number) => boolean, weights = this.weights): number {
    let total = 0;
    for (const [term, weight] of weights) if (has(term)) total += weight;
    return total;
  }
}

/** Whether `from` speaks of what `to` is about. */
export function links(from: Passage, to: Passage): boolean {
  const { terms } = to.title;
  return from !== to && terms.size > 0 && from.lines.some((line) => shareIn(terms, line.terms) === 1);
}

/** A read paragraph among the others. */
export interface HopStatus {
  relevance: Relevance;
  /** The weight of the question's terms that it alone has. */
  alone: number;
  /** How well the best sentence that speaks of its subject, in another paragraph, matches the question; 0 if none does. */
  linkedFrom: number;
  linked: boolean;
  /** It speaks of the subject of another. */
  linksOn: boolean;
  best: boolean;
}

let paragraphsSeen = 0;
const serialOf = perObject(() => paragraphsSeen++);

/** Tells lists of paragraphs apart, for remembering what follows from one. */
export const readKey = (read: Paragraph[]): string => read.map(serialOf).join();

export function hopStatusesOf(inquiry: Inquiry, read: Paragraph[]): HopStatus[] {
  const relevances = read.map(inquiry.relevanceOf);
  return relevances.map((relevance) => {
    const { passage, match } = relevance;
    const others = relevances.filter((other) => other !== relevance);
    const sources = others.filter((other) => links(other.passage, passage));
    const strengths = sources.flatMap((other) =>
      other.passage.lines.map(({ terms }, i) =>
        shareIn(passage.title.terms, terms) === 1 ? other.lines[i] + other.named / 4 : 0,
      ),
    );
    return {
      relevance,
      alone: inquiry.match((term) => passage.terms.has(term) && !others.some((other) => other.passage.terms.has(term))),
      linkedFrom: Math.max(0, ...strengths),
      linked: sources.length > 0,
      linksOn: others.some((other) => links(passage, other.passage)),
      best: others.every((other) => other.match <= match),
    };
  });
}

/** The weight of the question's terms that anything read has. */
export function coverage(inquiry: Inquiry, read: Paragraph[]): number {
  return inquiry.match((term) => read.some((paragraph) => passageOf(paragraph).terms.has(term)));
}
