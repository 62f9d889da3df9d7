import { group as groupBy } from 'd3-array';
import { count } from '../core/format';
import { Random } from '../core/random';
import { Refusal } from '../core/refusal';
import { countedNotes } from './notes';
import type { RefusedRow } from './pool';

export interface Paragraph {
  title: string;
  sentences: string[];
}

export interface Question {
  id: string;
  text: string;
  /** What a search can find. */
  paragraphs: Paragraph[];
}

/** What no agent and no rubric is shown. */
export interface AnswerKey {
  answer: string;
  /** The titles of the paragraphs that the answer rests on. */
  supporting: string[];
}

export interface KeyedQuestion {
  question: Question;
  key: AnswerKey;
}

export interface QuestionSet {
  title: string;
  checksum: string;
  rows: KeyedQuestion[];
  /** The first `test` rows are for reporting and the next `tuning` for choosing settings. The rest are trained on. */
  heldOut: { test: number; tuning: number };
  refused: RefusedRow[];
  notes: string[];
  /** It is the starter set, which a run can build anew with longer chains. */
  starter?: boolean;
}

/** The same order for every seed, since a split that moved would let tuning see test questions. */
export function shuffled(rows: KeyedQuestion[]): KeyedQuestion[] {
  return new Random(0).at('questions').sample(rows);
}

/** A run remembers about half a megabyte of what it has worked out for each question. */
const MOST_QUESTIONS = 2000;

/** A split for data that brings none: 30% for reporting and 10% for tuning. A repeat could land on both sides, and is dropped. */
export function splitQuestions(all: KeyedQuestion[]): Pick<QuestionSet, 'rows' | 'heldOut'> & { notes?: string[] } {
  const distinct = [...groupBy(all, ({ question }) => question.text).values()].map(([first]) => first);
  const rows = shuffled(distinct).slice(0, MOST_QUESTIONS);
  if (rows.length < 10) throw new Refusal(`An agent needs at least 10 questions, and there are ${rows.length}.`);
  const counted: [number, string][] = [
    [all.length - distinct.length, 'Questions that repeat another, dropped'],
    [distinct.length - rows.length, `Questions left out, as ${count(MOST_QUESTIONS)} are drawn at random`],
  ];
  const share = (part: number): number => Math.round(part * rows.length);
  return { rows, heldOut: { test: share(0.3), tuning: share(0.1) }, notes: countedNotes(counted) };
}

export function partsOf({ rows, heldOut }: QuestionSet): Record<'train' | 'tuning' | 'test', KeyedQuestion[]> {
  const end = heldOut.test + heldOut.tuning;
  return { test: rows.slice(0, heldOut.test), tuning: rows.slice(heldOut.test, end), train: rows.slice(end) };
}
