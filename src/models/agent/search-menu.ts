// The queries on offer: the question, its names, names from what has been read, and what the question still lacks.
import { perObject } from '../../core/memo';
import type { Paragraph } from '../../data/questions';
import { coverage, standingsOf, type Bearing, type Inquiry } from './inquiry';
import { writeFeatures, type Features, type Menu } from './menu';
import type { Mention } from './passage';
import { sideMatch } from './span-features';
import { NAMED, SHAPE } from './spans';
import { shareIn } from './text';

/** The first option of every menu: search no more, and answer. */
export const STOP = 0;

const KINDS = ['stop', 'question', 'rest', 'name', 'nameAndRest', 'lead', 'leadAndRest', 'titleAndRest'] as const;
type Kind = (typeof KINDS)[number];

const LEADS = 6;
const NAMES = 5;
const STATE = 6;
const OWN = 13;
export const SEARCH_FEATURES = KINDS.length * STATE + OWN;

interface Lead {
  mention: Mention;
  bearing: Bearing;
  /** How much of the question stands around it. */
  context: number;
}

/** Names in a paragraph that neither the question nor its own title has: the next hop may be one of them. */
const leadsOf = perObject((inquiry: Inquiry) =>
  perObject((bearing: Bearing): Lead[] =>
    bearing.passage.mentions
      .filter(
        ({ shape, terms }) =>
          shape & NAMED &&
          !(shape & (SHAPE.part | SHAPE.subject | SHAPE.title)) &&
          terms.some((term) => !inquiry.weights.has(term) && !bearing.passage.title.terms.has(term)),
      )
      .map((mention) => ({
        mention,
        bearing,
        context: sideMatch(mention, inquiry.weights, -1, 0.6) + sideMatch(mention, inquiry.weights, 1, 0.6),
      })),
  ),
);

const promise = ({ mention, bearing, context }: Lead): number =>
  2 * context + bearing.lines[mention.sentence] + bearing.match + bearing.named / 4 - mention.sentence / 50;

/** What has been read decides the whole menu. */
export function searchMenu(inquiry: Inquiry, read: Paragraph[]): Menu {
  const { line, names, compares } = inquiry.asking;
  const standings = standingsOf(inquiry, read);
  const passages = standings.map(({ bearing }) => bearing.passage);
  const seen = (term: number): boolean => passages.some(({ terms }) => terms.has(term));
  const lookedUp = (terms: number[]): boolean => passages.some(({ title }) => shareIn(terms, title.terms) > 0.6);
  const open = line.tokens.filter(({ term }) => term && !seen(term));
  const withRest = (text: string, terms: number[]): string =>
    [text, ...open.filter(({ term }) => !terms.includes(term)).map(({ start, end }) => line.text.slice(start, end))]
      .join(' ')
      .trim();

  const state = [
    1,
    +(read.length === 0),
    +(read.length > 1),
    +compares,
    read.length && 3 * (1 - coverage(inquiry, read)),
    +(standings.some(({ linked }) => linked) || standings.filter(({ bearing }) => bearing.named === 1).length > 1),
  ];
  const rows = new Map<string, [Kind, Features]>([['', ['stop', []]]]);
  const offer = (query: string, kind: Kind, own: Features = []): void => {
    if (!rows.has(query)) rows.set(query, [kind, own]);
  };
  const ofName = ({ terms, shape }: Mention): Features => [
    lookedUp(terms),
    Math.min(terms.length, 4) / 2,
    Math.max(0, ...terms.map(inquiry.rarity)),
    (shape & SHAPE.quoted) !== 0,
  ];

  offer(line.text, 'question');
  if (read.length > 0) offer(withRest('', []), 'rest');
  names.slice(0, NAMES).forEach((name, i) => {
    const own = [...ofName(name), 1 - shareIn(name.terms, { has: seen }), i === 0, i === names.length - 1];
    offer(name.text, 'name', own);
    if (read.length > 0 && !lookedUp(name.terms)) offer(withRest(name.text, name.terms), 'nameAndRest', own);
  });
  const leads = standings
    .flatMap(({ bearing }) => leadsOf(inquiry)(bearing))
    .sort((a, b) => promise(b) - promise(a))
    .filter(
      ({ mention }, i, all) => i < 3 * LEADS && all.findIndex((other) => other.mention.answer === mention.answer) === i,
    )
    .filter(({ mention }) => !lookedUp(mention.terms));
  leads.slice(0, LEADS).forEach(({ mention, bearing, context }, rank) => {
    const around = [
      3 * context,
      3 * bearing.lines[mention.sentence],
      2 * bearing.match,
      bearing.named,
      rank / LEADS,
      mention.sentence === 0,
    ];
    const own = [...ofName(mention), 0, 0, 0, ...around];
    offer(mention.text, 'lead', own);
    offer(withRest(mention.text, mention.terms), 'leadAndRest', own);
  });
  // The paragraph that was read may be the second hop, and the first then speaks of its subject.
  for (const { bearing } of standings) {
    const { title } = bearing.passage;
    const own = [0, 0, 0, 0, 0, 0, 0, 0, 0, 2 * bearing.match, bearing.named];
    if (open.length > 0) offer(withRest(title.text, [...title.terms]), 'titleAndRest', own);
  }

  const features = new Float32Array(rows.size * SEARCH_FEATURES);
  [...rows.values()].forEach(([kind, own], row) => {
    writeFeatures(features, row * SEARCH_FEATURES + KINDS.indexOf(kind) * STATE, state);
    writeFeatures(features, (row + 1) * SEARCH_FEATURES - OWN, own);
  });
  const options = [...rows.keys()];
  return { options, optionOf: options.map((_, i) => i), features };
}
