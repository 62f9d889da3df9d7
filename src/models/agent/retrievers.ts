import MiniSearch from 'minisearch';
import { perObject } from '../../core/memo';
import { WORD, wordOf } from '../../core/words';
import type { Paragraph, Question } from '../../data/questions';
import type { Meaning } from '../meaning/meaning';
import { cosine, meanDirection, type Vector } from '../meaning/vector';

/** For each query, the one best of its question's paragraphs. Titles are not searched, as in ARCO. */
export type Retriever = (searches: { question: Question; query: string }[]) => Promise<Paragraph[]>;

const indexOf = perObject(({ paragraphs }: Question) => {
  const index = new MiniSearch<{ id: number; text: string }>({
    fields: ['text'],
    tokenize: (text) => text.match(WORD) ?? [],
    processTerm(text) {
      const { content, stem } = wordOf(text);
      return content && stem.toString(36);
    },
  });
  index.addAll(paragraphs.map(({ sentences }, id) => ({ id, text: sentences.join(' ') })));
  return { index, results: new Map<string, number>() };
});

/** A query that shares no word with any paragraph ties them all, and gets the first. */
export const bm25Retriever: Retriever = async (searches) =>
  searches.map(({ question, query }) => {
    const { index, results } = indexOf(question);
    const best = results.get(query) ?? (index.search(query)[0]?.id as number | undefined) ?? 0;
    results.set(query, best);
    return question.paragraphs[best];
  });

/** A paragraph is the mean of its sentences, which the agent needs embedded anyway. */
export function encoderRetriever(meaning: Meaning, known: WeakMap<Paragraph, Vector>): Retriever {
  return async (searches) => {
    const queries = await meaning.vectorsOf(searches.map(({ query }) => query));
    const unknown = [...new Set(searches.flatMap(({ question }) => question.paragraphs))].filter(
      (own) => !known.has(own),
    );
    await meaning.vectorsOf(unknown.flatMap(({ sentences }) => sentences));
    for (const paragraph of unknown)
      known.set(paragraph, meanDirection(await meaning.vectorsOf(paragraph.sentences), queries[0].length));
    return searches.map(({ question: { paragraphs } }, i) => {
      const cosines = paragraphs.map((paragraph) => cosine(queries[i], known.get(paragraph) as Vector));
      return paragraphs[cosines.indexOf(Math.max(...cosines))];
    });
  };
}
