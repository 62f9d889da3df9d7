import { ESLint } from 'eslint';
import { readdirSync, readFileSync } from 'node:fs';
import tseslint from 'typescript-eslint';
import { expect, test } from 'vitest';

const eslint = new ESLint({ overrideConfig: tseslint.configs.disableTypeChecked });

test.each([
  ['src/core/a.ts', '../rubric/drift', false],
  ['src/methods/alpaca/a.ts', '../../lab/alpaca-run', false],
  ['src/lab/a.ts', 'react', false],
  ['src/data/a.ts', 'node:fs', false],
  ['src/notebook/a.ts', '../compute/tf', false],
  ['workers/a.ts', '../src/notebook/main', false],
  ['src/lab/a.ts', '../core/job', true],
])('%s importing %s is allowed: %s', async (filePath, source, allowed) => {
  const [{ messages }] = await eslint.lintText(`export { a } from '${source}';`, { filePath });
  expect(messages.map(({ ruleId }) => ruleId)).toEqual(allowed ? [] : ['@typescript-eslint/no-restricted-imports']);
});

test("the page's script holds no tensor code, and the worker's does", () => {
  const read = (prefix) =>
    readFileSync(
      `dist/app/assets/${readdirSync('dist/app/assets').find((name) => name.startsWith(prefix) && name.endsWith('.js'))}`,
      'utf8',
    );
  expect(read('lab.worker').includes('BatchMatMul')).toBe(true);
  expect(read('index-').includes('BatchMatMul')).toBe(false);
});
