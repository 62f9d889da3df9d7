import { chunk, range } from 'es-toolkit';
import type { Job } from '../core/job';
import { toJsonLines } from '../core/json';
import { Random } from '../core/random';
import type { Response } from '../data/pool';
import { splitQuestions } from '../data/questions';
import { dataAs, readData, type Data } from '../data/sources';
import { TOPICS } from '../data/starter/compose';
import type { AlpacaRow } from '../methods/alpaca/data';

const ANSWERS = 16;

// Nothing was tuned on these. Every text is different, so that no cache can answer for another.

function generatedRow(row: number): { prompt: string; responses: Required<Pick<Response, 'text' | 'quality'>>[] } {
  const random = new Random(1).at(row);
  const { prompt, points, wrong, filler } = TOPICS[row % TOPICS.length];
  const responses = range(ANSWERS).map((answer) => {
    const [right, untrue] = [random.sample(points.flat(), 1 + random.below(5)), random.sample(wrong, random.below(3))];
    const sentences = random.sample([...right, ...untrue, ...random.sample(filler, random.below(3))]);
    return { text: `${sentences.join(' ')} See note ${row}-${answer}.`, quality: right.length - 2 * untrue.length };
  });
  return { prompt: `${prompt} (Case ${row}.)`, responses };
}

/** In parts of 500 rows: the text is never held whole, and Node is slow to slice a file of many parts. */
const fileOf = (name: string, rows: number, records: (row: number) => object[]): File =>
  new File(
    chunk(range(rows), 500).map((part) => new Blob([toJsonLines(part.flatMap(records))])),
    name,
  );

/** A file in the pool format, shuffled together from the starter set's sentences. */
export const generatedFile = (prompts: number): File =>
  fileOf('generated.jsonl', prompts, (row) => [generatedRow(row)]);

/**
 * The same answers as the log of a run of 40 steps. Each prompt has five criteria of its own, which a model judges, and a
 * person too on every fourth prompt.
 */
export function generatedLog(prompts: number): File {
  return fileOf('log.jsonl', prompts, (row) => {
    const [{ prompt, responses }, random] = [generatedRow(row), new Random(3).at(row)];
    const step = Math.floor((40 * row) / prompts);
    const rubric = random.sample(TOPICS[row % TOPICS.length].points.flat(), 5).map((point) => ({
      text: `Says: ${point.slice(0, 50)} (${row})`,
      weight: 1 + random.below(5),
      ease: 3 * random.normal(),
    }));
    return responses.map(({ text: completion, quality }) => {
      const criteria = rubric.flatMap(({ text, weight, ease }) => {
        const met = ease + quality / 2 + random.normal() > 0;
        const model = { text, weight, judge: 'model', met: met !== random.next() < 0.02 };
        return row % 4 === 0 ? [model, { text, weight, judge: 'person', met }] : model;
      });
      return { step, prompt, completion, reference: quality, criteria };
    });
  });
}

/** Four tries at each task, of six tool calls each. A person has scored the first step of each try. */
export function generatedTrajectories(count: number): File {
  return fileOf('trajectories.jsonl', count, (row) => {
    const [task, random] = [row >> 2, new Random(4).at(row)];
    const { prompt, points } = TOPICS[task % TOPICS.length];
    const ids = { trajectory_id: `try ${row}`, task_id: `task ${task}` };
    const steps = range(6).map((step) => ({
      step_id: step,
      action: ['search', 'open_page'][step % 2],
      action_input: { query: `${prompt} ${random.below(4)}` },
      observation: random.next() < 0.1 ? 'Error: not found' : `${random.sample(points.flat(), 2).join(' ')} (${row})`,
    }));
    return [
      { ...ids, instruction: `${prompt} (Case ${task}.)`, outcome: random.below(2), steps },
      { ...ids, judge: 'person', step_id: 0, dimension: 'Relevance', score: 1 + random.below(5) },
    ];
  });
}

/** Rows for the Alpaca experiment, whose answers have about Alpaca's 45 words. */
export function generatedInstructions(count: number): AlpacaRow[] {
  return range(count).map((row) => {
    const { prompt, points, filler } = TOPICS[row % TOPICS.length];
    const sentences = new Random(2).at(row).sample([...points.flat(), ...filler], 3);
    return { instruction: prompt, input: `Case ${row}.`, output: sentences.join(' ') };
  });
}

export async function generatedQuestions(count: number, job: Job): Promise<Data> {
  const starter = dataAs(await readData({ name: 'starter-questions' }, job), ['questions']);
  const rows = range(count).map((row) => {
    const { question, key } = starter.rows[row % starter.rows.length];
    const paragraphs = question.paragraphs.map((paragraph, i) => ({
      ...paragraph,
      sentences: [...paragraph.sentences, `See note ${row}-${i}.`],
    }));
    return { key, question: { id: `case ${row}`, text: question.text, paragraphs } };
  });
  return { ...starter, ...splitQuestions(rows) };
}
