import { expect, test } from 'vitest';
import { fillFigures } from './figures';

const lookup = (name) => ({ a: 0.8374, b: 0.25, c: 0.2504, none: null })[name];
const isFigure = (name) => ['none', 'later'].includes(name);
const filled = (text) => fillFigures(text, lookup, isFigure).text;

test('figures are plain, shares or differences, and a word agrees with the figure as printed', () => {
  expect(filled('{{a}} {{b%}} {{b - a}} {{a - b%}} {{none}}')).toBe(
    '**0.84** **25%** **−0.59** **+58.7 points** (not measured)',
  );
  expect(['a - b', 'c - b', 'b - a'].map((figure) => filled(`{{${figure}: up | level | down}}`))).toEqual([
    'up',
    'level',
    'down',
  ]);
});

test('a figure that is not there yet holds the note back, and braces in maths and code are left alone', () => {
  expect(fillFigures('{{a - later}}', lookup, isFigure).waiting).toBe(true);
  const text = '$x^{{a}}$ `{{a}}`\n\n$$\n\\frac{{a}}{2}\n$$';
  expect(fillFigures(text, lookup, isFigure)).toEqual({ text, figures: false, waiting: false });
});
