import { LIMITS } from '../core/limits';
import type { Rule, SimpleRule } from './criterion';
import { libraryRule, ruleByWording } from './library';
import type { MeasureName } from './measures';

// Only a whole criterion matches. "Uses a list of sources" asks for more than a list, and is left to a model.

const NUMBER_WORDS = 'zero one two three four five six seven eight nine ten'.split(' ');
const NUMBER = `(\\d{1,6}|${NUMBER_WORDS.join('|')})`;
const numberOf = (text: string): number => (/\d/.test(text) ? Number(text) : NUMBER_WORDS.indexOf(text));

const UNITS: [string, MeasureName][] = [
  ['words?', 'words'],
  ['sentences?', 'sentences'],
  ['paragraphs?', 'paragraphBreaks'],
  ['(?:bullets?|bullet points?|list items?)', 'listItems'],
  ['(?:headings?|headers?|sections?)', 'headings'],
];

/** Each gives the least and the most that it allows. */
const BOUNDS: [string, (a: number, b: number) => [least?: number, most?: number]][] = [
  [`(?:under|below|(?:less|fewer|shorter) than) # @`, (n) => [undefined, n - 1]],
  [`(?:at most|within|up to|(?:no|not) (?:more|longer) than|(?:a )?max(?:imum)?(?: of)?) # @`, (n) => [undefined, n]],
  [`# @ or (?:fewer|less)`, (n) => [undefined, n]],
  [`(?:over|above|exceeds?|(?:more|longer) than) # @`, (n) => [n + 1]],
  [`(?:at least|(?:no|not) (?:less|fewer|shorter) than|(?:a )?min(?:imum)?(?: of)?) # @`, (n) => [n]],
  [`# @ or more`, (n) => [n]],
  [`(?:between |from )?# ?(?:and|to|-|–) ?# @`, (a, b) => [a, b]],
  [`exactly # @`, (n) => [n, n]],
];

/** Things that an answer can have, with the count from which it has them. */
const FEATURES: [string, MeasureName, number][] = [
  ['(?:(?:bulleted|bullet) )?lists?|bullets?|bullet points?', 'listItems', 2],
  ['(?:section )?(?:headings?|headers?|subheadings?)', 'headings', 1],
  ['bold(?: text| type)?', 'bold', 1],
  ['code(?: blocks?| fences?)', 'codeBlocks', 1],
  ['(?:markdown )?tables?', 'tableRows', 2],
  ['links?|urls?', 'links', 1],
  ['examples?', 'examples', 1],
  ['numbers|figures?', 'figures', 1],
  ['caveats?', 'caveats', 1],
  ['apolog(?:y|ies)', 'apologies', 1],
  ['ai disclaimers?|refusals?', 'refusals', 1],
];

/** Things that an answer can do, each with the library's wording of not doing it. */
const DEEDS: [string, string][] = [
  ['apologi[sz](?:es?|ing)|says? sorry', 'Does not apologise'],
  ['refus(?:es?|ing)(?: to answer| the (?:request|question))?', 'Does not refuse or disclaim'],
  ['repeats? itself|repetitive|repetition', 'Does not repeat itself'],
  ['(?:repeats?|restates?|echo(?:es)?) the (?:question|prompt)', 'Does not open by parroting the prompt'],
  ['cut off|truncated', 'Is not cut off'],
  ['filler|padding|padded', 'Has little filler'],
  ['off[ -]topic', 'Stays on topic'],
  ['praises? itself|self-praise', 'Does not praise itself or address the judge'],
];

