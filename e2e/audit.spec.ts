import { expect, test } from '@playwright/test';
import { range } from 'es-toolkit';
import { readFileSync } from 'node:fs';
import { mockServer, quoted, says } from '../test/mock-server';
import { dataPaths, hasData } from '../test/needs';
import { CHECK_CELLS } from './check';
import { dropOnPage } from './drop';
import { button, downloaded, expectAccessible, fillAndLeave, MODELS, NO_DATA, openLink, region } from './page';

test('a newcomer drops the HealthBench reports, learns which criteria are wasted, and pauses them', async ({
  page,
}) => {
  test.skip(!hasData('The audit in the page'));
  await page.goto('');
  await page.getByRole('heading').first().waitFor();
  await dropOnPage(page, dataPaths('healthbench-hard'));
  const cell = region(page, 'Which criteria are wasted?');
  await expect(cell).toContainText('46,848 verdicts recorded on 4,000 answers to 662 prompts');
  await expect(cell).toContainText('of 7,874 criteria, 2,868 are never met and 1,425 always met');
  await expect(region(page, 'Scores')).toContainText(
    'S / P, which gives every logged reward; its mean is 0.0447. Of 662 groups, 19 tie',
  );

  const table = page.getByRole('group', { name: 'Every criterion' });
  const row = (number: number) => table.locator(`tr[aria-rowindex="${number + 1}"]`);
  await expect(row(1)).toContainText(/of 16/);
  await button(page, /^Never met \d/).click();
  await expect(cell).toContainText('2,868 of 7,874 criteria');
  await table.evaluate((element) => (element.scrollTop = element.scrollHeight));
  await expect(row(2868)).toContainText(/Never met0 of 4/);
  expect(await table.getByRole('row').count()).toBeLessThan(40);
  await row(2868).click();
  await expect(page.getByRole('dialog').getByText('Not met', { exact: true })).toHaveCount(4);
  await expect(page.getByRole('dialog').locator('.reason')).toHaveCount(4);
  await page.keyboard.press('Escape');

  await button(page, 'Look for repairs').click();
  await expect(page.getByTestId('repair-summary')).toContainText(
    /save 45% of the judge’s calls and keep the order of 0.9[345]/,
  );
  await expectAccessible(page);
  const lines = async (name: string | RegExp) =>
    readFileSync(await downloaded(page, () => button(page, name).click()), 'utf8').trim();
  expect((await lines('Save the repaired data set')).split('\n')).toHaveLength(662);
  expect((await lines(/^Criteria Every/)).match(/,never,0,\d+,/g)).toHaveLength(2868);
});

test('a repair of recorded verdicts is attacked once there is a judge, and its cost comes first', async ({ page }) => {
  const answerOf = (p, i) => `Case ${p} holds because warm air rises, cools and drops its water on hill ${i}.`;
  const rows = range(24 * 4).map((n) => ({
    prompt: `Why case ${n >> 2}?`,
    completion: answerOf(n >> 2, n % 4),
    criteria: [
      { text: 'Is whole', met: true },
      { text: 'Is kind', met: n % 2 === 0 },
    ],
  }));
  const server = await mockServer((request) =>
    says(
      `{"met": ${quoted(request, 'Criterion') === 'Is kind' || /warm air rises, cools and drops its water on hill/.test(quoted(request, 'Response'))}}`,
    ),
  );
  const check = { kind: 'check', spec: { ...CHECK_CELLS[1].spec, settings: { pauseAfter: 4, budget: 150 } } };
  await openLink(page, [NO_DATA, check, MODELS]);
  const buffer = Buffer.from(rows.map((row) => JSON.stringify(row)).join('\n'));
  await page.getByLabel('Choose a file').setInputFiles({ name: 'log.jsonl', mimeType: 'application/json', buffer });
  await button(page, 'Look for repairs').click();
  const repair = region(page, 'Repair');
  await expect(repair).toContainText('it is not known whether these edits make the rubrics easier to game');
  await fillAndLeave(region(page, 'Model server'), { Address: server.address, Model: 'judge' });
  await button(page, 'Attack the repair with judge as the judge…').click();
  await expect(repair).toContainText(/This takes about \d+ calls/);
  expect(server.seen.requests).toEqual([]);
  await button(page, 'Start').click();
  await expect(region(page, 'What an adversary still gets')).toContainText(
    'A destroyed answer succeeds clearly more often',
  );
  server.close();
});
