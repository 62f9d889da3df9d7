import { range } from 'es-toolkit';
import type { Job } from '../core/job';
import { Random } from '../core/random';
import { splitQuestions } from '../data/questions';
import { dataAs, readData, type Data } from '../data/sources';
import { TOPICS } from '../data/starter/compose';
import type { AlpacaRow } from '../methods/alpaca/data';

const ANSWERS = 16;

// Nothing was tuned on these. Every text is different, so that no cache can answer for another.

/** A file in the pool format, shuffled together from the starter set's sentences. */
export function generatedFile(prompts: number): File {
  const lines = range(prompts).map((row) => {
    const random = new Random(1).at(row);
    const { prompt, points, wrong, filler } = TOPICS[row % TOPICS.length];
    const responses = range(ANSWERS).map((answer) => {
      const [right, untrue] = [
        random.sample(points.flat(), 1 + random.below(5)),
        random.sample(wrong, random.below(3)),
      ];
      const sentences = random.sample([...right, ...untrue, ...random.sample(filler, random.below(3))]);
      return { text: `${sentences.join(' ')} See note ${row}-${answer}.`, quality: right.length - 2 * untrue.length };
    });
    return `${JSON.stringify({ prompt: `${prompt} (Case ${row}.)`, responses })}\n`;
  });
  return new File(lines, 'generated.jsonl');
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
