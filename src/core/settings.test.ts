import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseSeeds } from './seeds';
import { applies, changeSetting, changedKeys, resolveSettings } from './settings';

const described = { label: '', help: '', group: '' };
const schema = {
  rounds: { ...described, type: 'integer', default: 3, min: 1, max: 9 },
  on: { ...described, type: 'switch', default: false },
  mode: { ...described, type: 'choice', default: 'a', choices: ['a', 'bB'] },
} as const;

test('typed text becomes values, in any letter case', () => {
  expect(resolveSettings(schema, { rounds: ' 4', on: 'True', mode: 'BB' })).toEqual({
    rounds: 4,
    on: true,
    mode: 'bB',
  });
});

test.each([
  { rounds: '' },
  { rounds: 1.5 },
  { rounds: 'NaN' },
  { rounds: 10 },
  { on: 'constructor' },
  { mode: 'c' },
  { toString: 1 },
])('%j is refused by name', (change) => expect(() => resolveSettings(schema, change)).toThrow(Object.keys(change)[0]));

test('a list of seeds reads back as its distinct members', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(50), { minLength: 1 }), (seeds) => {
      expect(parseSeeds(seeds.join(', '))).toEqual([...new Set(seeds)]);
    }),
  );
});

test('ranges include both ends, up to the limit', () => {
  expect(parseSeeds('3-5,4,42')).toEqual([3, 4, 5, 42]);
  expect(parseSeeds('1-10000')).toHaveLength(10_000);
  for (const bad of ['', '-1', '5-3', '1.5', '0-4000000000']) expect(() => parseSeeds(bad)).toThrow(/seed/i);
});

test('a default can follow another setting, unless it was changed', () => {
  const described = { label: '', help: '', group: '' };
  const number = { ...described, type: 'integer', default: 30, min: 1, max: 99 } as const;
  const schema = {
    steps: { ...number, under: [{ key: 'kind', value: 'large', default: 5 }] },
    rank: { ...number, only: { kind: 'large' } },
    kind: { ...described, type: 'choice', default: 'small', choices: ['small', 'large'] },
  } as const;
  const large = resolveSettings(schema, { kind: 'LARGE' });
  expect(large).toEqual({ steps: 5, rank: 30, kind: 'large' });
  expect(changedKeys(schema, large)).toEqual(['kind']);
  expect(resolveSettings(schema, { kind: 'large', steps: 30 }).steps).toBe(30);
  expect(changeSetting(schema, resolveSettings(schema), 'kind', 'large')).toEqual(large);
  expect(changeSetting(schema, { ...large, steps: 7 }, 'kind', 'small').steps).toBe(7);
  expect([large, resolveSettings(schema)].map((values) => applies(schema.rank, values))).toEqual([true, false]);
});
