import { sum } from '../core/statistics';
import type { Rubric } from '../rubric/criteria/criterion';
import type { Pair } from '../rubric/scoring/pairs';
import { finalAnswer, opensReasoning } from '../rubric/text/reasoning';
import type { ColumnMap } from './import/columns';
import { countedNotes } from './notes';

export interface Response {
  text: string;
  /** Higher is better, within a prompt. */
  quality?: number;
  source?: string;
  /** What a judge has already said: by criterion, the share of its weight that was earned. Null is a verdict that failed. */
  verdicts?: Record<string, number | null>;
}

export interface ChatTurn {
  role: string;
  content: string;
}

export interface PoolRow {
  /** A conversation is written out here with its roles. */
  prompt: string;
  /** Present if the prompt is a conversation of several turns. */
  messages?: ChatTurn[];
  responses: Response[];
  /** For data labelled in pairs: only these comparisons are known. */
  pairs?: Pair[];
  rubric?: Rubric;
  /** Reference answers. They are never among the responses, and never graded. */
  gold?: string[];
  /** The part of the data set, where its parts are reported apart. */
  part?: string;
}

/** A row's prompt as chat messages. */
export function messagesOf({ prompt, messages }: Pick<PoolRow, 'prompt' | 'messages'>): ChatTurn[] {
  return messages ?? [{ role: 'user', content: prompt }];
}

export interface RefusedRow {
  row: number;
  reason: string;
}

/** How someone's file was read. */
export interface ImportReport {
  /** JSONL, CSV, gzipped Parquet… */
  format: string;
  layout: string;
  /** The columns that were read, for a pool. */
  map?: ColumnMap;
  /** Every other column. `responses[].id` is a field of the items of a list. */
  unused: string[];
  /** The rest are in the data's `refused`, each with its reason. */
  rowsRead: number;
  rowsKept: number;
}

/** Prompts, each with its answers. */
export interface Pool {
  title: string;
  checksum: string;
  rows: PoolRow[];
  refused: RefusedRow[];
  /** What was counted, changed or left out on the way in, a sentence each. */
  notes: string[];
  imported?: ImportReport;
}

export interface PoolSummary extends Omit<Pool, 'rows'> {
  prompts: number;
  responses: number;
  labelled: number;
  /** The prompts that carry a rubric. */
  rubrics?: number;
}

function countRepeats({ responses }: PoolRow): number {
  // A set of texts hashes every character, and texts whose lengths all differ need none.
  if (new Set(responses.map(({ text }) => text.length)).size === responses.length) return 0;
  return responses.length - new Set(responses.map(({ text }) => text)).size;
}

export function summarisePool({ rows, notes, ...pool }: Pool): PoolSummary {
  const responses = rows.flatMap((row) => row.responses);
  const reasoned: string[] = [];
  for (const { prompt, responses: given } of rows) {
    const opened = opensReasoning(prompt);
    for (const { text } of given) {
      const answer = finalAnswer(text, opened);
      if (answer !== text) reasoned.push(answer);
    }
  }
  const rubrics = rows.filter(({ rubric }) => rubric).length;
  const counted: [number, string][] = [
    [reasoned.length, 'Answers with reasoning, which is not graded unless gradeReasoning is on'],
    [
      reasoned.filter((answer) => answer.trim() === '').length,
      'Of those, answers with nothing after the reasoning, which count as empty',
    ],
    [responses.filter(({ text }) => text.trim() === '').length, 'Empty answers, kept'],
    [sum(rows.map(countRepeats)), 'Answers that repeat another to the same prompt, kept'],
    [rows.filter((row) => row.responses.length === 0).length, 'Prompts with no answer yet, left out of runs'],
    [rows.filter(({ gold }) => gold).length, 'Prompts with a gold answer, which is a reference and is not graded'],
    [rubrics, 'Prompts with a rubric of their own'],
    [rubrics && rows.length - rubrics, 'Prompts with no rubric, checked only if one is given for all'],
  ];
  return {
    ...pool,
    notes: [...notes, ...countedNotes(counted)],
    prompts: rows.length,
    responses: responses.length,
    labelled: responses.filter(({ quality }) => quality !== undefined).length,
    rubrics,
  };
}
