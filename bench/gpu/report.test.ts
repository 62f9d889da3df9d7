import { readFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { gpuRows, withReport } from './report';

const PAGE = 'docs/performance.md';
const report = {
  adapter: 'a card',
  software: false,
  processor: 'a processor',
  parityTests: 9,
  rows: [
    { work: '64 seeds', cpu: 30, webgpu: 2.5, calls: { dispatches: 1200, readBacks: 40 } },
    { work: 'Slow', webgpu: 1 },
  ],
};

test('the table goes into the docs as the formatter would leave it, in place of the last one', async () => {
  const page = withReport(withReport(readFileSync(PAGE, 'utf8'), { ...report, adapter: 'an old card' }), report);
  expect(page).toMatch(/\| 64 seeds \| 30\.00 +\| 2\.50 +\| 12\.0× +\| 1,200 +\| 40 +\|\n\| Slow +\| out of time \|/);
  expect(page).not.toContain('an old card');
  expect(await format(page, { ...(await resolveConfig(PAGE)), filepath: PAGE })).toBe(page);
});

test('a software adapter’s speeds are neither shown nor written', () => {
  const software = { ...report, software: true };
  expect(gpuRows(software)[1]).toEqual(['64 seeds', '1,200', '40']);
  expect(() => withReport(readFileSync(PAGE, 'utf8'), software)).toThrow('software adapter');
});
