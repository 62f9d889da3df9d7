// All that training reads of a prompt's real answers, as one block of numbers. Blocks depend on no seed and no method.
// They pass between threads and to the disk as they are, and answers that take one never need their words or their layout.
import { chunk, sumBy } from 'es-toolkit';
import type { Job } from '../../core/job';
import { spread } from '../../core/spread';
import type { PoolRow } from '../../data/pool';
import { wordFactsOf } from '../../models/signals/word-facts';
import { offersMet, offersOf } from '../../rubric/criteria/mining';
import { ANSWER_MEASURE_NAMES } from '../../rubric/rules/measures';
import { sentenceTermsOf } from '../../rubric/text/claims';
import { Group, hashOf } from '../../rubric/text/group';
import { keepPairs, MOST_PLACES, PAIR_FIGURES } from '../../rubric/text/pairs';
import { Answer, Prompt } from '../../rubric/text/reading';

/** All that blocks are made from. No label is among it. */
export interface Texts {
  rows: { prompt: string; answers: string[] }[];
  gradeReasoning: boolean;
}

/** A front end's way to a block for each row. */
export interface Readings {
  /** Those that are at hand without reading. */
  stored(texts: Texts): Promise<Int32Array[] | undefined>;
  read(texts: Texts): Promise<Int32Array[]>;
}

export type RowReader = (texts: Texts) => Promise<Int32Array[]>;

export const textsOf = (rows: PoolRow[], gradeReasoning: boolean): Texts => ({
  rows: rows.map(({ prompt, responses }) => ({ prompt, answers: responses.map(({ text }) => text) })),
  gradeReasoning,
});

/** The number of arrays, their lengths, and then the arrays. `allocate` may give shared memory. */
export function joinArrays(
  arrays: ArrayLike<number>[],
  allocate = (size: number): Int32Array => new Int32Array(size),
): Int32Array {
  const joined = allocate(1 + arrays.length + sumBy(arrays, ({ length }) => length));
  let at = 1 + (joined[0] = arrays.length);
  arrays.forEach((array, i) => {
    joined.set(array, at);
    at += joined[1 + i] = array.length;
  });
  return joined;
}

/** Views, not copies. */
export function splitArrays(joined: Int32Array): Int32Array[] {
  const arrays: Int32Array[] = [];
  for (let i = 1, at = 1 + joined[0]; i <= joined[0]; at += joined[i++])
    arrays.push(joined.subarray(at, at + joined[i]));
  return arrays;
}

export function readAnswers({ prompt: text, answers }: Texts['rows'][number], gradeReasoning: boolean): Group {
  const prompt = new Prompt(text, { gradeReasoning });
  const real = answers.map((answer) => new Answer(prompt, answer));
  keepPairs(real);
  return new Group(prompt, real);
}

const MEASURES = ANSWER_MEASURE_NAMES.length;

function blockOf(group: Group): Int32Array {
  const { prompt, answers } = group;
  const placed = answers.slice(0, MOST_PLACES);
  const [measures, pairs] = [
    new Float64Array(answers.length * MEASURES),
    new Uint16Array(placed.length * PAIR_FIGURES),
  ];
  const arrays = answers.flatMap((answer, i) => {
    group.measures(answer);
    measures.set(answer.measures as number[], i * MEASURES);
    const facts = [hashOf(answer), answer.addedCount, answer.wordCount, Number(answer.foreign)];
    return [facts, answer.added, sentenceTermsOf(answer), offersOf(answer), wordFactsOf(answer)];
  });
  placed.forEach((answer, i) => {
    for (const other of placed) offersMet(answer, other);
    pairs.set(answer.pairs as Uint16Array, i * PAIR_FIGURES);
  });
  return joinArrays([
    prompt.vocabulary.hashes,
    new Int32Array(measures.buffer),
    new Int32Array(pairs.buffer),
    ...arrays,
  ]);
}

export const readRows: RowReader = async ({ rows, gradeReasoning }) =>
  rows.map((row) => blockOf(readAnswers(row, gradeReasoning)));

/** A prompt that has begun to number its stems keeps its own numbers, and goes on reading for itself. */
export function takeBlock({ prompt: { vocabulary }, answers }: Group, block: Int32Array): void {
  if (vocabulary.size > 0) return;
  const [hashes, measureBits, pairBits, ...arrays] = splitArrays(block);
  vocabulary.addAll(hashes);
  // These two are added to, so they are copies.
  const [measures, pairs] = [new Float64Array(measureBits.slice().buffer), new Uint16Array(pairBits.slice().buffer)];
  answers.forEach((answer, i) => {
    const [[hash, addedCount, wordCount, foreign], addedBits, sentenceTerms, offers, wordFacts] = arrays.slice(
      5 * i,
      5 * i + 5,
    );
    answer.hash = hash;
    answer.knownAddedCount = addedCount;
    answer.knownWordCount = wordCount;
    answer.knownForeign = foreign === 1;
    answer.addedBits = addedBits;
    answer.sentenceTerms = sentenceTerms;
    answer.offers = offers;
    answer.wordFacts = wordFacts;
    answer.measures = ANSWER_MEASURE_NAMES.map((_, measure) => measures[i * MEASURES + measure]);
    if (i < MOST_PLACES) answer.pairs = pairs.subarray(i * PAIR_FIGURES, (i + 1) * PAIR_FIGURES);
  });
}

const ROWS_A_TASK = 16;

export async function readInParallel(readers: RowReader[], texts: Texts, job: Job): Promise<Int32Array[]> {
  const { rows } = texts;
  const parts = await spread(
    readers,
    chunk(rows, ROWS_A_TASK),
    async (read, part, report) => {
      await report({ done: 0, total: 1 });
      return read({ ...texts, rows: part });
    },
    ({ done }) => job.report({ done: done * ROWS_A_TASK, total: rows.length, label: 'prompts read' }),
  );
  return parts.flat();
}
