import MiniSearch, { type SearchResult } from 'minisearch';
import { perObject } from '../../core/memo';
import { wordOf } from '../../core/words';
import type { Paragraph, Question } from '../../data/questions';
import type { Embeddings } from '../../models/embeddings/embeddings';
import { cosine, meanDirection, type Vector } from '../../models/embeddings/vector';

/** For each query, the one best of its question's paragraphs. Titles are not searched, as in ARCO. */
export type Retriever = (searches: { question: Question; query: string }[]) => Promise<Paragraph[]>;

/** Runs of letters, or of digits: a search for “1889” finds “1889–1914”. */
const TERM = /\p{L}[\p{L}\p{M}\p{N}'’]*|\p{N}+/gu;

/** Questions that are searched in the same list share its index. */
const indexOf = perObject((paragraphs: Paragraph[]) => {
  const index = new MiniSearch<{ id: number; text: string }>({
    fields: ['text'],
    searchOptions: { bm25: { k: 1.2, b: 0.75, d: 0 } },
    tokenize: (text) => text.match(TERM) ?? [],
    processTerm(text) {
      const { content, stem } = wordOf(text);
      return content && stem.toString(36);
    },
  });
  index.addAll(paragraphs.map(({ sentences }, id) => ({ id, text: sentences.join(' ') })));
  return { index, results: new Map<string, number>() };
});

/**
 * MiniSearch multiplies each score by the number of terms matched, which is no part of BM25.
 * A query that shares no word with any paragraph ties them all, and gets the first.
 */
function bestOf(results: SearchResult[]): number {
  const scores = results.map(({ score, queryTerms }) => score / queryTerms.length);
  return (results[scores.indexOf(Math.max(...scores))]?.id as number | undefined) ?? 0;
}

export const bm25Retriever: Retriever = async (searches) =>
  searches.map(({ question, query }) => {
    const { index, results } = indexOf(question.paragraphs);
    const best = results.get(query) ?? bestOf(index.search(query));
    results.set(query, best);
    return question.paragraphs[best];
  });

/** A paragraph is the mean of its sentences, which the agent needs anyway. The first, which says what it is about, counts half. */
export function encoderRetriever(embeddings: Embeddings, known: WeakMap<Paragraph, Vector>): Retriever {
  return async (searches) => {
    const queries = await embeddings.vectorsOf(searches.map(({ query }) => query));
    const unknown = [...new Set(searches.flatMap(({ question }) => question.paragraphs))].filter(
      (paragraph) => !known.has(paragraph),
    );
    await embeddings.vectorsOf(unknown.flatMap(({ sentences }) => sentences));
    for (const paragraph of unknown) {
      const sentences = await embeddings.vectorsOf(paragraph.sentences);
      known.set(paragraph, meanDirection([...sentences, ...sentences.map(() => sentences[0])], queries[0].length));
    }
    return searches.map(({ question: { paragraphs } }, i) => {
      const cosines = paragraphs.map((paragraph) => cosine(queries[i], known.get(paragraph) as Vector));
      return paragraphs[cosines.indexOf(Math.max(...cosines))];
    });
  };
}
