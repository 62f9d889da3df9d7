// Questions that need more than two searches, each of which depends on the last. Their country is invented and model-written.
import { range, upperFirst } from 'es-toolkit';
import { hashText, Random } from '../../../core/random';
import { splitQuestions, type KeyedQuestion, type Paragraph, type QuestionSet } from '../../questions';
import { draw, factsOf, fill, pick } from './compose';
import { list, type Fact, type Kind } from './gazetteer';

/** A wrong article of the right kind has the right number about once in this many. */
const ARTICLES_A_KIND = 60;
const QUESTIONS = 600;

const STEMS =
  list(`Ald, Brack, Cald, Dorr, Elms, Fenn, Garr, Holl, Ivel, Jarn, Kest, Lark, Marl, Neth, Orr, Pell, Quarr, Rook, Salt,
  Thorn, Ulver, Varn, Wend, Yarr, Esk, Gwyr, Isk, Kelv, Lunn, Mistr`);
const ENDINGS = list('amere, owick, aholm, ingate, astead, ihithe, acombe, indale, ahaven, aford, aby, ithorp');
const TITLES: Record<Kind, string> = {
  river: '{} River',
  town: '{}',
  guild: '{} Guild',
  ship: '{} Star',
  festival: '{} Fair',
  museum: '{} Museum',
};

/** What another kind does to each kind. Every article has three links, of which a question follows one. */
// prettier-ignore
const LINKS: Record<Kind, [other: Kind, does: string, done: string][]> = {
  river: [['guild', 'maintains', 'is maintained'], ['ship', 'patrols', 'is patrolled'], ['festival', 'celebrates', 'is celebrated']],
  town: [['river', 'floods', 'is flooded'], ['festival', 'enlivens', 'is enlivened'], ['museum', 'chronicles', 'is chronicled']],
  guild: [['town', 'taxes', 'is taxed'], ['ship', 'supplies', 'is supplied'], ['museum', 'honours', 'is honoured']],
  ship: [['guild', 'built', 'was built'], ['town', 'insures', 'is insured'], ['river', 'wrecked', 'was wrecked']],
  festival: [['town', 'hosts', 'is hosted'], ['guild', 'sponsors', 'is sponsored'], ['museum', 'advertises', 'is advertised']],
  museum: [['town', 'funds', 'is funded'], ['guild', 'restored', 'was restored'], ['ship', 'inspired', 'was inspired']],
};
const KINDS = Object.keys(LINKS) as Kind[];

interface Article {
  kind: Kind;
  /** As a sentence has it. */
  name: string;
  paragraph: Paragraph;
  links: { does: string; to: Article }[];
  numbers: { fact: Fact; value: string }[];
}

function country(random: Random): Article[] {
  const words = random.sample(STEMS.flatMap((stem) => ENDINGS.map((ending) => stem + ending)));
  const articles = words.slice(0, KINDS.length * ARTICLES_A_KIND).map((word, i): Article => {
    const kind = KINDS[i % KINDS.length];
    const title = TITLES[kind].replace('{}', word);
    const name = kind === 'town' ? title : `the ${title}`;
    return { kind, name, paragraph: { title, sentences: [] }, links: [], numbers: [] };
  });
  for (const { kind, name, paragraph, links, numbers } of articles) {
    const linking = LINKS[kind].map(([other, does, done]) => {
      const to = pick(
        articles.filter((article) => article.kind === other),
        random,
      );
      links.push({ does, to });
      return pick([`${to.name} ${does} ${name}.`, `${name} ${done} by ${to.name}.`], random);
    });
    // Only numbers are asked for, since a choice among a few words could be guessed.
    const stating = factsOf(kind).flatMap(([key, fact]) => {
      if (typeof fact.value === 'string' || Array.isArray(fact.value)) return [];
      const value = draw(fact, random);
      numbers.push({ fact, value });
      return fill(pick(fact.says, random), { [key]: value });
    });
    paragraph.sentences = [`${name} is a ${kind}.`, ...random.sample([...linking, ...stating])].map(upperFirst);
  }
  return articles;
}

/** A walk that meets no kind twice, so that each link is named once. It can end short. */
function walk(start: Article, hops: number, random: Random): { path: Article[]; it: string } {
  const path = [start];
  let it = start.name;
  while (path.length < hops) {
    const open = path[path.length - 1].links.filter(({ to }) => path.every(({ kind }) => kind !== to.kind));
    if (open.length === 0) break;
    const { does, to } = pick(open, random);
    path.push(to);
    it = `the ${to.kind} that ${does} ${it}`;
  }
  return { path, it };
}

/** Each names only the first article of its chain, and is searched among all of the country's. */
export function chainQuestions(hops: number): Pick<QuestionSet, 'rows' | 'heldOut'> {
  const articles = country(new Random(0).at('country'));
  const paragraphs = articles.map(({ paragraph }) => paragraph);
  const random = new Random(0).at('chains', hops);
  // One question to a chain, so that no test question shares its chain with one that is trained on.
  const rows = new Map<string, KeyedQuestion>();
  for (const start of range(20 * QUESTIONS).map(() => pick(articles, random))) {
    const { path, it } = walk(start, hops, random);
    if (path.length < hops || rows.size === QUESTIONS) continue;
    const { fact, value } = pick(path[hops - 1].numbers, random);
    const text = fill(pick(fact.asks, random), { it });
    rows.set(it, {
      question: { id: hashText(text).toString(16), text, paragraphs },
      key: { answer: value, supporting: path.map(({ paragraph }) => paragraph.title) },
    });
  }
  return splitQuestions([...rows.values()]);
}
