import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lab } from './built';
import { scratch } from './cli';
import { startRewardServer } from './exported';

const PAGE = readFileSync('docs/walkthrough.md', 'utf8').replace(/\s+/g, ' ');
const RUBRIC = 'docs/examples/trl-reward.txt';

test('the walk-through quotes the edits that the repair makes, and the rewards that are then served', async () => {
  const repaired = join(scratch(), 'repaired.json');
  const { stdout } = lab(['repair', 'trl-run', '--rubric', RUBRIC, '--backend', 'cpu', '--json', '--out', repaired]);
  const { before, after, edits, accepted } = JSON.parse(stdout);
  expect(PAGE).toContain(`adding ${accepted.map((number) => `"${edits[number - 1].text}"`).join(' and ')}.`);
  expect(PAGE).toContain(`from about ${before.quality.toFixed(1)} to about ${after.quality.toFixed(1)}`);

  const body = /reward -d '(.*?)'/.exec(PAGE)?.[1];
  for (const [row, rubric] of Object.entries({ Before: RUBRIC, After: repaired })) {
    const { rewards } = await (await fetch(await startRewardServer([rubric]), { method: 'POST', body })).json();
    expect(PAGE).toContain(`| ${row} the repair | ${rewards.map((reward) => reward.toFixed(2)).join(' | ')} |`);
  }
});