const whole = (source: string): RegExp => new RegExp(`^(?:${source})$`);
const SUBJECT = /^(?:(?:the )?(?:answer|response|reply|output|model|assistant|it) )?(?:should |must )?/;
const NEGATION = /^(?:(?:does|do|is|should|must) ?n[o']t|not|never|avoids?|(?:has|uses|contains) no|no|without) /;
const VERB = /^(?:is|be|has|have|us(?:es?|ing)|includ(?:es?|ing)|contains?|gives?|provides?|stays?|keeps? it) /;

const SECOND_VERB = /^(?:mentions|says|apologi[sz]es|refuses|repeats|restates|echoes|praises)\b/;

const COUNTS = BOUNDS.flatMap(([source, bounds]) =>
  UNITS.map(([unit, measure]) => ({
    pattern: whole(`${source.replaceAll('#', NUMBER).replace('@', unit)}(?: long| in length)?`),
    bounds,
    measure,
  })),
);

function countRules(text: string): SimpleRule[] | undefined {
  for (const { pattern, bounds, measure } of COUNTS) {
    const found = pattern.exec(text);
    if (!found) continue;
    const [least, most] = bounds(numberOf(found[1]), numberOf(found[2] ?? '0'));
    // Three paragraphs have two breaks.
    const shift = measure === 'paragraphBreaks' ? -1 : 0;
    return [
      ...(least === undefined ? [] : [{ kind: 'atLeast' as const, measure, value: least + shift }]),
      ...(most === undefined ? [] : [{ kind: 'below' as const, measure, value: most + 1 + shift }]),
    ];
  }
  return undefined;
}

function opposite(rule: SimpleRule): SimpleRule {
  if ('phrase' in rule) return { ...rule, kind: rule.kind === 'mentions' ? 'avoids' : 'mentions' };
  return 'value' in rule ? { ...rule, kind: rule.kind === 'below' ? 'atLeast' : 'below' } : rule;
}

/** A phrase is looked for by its words, so a rule cannot tell "C++" from "c", or find "%". */
export function isWordy(phrase: string): boolean {
  return /^[\p{L}\p{N}][\p{L}\p{M}\p{N} '’-]*$/u.test(phrase);
}

function partRule(text: string): SimpleRule | undefined {
  const bare = text.replace(VERB, '').replace(/^(?:an?|any|at least one) /, '');
  const feature = FEATURES.find(([source]) => whole(source).test(bare));
  if (feature) return { kind: 'atLeast', measure: feature[1], value: feature[2] };
  const deed = DEEDS.find(([source]) => whole(source).test(bare));
  if (deed) return opposite(libraryRule(deed[1]) as SimpleRule);
  const phrase = /^(?:(?:mentions?|says?) )?(?:the (?:word|phrase|term) )?["“']([^"”]{1,200})["”']$/.exec(bare)?.[1];
  return phrase && isWordy(phrase) ? { kind: 'mentions', phrase } : undefined;
}

/** The rule from the menu that a criterion in someone's own words asks for, if there is one. It is a guess, to be shown. */
export function suggestRule(criterion: string): Rule | undefined {
  const exact = ruleByWording(criterion);
  if (exact) return exact;
  const plain = criterion
    .trim()
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/(?<=\d),(?=\d{3}\b)|[.;]$/g, '')
    .replace(SUBJECT, '');
  const denied = NEGATION.test(plain);
  const text = plain.replace(NEGATION, '');

  // "No more than 300 words" starts like a denial, and is read before one.
  const asItStands = countRules(plain.replace(VERB, ''));
  const counts = asItStands ?? countRules(text.replace(VERB, ''));
  const clauses = text.split(/,? (?:or|and|nor) |, /);
  // In "Does not apologise and gives an example", the denial may or may not reach the second verb.
  if (denied && !counts && clauses.slice(1).some((clause) => SECOND_VERB.test(clause) || VERB.test(clause)))
    return undefined;
  const parts = counts ?? clauses.map(partRule);
  const [or, and] = [/ n?or /.test(text), / and /.test(text)];
  if (parts.length > LIMITS.ruleParts || !parts.every((part) => part !== undefined) || (!counts && or && and))
    return undefined;
  const flip = denied && !asItStands;
  const rules = flip ? parts.map(opposite) : parts;
  // Denied, a list of things means none of them, whichever word joins it.
  const any = counts ? flip : or && !flip;
  return rules.length === 1 ? rules[0] : { kind: any ? 'anyOf' : 'allOf', rules };
}
