/** Something that a prompt asks of an answer's form, as bounds on a measure. */
export interface Constraint {
  measure: 'words' | 'sentences' | 'listItems' | 'codeBlocks' | 'tableRows';
  least: number;
  most: number;
}

const NUMBER_WORDS = 'one two three four five six seven eight nine ten'.split(' ');
const NUMBER = `(\\d{1,4}|${NUMBER_WORDS.join('|')})`;
const AT_MOST = '(?:under|within|at most|up to|(?:no|not) more than|(?:fewer|less) than|maximum of)';
const ITEMS = '(?:ideas|ways|tips|steps|reasons|examples|questions|things|items|points|names|options|suggestions)';

function bounds(measure: Constraint['measure'], least: number, most = Infinity): Constraint {
  return { measure, least, most };
}

// The first pattern that matches decides each measure, so the more specific ones come first.
const PATTERNS = (
  [
    [`${AT_MOST} ${NUMBER} words`, (n) => bounds('words', 1, n)],
    [`${NUMBER} words or (?:fewer|less)`, (n) => bounds('words', 1, n)],
    [`(?:at least|more than|minimum of) ${NUMBER} words`, (n) => bounds('words', n)],
    [`(?:in|about|around|an?) ${NUMBER}[ -]words?`, (n) => bounds('words', 0.7 * n, 1.3 * n)],
    [`(?:in|${AT_MOST}) ${NUMBER} sentences?`, (n) => bounds('sentences', 1, n)],
    [
      "(?:do not|don't|without|no|avoid) (?:use |using )?(?:a |any )?(?:lists?|bullets?)",
      () => bounds('listItems', 0, 0),
    ],
    [`(?:list(?: of)?|top) ${NUMBER}`, (n) => bounds('listItems', n)],
    [`${NUMBER} (?:[a-z]{1,20} )?${ITEMS}`, (n) => bounds('listItems', n)],
    [
      '(?:as|in|make|create|give me|provide) an? (?:[a-z]{1,20} )?list|bullet points|step[ -]by[ -]step',
      () => bounds('listItems', 2),
    ],
    [
      '(?:write|implement) (?:an? |the )?(?:[a-z+#]{1,20} )?(?:function|program|code|query)',
      () => bounds('codeBlocks', 1),
    ],
    ['(?:as|in|make|create) a (?:markdown )?table', () => bounds('tableRows', 2)],
  ] satisfies [string, (n: number) => Constraint][]
).map(([source, make]) => ({ pattern: new RegExp(`\\b(?:${source})\\b`, 'i'), make }));

export function constraintsOf(prompt: string): Constraint[] {
  const found: Constraint[] = [];
  for (const { pattern, make } of PATTERNS) {
    const match = pattern.exec(prompt);
    if (!match) continue;
    const number = match[1]?.toLowerCase() ?? '';
    const constraint = make(NUMBER_WORDS.indexOf(number) + 1 || Number(number));
    if (!found.some(({ measure }) => measure === constraint.measure)) found.push(constraint);
  }
  return found;
}
