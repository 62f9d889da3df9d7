import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DROPOUT, dropout } from '../docs/examples/rubric-dropout';
import { METHODS } from '../src/methods/list';
import { openCpu } from './backends';
import { specOf, train } from './pools';

test('the example in the docs is under 60 lines, and trains a policy', async () => {
  expect(readFileSync('docs/examples/rubric-dropout.ts', 'utf8').split('\n').length).toBeLessThan(60);
  Object.assign(METHODS, { dropout: { ...DROPOUT, create: dropout } });
  const [first, last] = await train(await openCpu(), specOf('dropout', { steps: 20, kept: 3 }), 1);
  expect(last.checkpoint.rubrics.map(({ length }) => length)).toEqual(Array(6).fill(3));
  expect(last.record.metrics.reward).toBeGreaterThan(first.record.metrics.reward);
});
