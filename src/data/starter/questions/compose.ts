import { count } from '../../../core/format';
import { hashText, Random } from '../../../core/random';
import { splitQuestions, type KeyedQuestion, type Paragraph, type QuestionSet } from '../../questions';
import { STARTER_QUESTIONS } from './about';
import { GAZETTEER, type Fact, type Kind } from './gazetteer';

interface Article extends Paragraph {
  kind: Kind;
  values: Record<string, string>;
}

/** A question, before it is given its distractors. */
interface Draft {
  text: string;
  answer: string;
  supporting: Article[];
}

const PARAGRAPHS = 10;
const COMPARISONS = 6;

export const pick = <Item>(items: Item[], random: Random): Item => items[random.below(items.length)];
export const fill = (template: string, values: Record<string, string>): string =>
  template.replace(/\{(\w+)\}/g, (_, name: string) => values[name]);
export const factsOf = (kind: Kind): [string, Fact][] => Object.entries(GAZETTEER[kind].facts);

export function draw({ value }: Fact, random: Random): string {
  if (typeof value === 'string') return pick(GAZETTEER[value].names, random);
  if (Array.isArray(value)) return pick(value, random);
  const number = value.from + random.below(value.to - value.from + 1);
  return number > 2050 ? count(number) : String(number);
}

function articleOf(kind: Kind, title: string, random: Random): Article {
  const values = Object.fromEntries(factsOf(kind).map(([name, fact]) => [name, draw(fact, random)]));
  const [opening, ...rest] = factsOf(kind).map(([, { says }]) => fill(pick(says, random), { ...values, name: title }));
  return { kind, title, values, sentences: [opening, ...random.sample(rest)] };
}

/** Asks for two facts of each article that this one links to, without naming that article. */
function bridges(article: Article, articles: Article[], random: Random): Draft[] {
  const it = article.kind === 'town' ? article.title : `the ${article.title}`;
  return factsOf(article.kind).flatMap(([link, { refers }]) => {
    const other = articles.find(({ title }) => title === article.values[link]);
    if (!refers || !other) return [];
    return random.sample(factsOf(other.kind), 2).map(([name, { asks }]) => ({
      text: fill(pick(asks, random), { it: fill(pick(refers, random), { it }) }),
      answer: other.values[name],
      supporting: [article, other],
    }));
  });
}

function comparisons(kind: Kind, articles: Article[], random: Random): Draft[] {
  const peers = articles.filter((article) => article.kind === kind);
  return factsOf(kind).flatMap(([name, fact]) =>
    (['least', 'most', 'both'] as const).flatMap((form) =>
      random.sample(peers, COMPARISONS).flatMap((a, i): Draft[] => {
        const [template, value] = [fact[form], a.values[name]];
        // Half of the yes-or-no questions are to have the answer yes.
        const alike = form === 'both' && i % 2 === 0;
        const b = random.sample(peers).find((peer) => peer !== a && (peer.values[name] === value) === alike);
        if (!template || !b) return [];
        const first = Number(value) < Number(b.values[name]) === (form === 'least');
        const answer = form === 'both' ? (alike ? 'yes' : 'no') : (first ? a : b).title;
        return [{ text: fill(template, { a: a.title, b: b.title, value }), answer, supporting: [a, b] }];
      }),
    ),
  );
}

/** The distractors are of the same kinds as the supporting paragraphs, or mention them. */
function withDistractors({ text, answer, supporting }: Draft, articles: Article[], random: Random): KeyedQuestion {
  const titles = supporting.map(({ title }) => title);
  const near = articles.filter(
    (article) =>
      !supporting.includes(article) &&
      (supporting.some(({ kind }) => kind === article.kind) || Object.values(article.values).includes(titles[0])),
  );
  const paragraphs = random
    .sample([...supporting, ...random.sample(near, PARAGRAPHS - supporting.length)])
    .map(({ title, sentences }) => ({ title, sentences }));
  return { question: { id: hashText(text).toString(16), text, paragraphs }, key: { answer, supporting: titles } };
}

export function starterQuestions(): QuestionSet {
  const random = new Random(0).at('gazetteer');
  const kinds = Object.keys(GAZETTEER) as Kind[];
  const articles = kinds.flatMap((kind) => GAZETTEER[kind].names.map((name) => articleOf(kind, name, random)));
  const drafts = [
    ...articles.flatMap((article) => bridges(article, articles, random)),
    ...kinds.flatMap((kind) => comparisons(kind, articles, random)),
  ];
  const rows = drafts.map((draft) => withDistractors(draft, articles, random));
  return {
    title: STARTER_QUESTIONS.title,
    checksum: hashText(JSON.stringify(rows)).toString(16),
    ...splitQuestions(rows),
    refused: [],
    notes: ['With more than 2 hops, a run builds 600 longer questions in their place, over 360 paragraphs.'],
    starter: true,
  };
}
