// A real promptfoo for the slow checks, with the newer Node that it needs.
import { delimiter, join } from 'node:path';
import { writeFile } from 'node:fs/promises';
import { CACHE, ensureFile } from './models/cache.js';
import { ensureEnvironment } from './models/conda.js';
import { run } from './models/run.js';

// Versions up to 0.121.9 ignore the "not-" of a penalty.
const VERSION = '0.126.0';

/** Returns the program, and the PATH to run it with. */
export async function ensurePromptfoo() {
  const bin = await ensureEnvironment('node', { conda: ['nodejs=24'] });
  const PATH = bin + delimiter + process.env.PATH;
  const prefix = join(CACHE, `promptfoo-${VERSION}`);
  await ensureFile(join(prefix, 'installed'), async (marker) => {
    const flags = ['--prefix', prefix, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
    await run(join(bin, 'npm'), ['install', ...flags, `promptfoo@${VERSION}`], { PATH });
    await writeFile(marker, VERSION);
  });
  return { program: join(prefix, 'node_modules', '.bin', 'promptfoo'), PATH };
}
