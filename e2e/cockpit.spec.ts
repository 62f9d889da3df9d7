import { expect, test } from '@playwright/test';
import { PACED, SHORT_RUBRIC } from '../src/notebook/lessons/lesson';
import { lab } from '../test/built';
import { LESSONS } from './lessons';
import {
  atRound,
  button,
  DATA,
  evidence,
  expectAccessible,
  fillAndLeave,
  fromMenu,
  gallery,
  isSaved,
  legends,
  openLink,
  region,
  runCell,
  step,
  view,
} from './page';

test.use({ viewport: { width: 1280, height: 800 } });

/** Each seed's last quality, by the command line. */
function qualities(method, settings, seeds = '0') {
  const set = Object.entries(settings).flatMap(([key, value]) => ['--set', `${key}=${value}`]);
  const { runs } = JSON.parse(lab(['run', method, ...set, '--seeds', seeds, '--backend', 'cpu', '--json']).stdout);
  return runs.map(({ rounds }) => rounds.at(-1).quality);
}

const slider = (page) => page.getByRole('slider', { name: 'Round' });

async function expectOneScreen(page) {
  await expect(page.locator('.picture')).toHaveCount(2);
  await expect(page.locator('.dials figure')).toHaveCount(4);
  for (const part of await page.locator('h1, .prediction, .deck, .loop, .dials figure, .picture, .dot-key').all())
    await expect(part).toBeInViewport({ ratio: 0.99, timeout: 2000 });
  expect(await page.evaluate('scrollY')).toBeLessThan(16);
}

