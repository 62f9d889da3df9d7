import AxeBuilder from '@axe-core/playwright';
import { expect, type Locator, type Page } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { findBrowser, QUIET_FLAGS, SOFTWARE_WEBGPU_FLAGS } from '../scripts/browser.js';
import { linkTo, NO_DATA } from './links';

export { compareCell, DATA, MODELS, NO_DATA, note, runCell } from './links';

export const WITH_WEBGPU = {
  launchOptions: { executablePath: findBrowser(), args: [...QUIET_FLAGS, ...SOFTWARE_WEBGPU_FLAGS] },
};

export const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true });

export const labWorker = (page: Page) => page.workers().findLast((worker) => worker.url().includes('lab.worker'));

/** Runs `script` in the lab's worker before any of its own code. */
export function beforeWorker(page: Page, script: string) {
  return page.context().route('**/lab.worker*.js', async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `${script};\n${await response.text()}` });
  });
}

export async function openAlpaca(page: Page, backend = 'auto') {
  await page.goto(`?backend=${backend}#/alpaca`);
  await button(page, /^Download/).click();
  await expect(page.getByRole('region', { name: 'Example' })).toContainText('Prompt, row');
}

export async function expectPublishedCounts(page: Page) {
  await expect(page.getByTestId('round')).toHaveText('Round 80 of 80');
  await expect(page.getByTestId('goldFirst')).toContainText(/83.89%151\/180.*87.78%158\/180/);
  await expect(page.getByTestId('shared')).toContainText(/41.30%.*43.24%/);
  await expect(page.getByTestId('strict')).toContainText(/0\/180.*0\/180/);
}

export async function saved(page: Page, label: string | RegExp) {
  return JSON.parse(readFileSync(await downloaded(page, () => button(page, label).click()), 'utf8'));
}

export async function sweep(page: Page, seeds: string) {
  await page.getByLabel('Seeds', { exact: true }).first().fill(seeds);
  await button(page, 'Run the sweep').click();
  await page.getByTestId('sweep-summary').waitFor({ timeout: 170_000 });
  return saved(page, /^Save every/);
}

/** Only contrast differs between the themes. The page has no frames, so axe needs no second page to gather them in. */
export async function expectAccessible(page: Page) {
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
    const { violations } = await (
      colorScheme === 'light'
        ? axe.withTags(['wcag2a', 'wcag2aa'])
        : axe.withRules(['color-contrast', 'link-in-text-block'])
    ).analyze();
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
  }
}

export const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true });

export async function fillAndLeave(within: Page | Locator, values: Record<string, string>) {
  for (const [label, value] of Object.entries(values)) {
    const field = within.getByLabel(label, { exact: true }).filter({ visible: true });
    if (await field.evaluate((element) => element.tagName === 'SELECT')) await field.selectOption(value);
    else await field.fill(value).then(() => field.blur());
  }
}

export async function setForAllRuns(page: Page, values: Record<string, string>) {
  await page.getByText(/^Settings for all runs/).click();
  await fillAndLeave(page, values);
}

/** A small pool from the starter set's material, so that a real model has little to read. */
export function fewPrompts(count: number) {
  const topics = JSON.parse(readFileSync('src/data/starter/topics/science.json', 'utf8')).slice(0, count);
  const rows = topics.map(({ prompt, points, wrong }) => {
    const texts = [
      wrong[0],
      `${points[0][0]} ${wrong[1]}`,
      `${points[0][1]} ${points[1][0]}`,
      `${points[1][1]} ${points[2][0]} ${points[0][0]}`,
    ];
    return JSON.stringify({ prompt, responses: texts.map((text, quality) => ({ text, quality })) });
  });
  return rows.join('\n');
}

export async function usePrompts(page: Page, count: number, name = 'few.jsonl') {
  await page.getByRole('radio', { name: 'Your file' }).check();
  await page
    .getByLabel('Choose a file')
    .setInputFiles({ name, mimeType: 'application/json', buffer: Buffer.from(fewPrompts(count)) });
  await expect(page.getByTestId('pool-summary')).toContainText(name);
}

/** A run's figures on the main charts, such as "Fork 1: Reward 0.84". */
export const legends = (page: Page, name: string) =>
  page.locator('.dials .legend li', { hasText: `${name}:` }).allTextContents();

/** Chooses what is shown under the charts of a Run cell or a Monitor. */
export const view = (page: Page, name: string) =>
  page.getByRole('radiogroup', { name: 'View' }).getByRole('radio', { name }).check();

export async function evidence(page: Page) {
  await view(page, 'Evidence');
  return region(page, 'Evidence');
}

export const atRound = (page: Page, round: number) =>
  expect(page.getByTestId('round')).toContainText(`Round ${round} of`);
export const isSaved = (page: Page) => expect(page.getByTestId('saved')).toHaveText('Saved');

export const gallery = (page: Page) => page.getByRole('link', { name: 'Lessons and notebooks' }).click();

export async function step(page: Page, round: number) {
  await button(page, 'Step a round').click();
  await atRound(page, round);
}

/** Does something that asks first, and gives the question. */
export async function replying(page: Page, accept: boolean, act: () => Promise<void>) {
  const asked = page
    .waitForEvent('dialog')
    .then((dialog) => (accept ? dialog.accept() : dialog.dismiss()).then(() => dialog.message()));
  await act();
  return asked;
}

export const confirming = (page: Page, name: string | RegExp, accept: boolean) =>
  replying(page, accept, () => button(page, name).click());

export async function fromMenu(page: Page, item: string) {
  await button(page, 'Notebook').click();
  await page.locator('#notebook-menu').getByText(item, { exact: true }).click();
}

/** The path of the file that `act` downloads. */
export async function downloaded(page: Page, act: () => Promise<unknown>) {
  const download = page.waitForEvent('download');
  await act();
  return (await download).path();
}

export async function openLink(page: Page, cells: object[], query = '', doc = {}) {
  await page.goto(query + linkTo(cells, doc));
  await expect(
    cells.includes(NO_DATA) ? page.getByText('Drop your rollouts') : page.getByTestId('pool-summary').first(),
  ).toBeVisible();
}
