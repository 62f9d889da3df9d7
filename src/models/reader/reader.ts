import type { Job } from '../../core/job';
import { throughCache, type ResultStore } from '../llm/result-cache';
import type { ReaderSpan, ReadingCase } from './find-spans';

/** An extractive question-answering model. */
export interface Reader {
  identity: string;
  read(cases: ReadingCase[]): Promise<ReaderSpan[][]>;
}

/** Each paragraph is read once for each question, in this run or any later one. */
export function cachedReader({ identity, read }: Reader, store: ResultStore, job: () => Job): Reader {
  const work = {
    shelf: 'spans',
    label: 'paragraphs',
    batch: 16,
    parallel: 1,
    keyOf: ({ question, context }: ReadingCase) => [identity, question, context],
    compute: read,
    write: (spans: ReaderSpan[]) => JSON.stringify(spans),
    read: (stored: string) => JSON.parse(stored) as ReaderSpan[],
  };
  return { identity, read: (cases) => throughCache(store, work, cases, job()) };
}
