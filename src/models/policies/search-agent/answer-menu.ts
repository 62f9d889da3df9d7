// The answers on offer: spans of what has been read, names from the question, and yes or no.
import { perObject } from '../../../core/memo';
import type { Paragraph } from '../../../data/questions';
import { FITTING } from './parsed-question';
import { links, hopStatusesOf, type Relevance, type Inquiry, type HopStatus } from './inquiry';
import { writeFeatures, type Features, type Menu } from './menu';
import { valueOf, type Mention, type Passage } from './passage';
import { PROPOSAL_FEATURES, proposalFeatures } from './proposals';
import { SPAN_FEATURES, spanFeatures } from './span-features';
import { isYear, NAMED, SHAPE } from './spans';
import { shareIn, termOf } from './text';

const AMONG = 25;
const UNREAD = 7;
const WITHOUT_READER = SPAN_FEATURES + AMONG + UNREAD;
export const answerWidth = (hasReader: boolean): number => WITHOUT_READER + (hasReader ? PROPOSAL_FEATURES : 0);

/** A paragraph offers no more than this, however long it is. */
const SPANS_A_PARAGRAPH = 120;
const TOPIC = SHAPE.subject | SHAPE.title;

const offersOf = perObject((inquiry: Inquiry) =>
  perObject((relevance: Relevance) => {
    const { wanted } = inquiry.question;
    // A question's kind is sometimes misread, so what a paragraph is about is on offer for most kinds.
    const shapes = FITTING[wanted] | (['year', 'number', 'verdict'].includes(wanted) ? 0 : TOPIC);
    const mentions = relevance.passage.mentions
      .filter(
        ({ shape, terms }) => shape & shapes && (shape & (NAMED | SHAPE.year) || shareIn(terms, inquiry.weights) < 1),
      )
      .slice(0, SPANS_A_PARAGRAPH);
    for (const { mention } of wanted === 'verdict' ? [] : (relevance.proposals ?? [])) {
      const same = ({ answer }: Mention): boolean => answer === mention.answer;
      if (!mentions.some(same)) mentions.push(relevance.passage.mentions.find(same) ?? mention);
    }
    const features = new Float32Array(mentions.length * SPAN_FEATURES);
    mentions.forEach((mention, row) =>
      writeFeatures(features, row * SPAN_FEATURES, spanFeatures(inquiry, relevance, mention)),
    );
    return { mentions, features };
  }),
);

/** The two paragraphs whose subjects the question names best. */
function comparedIn(statuses: HopStatus[]): Passage[] {
  const merit = ({ named, passage }: Relevance): number => named + passage.title.terms.size / 100;
  return statuses
    .map(({ relevance }) => relevance)
    .filter(({ named }) => named >= 0.5)
    .sort((a, b) => merit(b) - merit(a))
    .slice(0, 2)
    .map(({ passage }) => passage);
}

/** The question's terms that say something of the things compared, and do not name them. */
function claimOf({ weights }: Inquiry, pair: Passage[]): number[] {
  return [...weights.keys()].filter((term) => !pair.some(({ title }) => title.terms.has(term)));
}

/** The first number that stands just before a word of the claim, as in "30 species"; else the greatest that is no year. */
function sizeIn({ lines }: Passage, claim: number[]): number {
  const numbers = lines.flatMap(({ tokens }) =>
    tokens.flatMap((token, at) => {
      const near = tokens.slice(at + 1, at + 4).some(({ term }) => claim.includes(term));
      return isYear(token) || !(valueOf(token) > 0) ? [] : { value: valueOf(token), near };
    }),
  );
  return numbers.find(({ near }) => near)?.value ?? Math.max(0, ...numbers.map(({ value }) => value));
}

/** The year in the first sentence that has a word of the claim, or else the first year. A death is the second. */
function yearIn({ lines, years }: Passage, claim: number[]): number {
  if (claim.includes(termOf('died'))) return years[1];
  const stated = lines.find(({ tokens, terms }) => tokens.some(isYear) && claim.some((term) => terms.has(term)));
  return claim.includes(termOf('born')) || !stated ? years[0] : Number(stated.tokens.find(isYear)?.lower);
}

/** For a choice between two: whether this one wins by date, by size, and by having the claim's words. */
function contest(inquiry: Inquiry, passage: Passage, pair: Passage[]): Features {
  const rival = pair.find((other) => other !== passage);
  const { wanted, later, greater } = inquiry.question;
  if (wanted !== 'choice' || !pair.includes(passage)) return [0, 0, 0, 0];
  const claim = claimOf(inquiry, pair);
  const lead = (measure: (passage: Passage) => number): number =>
    rival ? Math.sign(measure(passage) - measure(rival)) || 0 : 0;
  return [
    1,
    2 * later * lead((passage) => yearIn(passage, claim)),
    greater * lead((passage) => sizeIn(passage, claim)),
    later ? 0 : lead(({ terms }) => inquiry.match((term) => claim.includes(term) && terms.has(term))),
  ];
}

