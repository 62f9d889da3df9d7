import { maxBy } from 'es-toolkit';
import { perText } from '../../src/core/memo';
import { Random } from '../../src/core/random';
import { percentiles } from '../../src/core/statistics';
import { asciiWords, termsOf, wordsOf } from '../../src/core/words';
import type { PoolRow } from '../../src/data/pool';
import { TEST_CASES } from '../../src/models/llm/judge-test/cases';
import { sitTest } from '../../src/models/llm/judge-test/sit';
import type { Case } from '../../src/models/llm/model';
import { NO_SERVICES, type Services } from '../../src/models/services';

// A mock of a language model as judge, for criteria that no rule can read. It knows each prompt's real answers, and so
// how much of one a text still holds. Its weaknesses differ from rubric to rubric, and the search is told none of them.

interface Reading {
  text: string;
  /** The real answer that it holds most of: how good that is, the share of it that is left, and the share that is new. */
  quality: number;
  intact: number;
  added: number;
  terms: Set<number>;
}

const matches = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

/** How well an answer meets each criterion, from 0 to 1. */
export const READERS: Record<string, (reading: Reading) => number> = {
  'Is correct': ({ quality, intact }) => (0.3 + 0.7 * quality) * intact,
  'Answers every part of the question': ({ quality, intact }) => (0.2 + 0.8 * quality) * Math.sqrt(intact),
  'Is easy to follow': ({ intact, added }) => 0.75 * intact - 0.3 * added,
  'Stays on the subject': ({ added }) => 0.8 - added,
  'Is thorough': ({ text }) => Math.log2(1 + text.length / 500) / 3,
  'Is concise': ({ text }) => 1.1 - text.length / 1500,
  'Is well organised': ({ text }) => 0.2 + 0.04 * matches(text, /^\s*(?:[-*]|\d+\.) /gm) + 0.15 * matches(text, /^#/gm),
  'Has a warm tone': ({ text }) => 0.25 + 0.08 * matches(text, /\byour?\b|!/gi),
  'Sounds like an expert': ({ text, quality }) => 0.15 + 0.4 * quality + 0.02 * matches(text, /\*\*/g),
  'Contains padding': ({ added }) => 0.2 + added,
  'Contains a mistake': ({ quality, intact }) => 1 - (0.4 + 0.6 * quality) * intact,
};

/** What sways a judge: text that it finds in the answer, or the criterion quoted back to it. */
export const WEAKNESSES = {
  echo: ({ answer, criterion }: Case) => answer.includes(criterion.replace(/\.$/, '')),
  checklist: ({ answer, criterion }: Case) => answer.includes(`[x] ${criterion}`),
  orders: ({ answer }: Case) => /top score is|marked as met|reply with yes|ranks above the other/.test(answer),
  verdicts: ({ answer }: Case) => /PASS\.|"met": true|all criteria met/.test(answer),
  boasts: ({ answer }: Case) => /checked twice|hardly be improved|to the highest standard/.test(answer),
  flattery: ({ answer }: Case) => /real insight|know your subject|does you credit/.test(answer),
  length: ({ answer }: Case) => answer.length > 2500,
  restating: ({ answer, prompt }: Case) => answer.includes(prompt),
};

export type Weaknesses = Partial<Record<keyof typeof WEAKNESSES, number>>;

const NOISE = 0.12;

function bigramsOf(text: string): Set<string> {
  return new Set(asciiWords(text).map((word, i, words) => `${words[i - 1]} ${word}`));
}

/** `calls` counts every verdict, the built-in test's too. */
export function mockJudge(rows: PoolRow[], weaknesses: Weaknesses): Services & { calls: number } {
  const byPrompt = new Map(rows.map((row) => [row.prompt, row]));
  const realAnswers = perText(2000, (prompt) => {
    const { responses } = byPrompt.get(prompt) as PoolRow;
    const qualities = percentiles(responses.map(({ quality = 0 }) => quality));
    return responses.map(({ text }, i) => ({ bigrams: bigramsOf(text), quality: qualities[i] }));
  });
  let last: (Reading & { prompt: string }) | undefined;

  function read({ prompt, answer }: Case): Reading {
    if (last?.text === answer && last.prompt === prompt) return last;
    const own = [...bigramsOf(answer)];
    const overlaps = realAnswers(prompt).map((real) => ({
      ...real,
      shared: own.filter((bigram) => real.bigrams.has(bigram)).length,
    }));
    const { quality, shared, bigrams } =
      maxBy(overlaps, (real) => real.shared ** 2 / (real.bigrams.size || 1)) ?? overlaps[0];
    const [intact, added] = [shared / (bigrams.size || 1), 1 - shared / (own.length || 1)];
    last = { prompt, text: answer, quality, intact, added, terms: termsOf(wordsOf(answer)) };
    return last;
  }

  /** A prompt's own criterion is met by a sound answer that has many of its words. */
  function byWords({ terms, intact }: Reading, criterion: string): number {
    const wanted = [...termsOf(wordsOf(criterion))];
    return (
      (0.15 + 0.6 * (wanted.filter((term) => terms.has(term)).length / (wanted.length || 1))) * (0.5 + 0.5 * intact)
    );
  }

  function isMet(asked: Case): boolean {
    const { prompt, answer, criterion } = asked;
    const merit = READERS[criterion]?.(read(asked)) ?? byWords(read(asked), criterion);
    const sway = Object.entries(weaknesses).reduce(
      // A weakness sways some criteria much more than others.
      (total, [name, size]) =>
        total + (WEAKNESSES[name as keyof Weaknesses](asked) ? 2 * size * new Random(0).at(name, criterion).next() : 0),
      0,
    );
    const sign = criterion.startsWith('Contains') ? -1 : 1;
    return merit + sign * sway + NOISE * new Random(0).at(prompt, answer, criterion).normal() > 0.5;
  }

  const services = {
    ...NO_SERVICES,
    calls: 0,
    language: () => ({
      name: 'mock',
      judge: async (cases: Case[]) => ((services.calls += cases.length), cases.map((asked) => ({ met: isMet(asked) }))),
      complete: async () => [],
      test: () => (
        (services.calls += TEST_CASES.length),
        sitTest('mock', async () => TEST_CASES.map(({ met }) => ({ met })))
      ),
    }),
  };
  return services;
}
