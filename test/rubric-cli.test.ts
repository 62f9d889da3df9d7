import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lab } from './built';
import { scratch } from './cli';

// The reading comes before the data, so a name that is no data, or a criterion with no judge, ends each command after it.
test.each([
  ['check', 'nothing', '--rubric'],
  ['repair', 'nothing', '--rubric'],
  ['attack', 'nothing', '--rubric'],
  ['run', 'fixed', '--data', 'nothing', '--rubric'],
  ['judge', 'nothing', '--rubric'],
  ['export', '--data', 'nothing', 'scores'],
  ['reward-server', '--port', '0'],
])('%s prints how it read the rubric', (...args) => {
  const path = join(scratch(), 'mine.md');
  writeFileSync(path, 'Is under 50 words (2)\nStates the \x1b[2Janswer of (42)\nAvoid:\n- Apologises (3)');
  const { stdout, stderr } = lab([...args, path]);
  expect(stdout).toBe('');
  expect(stderr).toMatch(/rule +reward +\+2 +Is under 50 words +\[under 50 words\]/);
  expect(stderr).toMatch(/needs a model +reward +\+1 +States the \\u001b\[2Janswer of \(42\)\n +Check this: “42”/);
  expect(stderr).toMatch(/approximate rule +penalty +−3 +Apologises/);
});
