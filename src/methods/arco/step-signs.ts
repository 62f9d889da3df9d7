// What can be told of a step without the answer key: the rubric model's input.
import { perObject } from '../../core/memo';
import { isNew } from '../../environments/search-agent/episode';
import type { Episode, AgentTurn } from '../../models/policies/search-agent/episode';
import { coverage, readKey, hopStatusesOf, type Inquiry } from '../../models/policies/search-agent/inquiry';
import { FITTING } from '../../models/policies/search-agent/parsed-question';
import { sideMatch } from '../../models/policies/search-agent/span-features';
import { readLine, shareIn } from '../../models/policies/search-agent/text';
import { normaliseAnswer } from '../../rubric/scoring/exact-match';

/** Each is from 0 to about 1, and 0 where it does not apply. */
// prettier-ignore
export const SIGNS = [
  'search', 'finish', 'invalid', 'compares', 'choice', 'verdict', 'vague',
  // The history.
  'second', 'third', 'forced', 'covered', 'chained', 'namedRead', 'manyRead',
  // A query.
  'asked', 'namesAsked', 'followsLead', 'aimsAtGap', 'long',
  // What it found.
  'fresh', 'match', 'gain', 'named', 'linked', 'linkedFrom', 'linksOn', 'hasFocus', 'closeness',
  // An answer.
  'grounded', 'fits', 'sentence', 'context', 'echo',
  // What the warm-up agent makes of it.
  'likelihood', 'surprise', 'favourite',
] as const;

export type Signs = Partial<Record<(typeof SIGNS)[number], number>>;

function historySigns(inquiry: Inquiry, { before }: AgentTurn): Signs {
  const statuses = hopStatusesOf(inquiry, before);
  return {
    covered: coverage(inquiry, before),
    chained: +statuses.some(({ linked }) => linked),
    namedRead: Math.min(2, statuses.filter(({ relevance }) => relevance.named === 1).length) / 2,
    manyRead: before.length / 3,
  };
}

function querySigns(inquiry: Inquiry, { text, before }: AgentTurn): Signs {
  const { terms } = readLine(text);
  const seen = (term: number): boolean =>
    before.some((paragraph) => inquiry.relevanceOf(paragraph).passage.terms.has(term));
  return {
    asked: shareIn(terms, inquiry.weights),
    namesAsked: +inquiry.question.names.some((name) => shareIn(name.terms, terms) === 1),
    followsLead: +[...terms].some((term) => !inquiry.weights.has(term) && seen(term)),
    aimsAtGap: inquiry.match((term) => terms.has(term) && !seen(term)),
    long: Math.min(1, terms.size / 10),
  };
}

function findingSigns(inquiry: Inquiry, turn: AgentTurn): Signs {
  if (!turn.found || !isNew(turn)) return {};
  const [{ relevance, alone, linked, linkedFrom, linksOn }] = hopStatusesOf(inquiry, [turn.found, ...turn.before]);
  return {
    fresh: 1,
    match: relevance.match,
    gain: alone,
    named: relevance.named,
    linked: +linked,
    linkedFrom,
    linksOn: +linksOn,
    hasFocus: +relevance.passage.terms.has(inquiry.question.focus?.term ?? 0),
    closeness: Math.max(0, ...(relevance.closeness ?? [])),
  };
}

function answerSigns(inquiry: Inquiry, { text, before }: AgentTurn): Signs {
  const { wanted } = inquiry.question;
  const answer = normaliseAnswer(text);
  const signs = {
    grounded: 0,
    fits: +(wanted === 'verdict' && /^(yes|no)$/.test(answer)),
    sentence: 0,
    context: 0,
    echo: wanted === 'choice' ? 0 : shareIn(readLine(text).terms, inquiry.weights),
  };
  for (const { passage, lines } of before.map(inquiry.relevanceOf))
    for (const mention of passage.answers.has(answer) ? passage.mentions : []) {
      if (mention.answer !== answer) continue;
      const context =
        sideMatch(mention, inquiry.nearWeights, -1, 0.6) + sideMatch(mention, inquiry.nearWeights, 1, 0.6);
      signs.grounded = 1;
      signs.fits ||= +((mention.shape & FITTING[wanted]) !== 0);
      signs.sentence = Math.max(signs.sentence, lines[mention.sentence]);
      signs.context = Math.max(signs.context, context);
    }
  return signs;
}

const knownOf = perObject(() => new Map<string, Signs>());

/** Training meets the same states and actions again and again. */
function remembered(inquiry: Inquiry, key: string, compute: () => Signs): Signs {
  const known = knownOf(inquiry);
  const signs = known.get(key) ?? compute();
  if (known.size >= 200) known.clear();
  known.set(key, signs);
  return signs;
}

export function signsOf(
  { inquiry, searches, turns }: Episode,
  step: number,
  { seesHistory, seesObservation } = { seesHistory: true, seesObservation: true },
): Signs {
  const { wanted, compares } = inquiry.question;
  const turn = seesHistory ? turns[step] : { ...turns[step], before: [] };
  const [search, finish] = [turn.name === 'Search', turn.name === 'Finish'];
  const read = readKey(turn.before);
  return Object.assign(
    {
      search: +search,
      finish: +finish,
      invalid: +(!search && !finish),
      compares: +compares,
      choice: +(wanted === 'choice'),
      verdict: +(wanted === 'verdict'),
      vague: +(wanted === 'thing' || wanted === 'kind'),
    },
    seesHistory && { second: +(step === 1), third: +(step === 2), forced: +(step === searches) },
    remembered(inquiry, read, () => historySigns(inquiry, turn)),
    search && remembered(inquiry, `${read} search ${turn.text}`, () => querySigns(inquiry, turn)),
    turn.found &&
      seesObservation &&
      remembered(inquiry, `${read} found ${readKey([turn.found])}`, () => findingSigns(inquiry, turn)),
    finish && answerSigns(inquiry, turn),
  );
}
