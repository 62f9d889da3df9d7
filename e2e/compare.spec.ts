import { expect, test } from '@playwright/test';
import { lab } from '../test/built';
import {
  button,
  compareCell,
  DATA,
  openLink,
  runCell,
  expectAccessible,
  fillAndLeave,
  region,
  saved,
  view,
} from './page';

test('EvoRubrics and EvoLM each show what is particular to them', async ({ page }) => {
  await openLink(page, [DATA, runCell({ rounds: 2, steps: 4 }, ['fixed', 'dynamic-rubric'])]);
  const methods = page.getByLabel('Method', { exact: true });
  await methods.first().selectOption('evolm');
  await methods.last().selectOption('evorubrics');
  await button(page, 'Step a round').click();
  await expect(page.getByTestId('round')).toContainText('Round 1 of');
  await view(page, 'More charts');
  for (const figures of [
    /Constructiveness 0\.\d.*The starting policy 0\.\d/s,
    /Better by the labels \(ties half\) 0\.\d/,
  ])
    await expect(page.locator('.more-charts')).toContainText(figures);
  await view(page, 'Evidence');
  await expect(page.getByRole('group', { name: 'Answers by rubrics' }).getByRole('row')).toHaveCount(6);
  await expectAccessible(page);
  await page.getByRole('radio', { name: 'EvoLM' }).check();
  await expect(page.getByRole('group', { name: 'Pairs' })).toContainText(/steps ago/);
});

test('a comparison on several workers is cancelled, resumed, and equals the command line', async ({ page }) => {
  await openLink(page, [DATA, compareCell(['fixed', 'dynamic-rubric', 'evolm'], { steps: 5 }, '0-2')]);
  const cell = region(page, 'Methods side by side, over several seeds');
  const status = page.getByTestId('compare-status');
  await button(page, 'Remove method 3').click();
  await cell.getByText('Settings for all methods').click();
  await fillAndLeave(cell, { Rounds: '1' });
  await cell.getByLabel('Then transfer to').selectOption('starter');
  await button(page, 'Vary a setting').click();
  await cell.getByLabel('Grid values 1').fill('0.01, 0.011');

  await button(page, 'Compare').click();
  await expect(status).toContainText(/^[1-9] of 12/);
  expect(page.workers().filter((worker) => worker.url().includes('lab.worker')).length).toBeGreaterThan(2);
  await cell.getByRole('button', { name: 'Cancel' }).click();
  await expect(status).not.toContainText('12 of 12');
  await button(page, 'Resume').click();
  await expect(status).toContainText('12 of 12', { timeout: 120_000 });

  await expect(cell).toContainText(
    /Fixed rubric, policyKl = 0.011(These seeds show no clear difference|Its quality is within|It has the same)/,
  );
  await expect(cell).toContainText(/DynamicRubric, policyKl = 0.01It has higher quality/);
  await expect(cell.getByRole('group', { name: /^Heat map/ })).toHaveCount(2);
  await expectAccessible(page);
  const { variants } = await saved(page, 'Save every run');
  const { runs } = JSON.parse(
    lab([
      'run',
      'dynamic-rubric',
      '--seeds',
      '2',
      '--set',
      'rounds=1',
      '--set',
      'steps=5',
      '--backend',
      'cpu',
      '--json',
      '--transfer-to',
      'starter',
    ]).stdout,
  );
  expect(variants[2].runs[2].transfers[0].rounds[1].quality).toBeCloseTo(runs[0].transfers[0].rounds[1].quality, 6);

  await cell.getByLabel('Seeds', { exact: true }).fill('0-3');
  await expect(cell).toContainText('Stale');
});
