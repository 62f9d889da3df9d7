import { expect, test } from '@playwright/test';
import { assertExpectedRuns, EXPECTED_SEEDS } from '../test/alpaca-expected';
import { hasData, hasShared } from '../test/needs';
import { beforeWorker, button, expectPublishedCounts, isSaved, labWorker, openAlpaca, sweep } from './page';

test.skip(!hasData('The Alpaca page on the CPU'));
test.beforeEach(async ({ page }) => {
  await beforeWorker(page, 'delete WorkerNavigator.prototype.gpu');
  await openAlpaca(page);
});

test('with WebGPU absent, the run ends at 151/180 and 158/180 across two dead workers, and scrubs back', async ({
  page,
  context,
}) => {
  await button(page, 'Running on CPU').click();
  await expect(page.getByText('This browser has no WebGPU.')).toBeVisible();
  await button(page, 'Step').click();
  await expect(page.getByTestId('round')).toHaveText('Round 1 of 80');
  const afterOne = await page.getByTestId('goldFirst').innerText();

  await test.step('a bad setting is named and changes nothing', async () => {
    await page.getByText('Settings', { exact: true }).click();
    await page.getByLabel('Policy learning rate').fill('fast');
    await page.keyboard.press('Enter');
    await expect(page.getByText('Enter a number from 0 to 10.')).toBeVisible();
    await expect(page.getByTestId('round')).toHaveText('Round 1 of 80');
  });

  await button(page, 'Play').click();
  await button(page, 'Pause').click();
  for (const [script, message] of [
    ['throw new Error("out of luck")', /worker crashed.*out of luck/],
    ['self.close()', /stopped unexpectedly/],
  ] as const) {
    await button(page, 'Play').click();
    await labWorker(page)?.evaluate(`void setTimeout(() => { ${script} }, 200)`);
    await expect(page.getByRole('alert').first()).toContainText(message);
    await expect(button(page, 'Play')).toBeVisible();
    await button(page, 'Restart').click();
    await button(page, 'Running on CPU').waitFor();
  }
  await button(page, 'Go to the last round').click();
  await expectPublishedCounts(page);
  await expect(page.getByRole('region', { name: 'Example' })).toContainText(
    /Tied first.*Reordered Chosen negative.*Tied first/s,
  );
  await page.setViewportSize({ width: 390, height: 800 });
  const results = page.getByRole('group', { name: 'Results' });
  await expect.poll(() => results.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
  await page.setViewportSize({ width: 1280, height: 720 });
  await page.getByRole('slider', { name: 'Round' }).fill('1');
  await expect(page.getByTestId('goldFirst')).toHaveText(afterOne, { useInnerText: true });

  await test.step('Reset loses nothing, and the download is cached for the next visit', async () => {
    await button(page, 'Reset').click();
    await isSaved(page);
    await context.route('**/alpaca_data.json', (route) => route.abort());
    await page.reload();
    await expect(page.getByText('Loaded, checksum verified')).toBeVisible();
    await button(page, 'History 1').click();
    await button(page, 'Restore').click();
    await expectPublishedCounts(page);
  });
});

test('a cancelled sweep frees the worker; a whole one gives the reference counts, marks seed 42 and goes stale', async ({
  page,
}) => {
  await page.getByLabel('Seeds', { exact: true }).first().fill('0-9999');
  await button(page, 'Run the sweep').click();
  await expect(page.getByText(/of 10,000 runs/)).toBeVisible();
  await labWorker(page)?.evaluate(
    `self.sent = 0; { const post = self.postMessage; self.postMessage = (m) => { self.sent++; post(m); } }`,
  );
  await button(page, 'Cancel').click();
  await expect(button(page, 'Run the sweep')).toBeEnabled();
  const sent = () => labWorker(page)?.evaluate('new Promise((done) => setTimeout(() => done(self.sent), 600))');
  expect(await sent()).toBe(await sent());
  await expect(page.getByRole('alert')).toHaveCount(0);

  test.skip(!hasShared('The reference counts in the page'));
  assertExpectedRuns((await sweep(page, EXPECTED_SEEDS)).runs);
  await expect(page.getByText('Seed 42: +1.94')).toBeVisible();
  await page.getByRole('radio', { name: 'Gold must win alone' }).check();
  await isSaved(page);
  await page.reload();
  await expect(page.getByRole('radio', { name: 'Gold must win alone' })).toBeChecked();
  await expect(page.getByText('Seed 42: 0.00')).toBeVisible();
  await page.getByRole('switch', { name: 'See word order' }).first().check();
  await expect(page.getByText(/^Stale/)).toBeVisible();
  await expect(page.getByText('the quoted row is not comparable')).toBeVisible();
});
