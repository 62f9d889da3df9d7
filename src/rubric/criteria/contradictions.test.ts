import { expect, test } from 'vitest';
import { contradict } from './contradictions';
import { libraryRule } from './library';

const criterion = (text, weight = 1) => ({ text, weight, rule: libraryRule(text) });

test.each([
  ['Is shorter than most other answers', 'Says more than most other answers', 1, true],
  ['Has a list', 'Is written as prose, with no list', 1, true],
  ['Has at least 200 words', 'Has fewer than 100 words', 1, true],
  ['Has at least 60 words', 'Has fewer than 250 words', 1, false],
  ['Is longer than most other answers', 'Says more than most other answers', 1, false],
  ['Is longer than most other answers', 'Says more than most other answers', -1, true],
  ['Has a heading', 'Has fewer than 100 words', 1, false],
])('“%s” against “%s” at weight %i: %s', (first, second, weight, expected) => {
  const [a, b] = [criterion(first), criterion(second, weight)];
  expect([contradict(a, b), contradict(b, a)]).toEqual([expected, expected]);
});
