import { expect, test } from 'vitest';
import { bm25Retriever } from '../../../environments/search-agent/retrievers';
import { chainQuestions } from './chains';

test.each([3, 6])(
  'a question of %d hops needs each search for the next, and a blind one rarely helps',
  async (hops) => {
    const { rows } = chainQuestions(hops);
    expect(new Set(rows.map(({ key }) => key.supporting.join())).size).toBe(600);
    let lucky = 0;
    for (const { question, key } of rows.slice(0, 100)) {
      const search = (queries) => bm25Retriever(queries.map((query) => ({ question, query })));
      const found = await search(key.supporting);
      expect(found.map(({ title }) => title)).toEqual(key.supporting);
      const texts = [question.text, ...found.map(({ sentences }) => sentences.join(' '))];
      expect([...key.supporting, key.answer].filter((next, i) => !texts[i].includes(next))).toEqual([]);
      expect(key.supporting.slice(1).filter((title) => question.text.includes(title))).toEqual([]);
      lucky += Number((await search([question.text]))[0] === found[hops - 1]);
    }
    expect(lucky).toBeLessThan(5);
  },
);
