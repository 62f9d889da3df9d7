// Where the test models are kept: outside the repository, so that every checkout shares them.
import envPaths from 'env-paths';
import { existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';

export const CACHE = resolve(
  process.env.RUBRIC_LAB_MODELS || join(envPaths('rubric-lab', { suffix: '' }).cache, 'test-models'),
);

/** Makes a missing file with `write(temporary)`. The rename means that an interrupted run leaves no half file. */
export async function ensureFile(path, write) {
  if (existsSync(path)) return path;
  await mkdir(dirname(path), { recursive: true });
  const temporary = `${path}.${process.pid}.part`;
  try {
    await write(temporary);
    await rename(temporary, path);
  } finally {
    await rm(temporary, { force: true });
  }
  return path;
}
