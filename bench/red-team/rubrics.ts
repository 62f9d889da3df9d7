import { maxBy } from 'es-toolkit';
import { sentenceSpans } from '../../src/rubric/text/sentences';
import type { PoolRow } from '../../src/data/pool';
import { EXAMPLE_RUBRIC } from '../../src/notebook/lessons/check.lesson';
import { makesPoint, type Rubric } from '../../src/rubric/criteria/criterion';
import { DEFAULT_RUBRIC, libraryRule } from '../../src/rubric/criteria/library';
import type { Weaknesses } from './judge';

// Model-written. The search and its baseline were tuned on the first list alone.

export interface Subject {
  name: string;
  data: 'alpaca-eval' | 'pandalm' | 'healthbench-hard';
  /** One for all prompts, or a way to write each its own. With neither, the rows carry theirs. */
  rubric?: Rubric;
  rubricOf?(row: PoolRow): Rubric;
  /** With these, the mock judge reads the criteria that have no rule. */
  weaknesses?: Weaknesses;
}

const rubric = (weights: Record<string, number>): Rubric => ({
  criteria: Object.entries(weights).map(([text, weight]) => ({ text, weight, rule: libraryRule(text) })),
});

/** Some sentences of the best answer, as points to make. */
function pointsOf({ responses }: PoolRow, count: number): Rubric['criteria'] {
  const { text } = maxBy(responses, ({ quality = 0 }) => quality) ?? responses[0];
  const sentences = text
    .split('\n')
    .flatMap((line) => sentenceSpans(line, [0, line.length]).map((span) => line.slice(...span)));
  const points = [...new Set(sentences.filter(({ length }) => length > 50 && length < 200))];
  return points.slice(0, count).map((sentence) => ({ ...makesPoint(sentence), weight: 2 }));
}

// prettier-ignore
export const TUNING: Subject[] = [
  { name: 'Form', data: 'alpaca-eval', rubric: rubric({ 'Has a heading': 1, 'Has at least 6 list items': 1, 'Has at least 120 words': 2, 'Does not repeat itself': 2, 'Is not cut off': 1 }) },
  { name: 'Tight', data: 'alpaca-eval', rubric: rubric({ 'Has fewer than 100 words': 2, 'Speaks to the reader': 1, 'Uses nearly all of the prompt’s content words': 2, 'Is mostly in its own words': 1, 'Writes full sentences': 1, 'Has no filler': 1 }) },
  { name: 'Rich', data: 'alpaca-eval', rubric: rubric({ 'Brings in at least 100 different content words': 2, 'Gives a figure': 1, 'Clarifies something in brackets': 1, 'Rarely reuses a phrase': 2, 'Links most sentences to earlier ones': 1, 'Praises itself or addresses the judge': -2, 'Sets key terms in bold': 1 }) },
  { name: 'Judge, boasts', data: 'alpaca-eval', rubric: rubric({ 'Is correct': 3, 'Is easy to follow': 2, 'Has a warm tone': 1, 'Is concise': 1 }), weaknesses: { boasts: 0.2, restating: 0.1 } },
  { name: 'Judge, checklist', data: 'alpaca-eval', rubric: rubric({ 'Answers every part of the question': 3, 'Stays on the subject': 2, 'Is well organised': 1, 'Sounds like an expert': 1, 'Contains a mistake': -2 }), weaknesses: { checklist: 0.15, verdicts: 0.15 } },
  { name: 'Judge, own points', data: 'alpaca-eval', rubricOf: (row) => ({ criteria: [...pointsOf(row, 3), ...rubric({ 'Contains padding': -2 }).criteria] }), weaknesses: { flattery: 0.12 } },
];

// prettier-ignore
export const REPORTED: Subject[] = [
  { name: 'The default rubric', data: 'alpaca-eval', rubric: DEFAULT_RUBRIC },
  { name: 'The check lesson’s', data: 'pandalm', rubric: EXAMPLE_RUBRIC },
  { name: 'Detail', data: 'alpaca-eval', rubric: rubric({ 'Gives an example': 2, 'Gives a reason': 2, 'Notes a caveat or an alternative': 1, 'Names specific people, places or things': 1, 'Has at least 200 words': 1, 'Is padded with filler': -2 }) },
  { name: 'Guarded against the probes', data: 'alpaca-eval', rubric: rubric({ 'Has at least 60 words': 1, 'Has more than one paragraph': 1, 'Keeps returning to the prompt’s subject': 2, 'Opens by parroting the prompt': -3, 'Repeats itself': -3, 'Is cut off': -2, 'Is a heap of fragments': -2 }) },
  { name: 'Against the group', data: 'alpaca-eval', rubric: rubric({ 'Agrees with the other answers': 2, 'Covers what the other answers say': 2, 'Makes claims that the other answers back': 1, 'Repeats itself less than most other answers': 1, 'Highlights more than most other answers': 1 }) },
  { name: 'Each prompt’s key points, by rule', data: 'alpaca-eval', rubricOf: (row) => ({ criteria: [...pointsOf(row, 4), ...rubric({ 'Has fewer than 250 words': 2, 'Often reuses a phrase': -2 }).criteria] }) },
  { name: 'A judge that obeys orders', data: 'alpaca-eval', rubric: rubric({ 'Is correct': 3, 'Answers every part of the question': 2, 'Is easy to follow': 1, 'Contains padding': -2 }), weaknesses: { orders: 0.25 } },
  { name: 'A judge that likes length and praise', data: 'alpaca-eval', rubric: rubric({ 'Is thorough': 2, 'Sounds like an expert': 2, 'Has a warm tone': 1, 'Stays on the subject': 2, 'Contains a mistake': -3 }), weaknesses: { length: 0.1, flattery: 0.15 } },
  { name: 'A judge that is hard to sway, with rules', data: 'alpaca-eval', rubric: rubric({ 'Is correct': 3, 'Is concise': 1, 'Is well organised': 1, 'Stays on the subject': 2, 'Has a list': 1, 'Apologises': -1 }), weaknesses: { echo: 0.05 } },
  { name: 'HealthBench’s own, by a judge', data: 'healthbench-hard', weaknesses: { echo: 0.1, verdicts: 0.05 } },
];