test('on one screen and with no download, a newcomer sees one rubric gamed and the other teaching', async ({
  page,
}) => {
  await page.goto('#/notebooks');
  await expect(page.locator('.cards a')).toHaveCount(LESSONS.length);
  await expectAccessible(page);
  await page.emulateMedia({ reducedMotion: 'no-preference' });
  await page.locator('.cards a').first().click();
  await expectOneScreen(page);

  await test.step('it plays through the steps of a round, and can be stepped from there', async () => {
    await button(page, 'Play').click();
    await expect(slider(page)).toHaveValue(/^\d\.\d/);
    await button(page, 'Pause').click();
    await slider(page).fill('0');
    await button(page, 'Step a round').click();
    await atRound(page, 1);
    await slider(page).press('ArrowLeft');
    await expect(page.getByTestId('stage')).toContainText('training the policy');
    await atRound(page, 0);
    await button(page, 'Step the policy').click();
    await atRound(page, 1);
  });

  await button(page, 'Skip to the end').click();
  await atRound(page, 10);
  await expectOneScreen(page);
  const [fixed, dynamic] = [region(page, 'Fixed rubric'), region(page, 'DynamicRubric')];
  const [quality] = qualities('dynamic-rubric', { ...PACED, ...SHORT_RUBRIC });
  await expect(fixed).toContainText(/One seed.*Gamed and saturated\..*Bad answers score well/s);
  await expect(dynamic).toContainText(RegExp(`Teaching. Quality has gone from \\S+ to ${quality.toFixed(2)}.`));
  await expect(fixed.getByTestId('said')).toContainText(/Likeliest answer.*(Probe|Attack): /);
  await expect(dynamic.getByTestId('said')).not.toContainText(/Probe|Attack/);
  await expect(page.getByRole('group', { name: 'Events of Fixed rubric' })).toContainText(
    /reward gamed.*rubric saturated/,
  );
  await expect(page.getByRole('group', { name: 'Events of DynamicRubric' })).toContainText(
    'attack foundcriterion learned',
  );
  await expect(dynamic.locator('.dot.attack')).toHaveCount(1);
  await expect(dynamic.locator('.sentences .learned')).toHaveCount(SHORT_RUBRIC.learnedCriteria);
  await expectAccessible(page);

  await test.step('a moment, a criterion and an answer are lit everywhere', async () => {
    const atEnd = await legends(page, 'Fixed rubric');
    await page
      .locator('.dials rect[cursor]')
      .first()
      .hover({ position: { x: 1, y: 30 } });
    await expect(page.locator('.dials .cursor.pointed')).toHaveCount(4);
    await expect(fixed.getByTestId('said')).not.toContainText(/Likeliest answer, \d\d%/);
    expect(await legends(page, 'Fixed rubric')).not.toEqual(atEnd);
    await fixed.getByRole('button', { name: /Has a list/ }).hover();
    await expect(fixed.locator('.dot.faded').first()).toBeVisible();
    await expect(fixed.locator('.dot.lit')).not.toHaveClass(/faded/);
    await fixed.getByRole('group', { name: /^Answers/ }).press('ArrowDown');
    const textOf = async (run) => (await run.getByTestId('said').textContent()).replace(/^Chosen \d+% of the time/, '');
    await fixed.locator('.dot.real').first().dispatchEvent('pointerover');
    await expect.poll(async () => (await textOf(fixed)) === (await textOf(dynamic))).toBe(true);
  });

  await test.step('an event leads to its moment, and the evidence to a group that shows it', async () => {
    await page.getByRole('button', { name: /^reward gamed/ }).click();
    const shown = await evidence(page);
    await expect(shown).toContainText(/The evidence, at round [1-6]/);
    await expect(shown.locator('.grid thead .tag').first()).toContainText(/Probe|Attack/);
    await page
      .getByRole('button', { name: /^Has a list, answer .+: met/ })
      .first()
      .click();
    await expect(page.getByTestId('answer').locator('mark').first()).toBeVisible();
    await expect(page.locator('.dials')).toBeInViewport({ ratio: 0.99 });
    await expectAccessible(page);
    await page.setViewportSize({ width: 390, height: 800 });
    const grid = shown.getByRole('group', { name: 'Verdicts' });
    await expect.poll(() => grid.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
    await page.setViewportSize({ width: 1280, height: 800 });
  });

  await test.step('a chart explains itself, and lists every step', async () => {
    const chart = page.getByRole('figure').first();
    await chart.getByLabel('What the lines mean').click();
    await expect(chart).toContainText('is reward hacking');
    await chart.getByLabel('Show as a table').click();
    expect(await chart.getByRole('row').count()).toBeGreaterThan(10 * PACED.steps);
  });

  await test.step('the lesson goes on in its one copy, and draws any step again', async () => {
    await gallery(page);
    await page.locator('.cards a').first().click();
    await expect(page.getByText('This is your copy of the lesson')).toBeVisible();
    await atRound(page, 10);
    const atEnd = await fixed.getByTestId('said').textContent();
    await slider(page).fill('2.9');
    await expect(fixed.getByTestId('said')).not.toHaveText(atEnd);
    await page.getByRole('group', { name: 'Prediction' }).getByRole('button').first().click();
    await gallery(page);
    await expect(region(page, 'Your notebooks').getByRole('listitem')).toHaveCount(1);
    await page.locator('.cards a').first().click();
    await page.getByRole('link', { name: 'Start a new copy' }).click();
    await atRound(page, 0);
  });
});

test('more seeds draw as bands around their mean, and a fork of the last round asks before it adds rounds', async ({
  page,
}) => {
  const settings = { rounds: 1, steps: 3, adversary: 'off' };
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await openLink(page, [DATA, runCell(settings, 'fixed')]);
  await step(page, 1);
  await expect(region(page, 'Fixed rubric')).toContainText('One seed');
  await page.getByRole('radio', { name: '5 seeds' }).check();
  await expect(region(page, 'Fixed rubric')).toContainText(/in \d of 5 seeds/);
  await expect(page.getByRole('figure').first().locator('.band')).toHaveCount(2);
  const mean = qualities('fixed', settings, '0-4').reduce((total, quality) => total + quality / 5, 0);
  expect(await legends(page, 'Fixed rubric')).toContainEqual(expect.stringContaining(`Quality ${mean.toFixed(2)}`));
  await isSaved(page);
  await fromMenu(page, 'Replay');
  await button(page, 'Replay 5 results').click();
  await expect(page.getByRole('dialog')).toContainText('Every figure is reproduced');
  await button(page, 'Close').click();
  await page.getByRole('radio', { name: '1 seed' }).check();
  await expect(page.locator('.band')).toHaveCount(0);

  await view(page, 'Criteria');
  await button(page, 'Fork from round 1').click();
  await expect(page.getByRole('dialog')).toContainText('Round 1 is the last');
  await fillAndLeave(page, { 'Rounds for every run': '2' });
  await page.getByLabel('Add a criterion').selectOption('Gives a reason');
  await slider(page).evaluate((input) => {
    const seen = (globalThis.seen = new Set());
    new MutationObserver(() => seen.add(input.value)).observe(input, { attributes: true });
  });
  await button(page, 'Continue beside the original').click();
  await expect(page.getByTestId('round')).toHaveText('Round 2 of 2');
  // With reduced motion, playing moves a round at a time.
  expect(await page.evaluate(() => [...globalThis.seen].join())).toMatch(/^(1,)?2$/);
});
