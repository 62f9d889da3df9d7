import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { fillFigures } from '../../open/figures';
import { namesAFigure } from './figure-names';
import Maths from './Maths';

const formulasIn = (text) =>
  [...renderToStaticMarkup(createElement(Maths, { text })).matchAll(/x-tex">(.*?)</gs)].map(([, tex]) => tex);

test.each([
  ['One costs $5 and the other $10.', []],
  ['From $5-$10, or **$1,000** and US$2', []],
  ['It costs $5, and $x^2$ is maths, and so is $2y$.', ['x^2', '2y']],
  ['> A quote with $5\n> and $a_1$\n\n- $7 or $b$', ['a_1', 'b']],
  ['`$a$` and \\$b\\$ and $$c$$\n\n$$\nd\n$$', ['c', 'd']],
])('prices are not maths: %j', (text, formulas) => expect(formulasIn(text)).toEqual(formulas));

test('a template’s variables stay as typed whether or not the run has finished, and figures between prices are filled', () => {
  const text = 'Grade {{answer}} and {{ item.prompt }} by {{rubric: the list}}.';
  for (const value of [undefined, null])
    expect(fillFigures(text, () => value, namesAFigure)).toEqual({ text, figures: false, waiting: false });
  for (const name of ['quality', '2.anything', 'reward@0', 'trained.quality', 'kappa', 'divergence'])
    expect(fillFigures(`{{${name}}}`, () => undefined, namesAFigure).waiting).toBe(true);
  expect(fillFigures('$5 buys {{quality}}, as does $10', () => 0.5, namesAFigure).text).toBe(
    '$5 buys **0.50**, as does $10',
  );
});
