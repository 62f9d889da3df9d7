// The whole check: lint, types, build, unit tests, the packed package, and the built app in a browser.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { ensureBrowser } from './browser.js';

const SKIPS = '.cache/skipped.txt';
mkdirSync('.cache', { recursive: true });
rmSync(SKIPS, { force: true });
ensureBrowser();

for (const step of [
  'npm run -s lint',
  'npm run -s typecheck',
  'npm run -s build',
  'npx vitest run',
  'npx playwright test',
]) {
  console.log(`\n> ${step}`);
  const { status } = spawnSync(step, {
    shell: true,
    stdio: 'inherit',
    env: { ...process.env, RUBRIC_LAB_SKIPS: SKIPS },
  });
  if (status !== 0) process.exit(status ?? 1);
}

if (existsSync(SKIPS)) {
  const skipped = new Set(readFileSync(SKIPS, 'utf8').trim().split('\n'));
  console.log(`\nSkipped (docs/development.md says how to run these):\n${[...skipped].join('\n')}`);
}
