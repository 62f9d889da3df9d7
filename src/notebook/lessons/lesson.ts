import type { CellDoc, NotebookDoc } from '../../core/notebook';

/** An ordinary notebook that comes with the app. Each is a file named *.lesson.ts. */
export interface Lesson {
  /** Its address is `#/id`. */
  id: string;
  /** Its place in the gallery. */
  order: number;
  shelf: 'Start here' | 'The five methods' | 'Go further';
  /** A word or two, above the title on its card. */
  topic: string;
  /** What it must download, if anything. */
  download?: string;
  /** The question that it answers. */
  title: string;
  lede: string;
  cells: Omit<CellDoc, 'id'>[];
}

/** Short rounds, so that a run's story is not over in the first two. */
export const PACED = { steps: 5 };
/** A rubric that fits the live picture, and gains one learned criterion at a time. */
export const SHORT_RUBRIC = { criteria: 4, learnedCriteria: 6, newCriteria: 1 };

/** Each argument is a block of Markdown. */
export function note(...blocks: string[]): Lesson['cells'][number] {
  return { kind: 'note', spec: { text: blocks.join('\n\n') } };
}

export function docOf({ title, lede, cells }: Lesson): NotebookDoc {
  return { title, lede, hideControls: false, cells: cells.map((cell, i) => ({ id: `cell-${i + 1}`, ...cell })) };
}
