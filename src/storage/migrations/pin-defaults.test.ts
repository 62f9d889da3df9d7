import { expect, test } from 'vitest';
import { pinFormerDefaults } from './pin-defaults.meta';

const specAfter = (spec) =>
  pinFormerDefaults({ doc: { cells: [{ spec }] }, results: {}, attachments: [] }).doc.cells[0].spec;

test('a stored comparison keeps its guards, unless it set or varied them itself', () => {
  const methods = [
    { method: 'fixed', settings: {} },
    { method: 'dynamic-rubric', settings: {} },
    { method: 'dynamic-rubric', settings: { flags: 3 } },
  ];
  const flagsOf = (more) =>
    specAfter({ methods, shared: {}, axes: [], ...more }).methods.map(({ settings }) => settings.flags);
  expect(specAfter({ methods, shared: { rounds: 2 } }).shared).toEqual({ adversary: 'off', signals: false, rounds: 2 });
  expect(flagsOf({})).toEqual([undefined, 12, 3]);
  expect(flagsOf({ axes: [{ key: 'flags', values: '0, 1' }] })).toEqual([undefined, undefined, 3]);
});

test('an agent’s runs have no such settings', () => {
  const spec = { shared: {}, variants: [{ method: 'arco', settings: {} }] };
  expect(specAfter(spec)).toEqual(spec);
});
