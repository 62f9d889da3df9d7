import { expect, test } from 'vitest';
import { repeatedIn, variantsOf } from './plan';
import { pairedDifference, readerOf, sentenceOf } from './summary';

const outcome = (...values) => ({
  runs: values.map((quality) => (quality === null ? undefined : { rounds: [{ quality }] })),
});
const sentence = (variant, base) =>
  sentenceOf('B', 'quality', pairedDifference(variant, base, readerOf('quality', false)));

test('pairing finds a steady lead that the spread between seeds would hide', () => {
  expect(sentence(outcome(0.21, 0.52, 0.81, 0.9), outcome(0.2, 0.51, 0.8, null))).toBe('It has higher quality than B.');
  expect(sentence(outcome(0.3, 0.4, 0.9), outcome(0.2, 0.5, 0.8))).toMatch(/no clear difference/);
  expect(sentence(outcome(0.9), outcome(0.1))).toMatch(/One seed cannot tell/);
});

test('a difference that prints as zero is never called higher or lower', () => {
  expect(sentence(outcome(0.50001, 0.60001), outcome(0.5, 0.6))).toBe('Its quality is within 0.001 of that of B.');
  expect(sentence(outcome(0.49999, 0.59999), outcome(0.5, 0.6))).toMatch(/within 0.001/);
  expect(sentence(outcome(0.5, 0.6), outcome(0.5, 0.6))).toBe('It has the same quality as B on every seed.');
});

test('a method is reported as repeated exactly when it is merged', () => {
  const methods = [0, 3].map((anchorWeight) => ({ method: 'dynamic-rubric', settings: { anchorWeight } }));
  const axes = [{ key: 'anchorWeight', values: '1' }];
  expect([variantsOf(methods, {}, []).length, repeatedIn(methods, [])]).toEqual([2, []]);
  expect([variantsOf(methods, {}, axes).length, repeatedIn(methods, axes)]).toEqual([1, ['DynamicRubric']]);
});

test('a method goes by its name, unless a grid may have changed what the name says', () => {
  const methods = [{ method: 'dynamic-rubric', name: 'No anchors', settings: { anchorWeight: 0 } }];
  const labels = (axes) => variantsOf(methods, {}, axes).map(({ label }) => label);
  expect([labels([]), labels([{ key: 'anchorWeight', values: '2' }])]).toEqual([
    ['No anchors'],
    ['DynamicRubric, anchorWeight = 2'],
  ]);
});

test('a grid crosses two settings, and a method without one of them runs once along it', () => {
  const methods = ['dynamic-rubric', 'fixed'].map((method) => ({ method, settings: {} }));
  const variants = variantsOf(methods, {}, [
    { key: 'anchorWeight', values: '0, 1; 3' },
    { key: 'probes', values: 'off ranked' },
  ]);
  expect(variants.map(({ method }) => method)).toEqual([...Array(6).fill('dynamic-rubric'), 'fixed', 'fixed']);
  expect(variants[4].settings).toMatchObject({ anchorWeight: 3, probes: 'off' });
  expect(() => variantsOf(methods, {}, [{ key: 'steps', values: '1, many' }])).toThrow('not "many"');
});