/** The evidence for yes. No has the same with the other sign. */
function verdictFeatures(inquiry: Inquiry, pair: Passage[]): number[] {
  const { line } = inquiry.question;
  const same = line.tokens.some(({ lower }) => lower === 'same');
  const claim = claimOf(inquiry, pair);
  const shares = pair.map(({ terms }) => shareIn(claim, terms));
  const [least, most] = pair.length > 0 ? [Math.min(...shares), Math.max(...shares)] : [0, 0];
  const alike = pair.length > 1 && pair[0].nationality ? Number(pair[0].nationality === pair[1].nationality) - 0.5 : 0;
  return [0.5, Number(same), same ? 0 : 2 * least - 1, same ? 0 : 2 * (most - least), same ? 2 * alike : 0];
}

export function answerMenu(inquiry: Inquiry, read: Paragraph[]): Menu {
  const { wanted, compares, names, at } = inquiry.question;
  const statuses = hopStatusesOf(inquiry, read);
  const pair = comparedIn(statuses);
  const offers = statuses.map(({ relevance }) => offersOf(inquiry)(relevance));
  const spans = offers.reduce((rows, { mentions }) => rows + mentions.length, 0);

  const unread: [Pick<Mention, 'text' | 'answer'>, Features][] = [];
  if (wanted === 'verdict') {
    const evidence = verdictFeatures(inquiry, pair);
    unread.push([{ text: 'yes', answer: 'yes' }, [0, 0, ...evidence]]);
    unread.push([{ text: 'no', answer: 'no' }, [0, 0, ...evidence.map((value) => -value)]]);
  } else if (wanted === 'choice' || spans === 0) {
    for (const name of names)
      unread.push([name, [1, pair.some(({ title }) => shareIn(name.terms, title.terms) > 0.5)]]);
  }
  if (spans + unread.length === 0) unread.push([{ text: 'unknown', answer: 'unknown' }, []]);

  const width = answerWidth(inquiry.hasReader);
  const menu: Menu = {
    options: [],
    optionOf: [],
    features: new Float32Array((spans + unread.length) * width),
  };
  const places = new Map<string, number>();
  /** Gives the offset of the new row. */
  const addRow = ({ text, answer }: Pick<Mention, 'text' | 'answer'>): number => {
    if (!places.has(answer)) places.set(answer, menu.options.push(text) - 1);
    return (menu.optionOf.push(places.get(answer) as number) - 1) * width;
  };

  const bestLine = Math.max(0, ...statuses.flatMap(({ relevance }) => relevance.lines));
  const closest = Math.max(0, ...statuses.flatMap(({ relevance }) => relevance.closeness ?? []));
  const proposed = statuses.flatMap(({ relevance }) => relevance.proposals ?? []);
  statuses.forEach(({ relevance, alone, linked, linkedFrom, linksOn, best }, i) => {
    const { passage, named, match, lines, closeness, proposals } = relevance;
    const byReader = proposals && proposalFeatures(proposals, proposed, wanted === 'choice');
    const others = statuses.filter((_, k) => k !== i).map((other) => other.relevance);
    const fresh = passage.lines.map(({ terms }) =>
      inquiry.match(
        (term) => terms.has(term) && !others.some((other) => other.passage.terms.has(term)),
        inquiry.nearWeights,
      ),
    );
    const secondHop = linked && named < 1;
    const contested = contest(inquiry, passage, pair);
    offers[i].mentions.forEach((mention, row) => {
      const { answer, sentence, shape } = mention;
      const topic = (shape & TOPIC) !== 0;
      const echoes = others.filter((other) => other.passage.answers.has(answer));
      const about = others.find((other) => other.passage.mentions[0]?.answer === answer);
      const offset = addRow(mention);
      menu.features.set(offers[i].features.subarray(row * SPAN_FEATURES, (row + 1) * SPAN_FEATURES), offset);
      writeFeatures(menu.features, offset + SPAN_FEATURES, [
        2 * match,
        3 * alone,
        best,
        named,
        named === 1 && others.some((other) => other.named < 1 && links(passage, other.passage)),
        secondHop,
        secondHop ? 2 * linkedFrom : 0,
        linked && named === 1,
        linksOn,
        !linked && !linksOn && named < 1,
        topic && secondHop,
        topic && linksOn && named < 1,
        topic ? 2 * match : 0,
        topic && at > 1,
        3 * fresh[sentence],
        lines[sentence] === bestLine,
        closeness ? 5 * (closeness[sentence] - closest) : 0,
        echoes.length > 0,
        compares && pair.includes(passage) && echoes.some((other) => pair.includes(other.passage)),
        about ? 2 * inquiry.match((term) => about.passage.terms.has(term), inquiry.nearWeights) : 0,
        about !== undefined,
        ...contested,
      ]);
      if (byReader) writeFeatures(menu.features, offset + WITHOUT_READER, byReader(mention));
    });
  });
  for (const [option, features] of unread)
    writeFeatures(menu.features, addRow(option) + SPAN_FEATURES + AMONG, features);
  return menu;
}
