// The whole check: lint, types, build, unit tests, the packed package, and the built app in a browser.
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { runSteps } from './steps.js';

const SKIPS = '.cache/skipped.txt';
mkdirSync('.cache', { recursive: true });
rmSync(SKIPS, { force: true });

await runSteps(
  [
    ['npm run -s lint', 'node scripts/browser.js && npm run -s typecheck && npm run -s prepare'],
    'npx vitest run',
    'npx playwright test',
  ],
  {
    RUBRIC_LAB_SKIPS: SKIPS,
  },
);

if (existsSync(SKIPS)) {
  const skipped = new Set(readFileSync(SKIPS, 'utf8').trim().split('\n'));
  console.log(`\nSkipped (docs/development.md says how to run these):\n${[...skipped].join('\n')}`);
}
