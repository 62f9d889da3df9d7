import { expect, test } from 'vitest';
import { describeCounts } from '../data/sources';
import { byteSize, counted } from './format';

test('a size never reads as zero, or as a thousand of the unit below', () => {
  expect([0, 1, 999, 1000, 40_000, 999_499, 999_500, 22_773_992, 999_950_000, 1e10].map(byteSize).join('; ')).toBe(
    '0 bytes; 1 byte; 999 bytes; 1 kB; 40 kB; 999 kB; 1.0 MB; 22.8 MB; 1.0 GB; 10.0 GB',
  );
});

test('a count agrees with its noun', () => {
  const nouns = ['prompt', 'new criterion', 'trajectory', 'key', 'search', 'pass'];
  expect(nouns.map((noun) => counted(1, noun))).toEqual(nouns.map((noun) => `1 ${noun}`));
  expect(nouns.map((noun) => counted(1000, noun).slice(6)).join()).toBe(
    'prompts,new criteria,trajectories,keys,searches,passes',
  );
  const one = { prompts: 1, responses: 1, labelled: 1 };
  expect(['pool', 'questions', 'trajectories'].map((kind) => describeCounts({ kind, ...one }))).toEqual([
    '1 prompt, 1 answer, 1 labelled',
    '1 question, 1 paragraph, 1 supporting',
    '1 task, 1 trajectory, 1 labelled',
  ]);
});
