import { readdirSync, readFileSync, statSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { scratch } from '../../test/cli';
import { cacheFolder, READINGS } from './disk-stores';
import { cacheBlocks, cachedBlocks } from './reading-cache';

beforeEach(() => void vi.stubEnv('XDG_CACHE_HOME', scratch()));
afterEach(() => void vi.unstubAllEnvs());

const BLOCKS = [Int32Array.of(1, -2, 3), Int32Array.of()];
const textsOf = (prompt, ...answers) => ({ rows: [{ prompt, answers }], gradeReasoning: false });
const TEXTS = textsOf('Why?', 'Be', 'cause');
const files = () => readdirSync(cacheFolder(READINGS)).map((name) => join(cacheFolder(READINGS), name));

test('blocks come back for the same texts alone, from a folder that only its owner can read', async () => {
  await cacheBlocks(TEXTS, BLOCKS).written;
  expect(await cachedBlocks(structuredClone(TEXTS))).toEqual(BLOCKS);
  for (const other of [
    textsOf('Why?', 'Bec', 'ause'),
    textsOf('Why?', 'cause', 'Be'),
    { ...TEXTS, gradeReasoning: true },
  ])
    expect(await cachedBlocks(other)).toBeUndefined();
  expect(statSync(cacheFolder(READINGS)).mode & 0o077).toBe(0);
});

test.each([
  ['changed', (path) => writeFileSync(path, readFileSync(path).fill(7, 44, 45))],
  ['cut short', (path) => truncateSync(path, 45)],
  ['emptied', (path) => truncateSync(path)],
])('a file that was %s is as good as none', async (_, damage) => {
  await cacheBlocks(TEXTS, BLOCKS).written;
  damage(files()[0]);
  expect(await cachedBlocks(TEXTS)).toBeUndefined();
});

test('the three files that were used last are kept', async () => {
  const sets = ['a', 'b', 'c', 'd'].map((prompt) => textsOf(prompt));
  for (const texts of sets) {
    await cacheBlocks(texts, BLOCKS).written;
    for (const path of files()) utimesSync(path, 0, statSync(path).mtimeMs / 1000 - 60);
    if (texts === sets[2]) await cachedBlocks(sets[0]);
  }
  expect(await Promise.all(sets.map(cachedBlocks))).toEqual([BLOCKS, undefined, BLOCKS, BLOCKS]);
});

test('a cache that cannot be written is said, and the blocks are still given', async () => {
  const [file, said] = [join(scratch(), 'file'), vi.spyOn(console, 'error').mockImplementationOnce(() => {})];
  writeFileSync(file, '');
  vi.stubEnv('XDG_CACHE_HOME', file);
  const { shared, written } = cacheBlocks(TEXTS, BLOCKS);
  await written;
  expect(shared).toEqual(BLOCKS);
  expect(said).toHaveBeenCalledWith(expect.stringContaining('could not be cached'));
});
