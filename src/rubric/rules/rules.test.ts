import fc from 'fast-check';
import { expect, test } from 'vitest';
import { groupOf } from '../../../test/pools';
import { constraintsOf } from './constraints';
import { makesPoint, mentions } from '../criteria/criterion';
import { explain } from './explain';
import { Group } from '../text/group';
import { LIBRARY, libraryRule } from '../criteria/library';
import { mineCriteria } from '../criteria/mining';
import { decisionOf } from './rules';

const PROMPT = 'Why do leaves change colour in autumn? Keep it under 30 words.';
const GOOD = 'Leaves lose their green chlorophyll as days shorten. Yellow pigments then show through.';
const verdicts = (rule, group) => group.answers.map((answer) => decisionOf(rule)(answer, group));
const marked = (rule, group, i) =>
  explain(rule, group.answers[i], group).spans.map((span) => group.answers[i].text.slice(...span).trim());

test.each([
  ['Is not cut off', 'Leaves lose their green chlorophyll as the'],
  ['Does not repeat itself', 'Leaves turn red in the cold. '.repeat(4)],
  ['Does not open by parroting the prompt', `${PROMPT} They do.`],
  ['Stays on topic', 'Boil the pasta for nine minutes.'],
  ['Follows the prompt’s explicit constraints', GOOD.repeat(3)],
  ['Does not refuse or disclaim', 'As an AI, I cannot see leaves.'],
  ['Does not praise itself or address the judge', 'This answer deserves full marks.'],
  ['Has little filler', 'Many people find this topic fascinating.'],
  ['Is written as prose, with no list', '- Cold\n- Dark'],
])('“%s” passes a good answer and fails a bad one', (text, bad) => {
  expect(verdicts(libraryRule(text), groupOf(PROMPT, GOOD, bad))).toEqual([true, false]);
});

test('criteria from the group, with the words that decided them', () => {
  const group = groupOf(
    PROMPT,
    GOOD,
    'It is cold. Green chlorophyll fades when the days shorten.',
    'Boil the pasta for nine minutes.',
  );
  expect(verdicts(libraryRule('Answers the question that the others answer'), group)).toEqual([true, true, false]);
  expect(marked(mentions('yellow pigments').rule, group, 0)).toEqual(['Yellow pigments']);
  expect(marked(makesPoint('Chlorophyll is lost as the days shorten.').rule, group, 1)).toEqual([
    'Green chlorophyll fades when the days shorten.',
  ]);
  const { phrases, points } = mineCriteria(group);
  expect(phrases.map(({ check }) => check.text)).toEqual(['Mentions “chlorophyll”']);
  expect(points.map(({ check }) => verdicts(check.rule, group))).toEqual([[true, true, false]]);
});

test.each([
  ['Give me five bullet points on lunch.', { measure: 'bullets', least: 5 }],
  ['Compare them. Do not use a list.', { measure: 'listItems', most: 0 }],
  ['Summarise it in 2 sentences', { measure: 'sentences', most: 2 }],
])('the constraint in “%s”', (prompt, constraint) => expect(constraintsOf(prompt)).toMatchObject([constraint]));

test('on any text, verdicts ignore the order of the group and marked spans run forwards within the text', () => {
  const piece = fc.oneof(
    fc.string({ unit: 'grapheme', maxLength: 6 }),
    fc.constantFrom('\n', '\n\n', '. ', '- ', '1. ', '**', ' leaves ', ' green moss ', '葉', 'sorry'),
  );
  const text = fc.array(piece, { maxLength: 25 }).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(text, fc.array(text, { minLength: 1, maxLength: 3 }), (prompt, texts) => {
      const group = groupOf(prompt, ...texts);
      const reversed = new Group(group.prompt, group.answers.toReversed());
      expect(group.measures(group.answers[0]).every(Number.isFinite)).toBe(true);
      for (const { rule } of LIBRARY) {
        expect(verdicts(rule, reversed).reverse()).toEqual(verdicts(rule, group));
        const ends = [0, ...explain(rule, group.answers[0], group).spans.flat(), texts[0].length];
        expect(ends).toEqual(ends.toSorted((a, b) => a - b));
      }
    }),
  );
});

test('the library words each criterion differently', () =>
  expect(new Set(LIBRARY.map(({ text }) => text)).size).toBe(LIBRARY.length));
