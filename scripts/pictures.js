// Retakes the README's screenshot and the pictures of docs/walkthrough.md, by following their steps in the production build.
import { chromium } from '@playwright/test';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import sirv from 'sirv';
import { findBrowser, QUIET_FLAGS } from './browser.js';
import { refresh } from './build.js';

const FOLDER = 'docs/walkthrough';
const MARGIN = 8;

/** From the top of `first` to the bottom of `last`. Only the DevTools protocol gives WebP, which keeps the files small. */
async function picture(name, first, last = first) {
  const page = first.page();
  await first.scrollIntoViewIfNeeded();
  // A cell shows its toolbar while it has the pointer or the focus.
  await page.mouse.move(0, 0);
  await page.locator(':focus').evaluateAll((focused) => focused.forEach((element) => element.blur()));
  await page.waitForTimeout(1500);
  const [top, bottom, scrolled] = [await first.boundingBox(), await last.boundingBox(), await page.evaluate('scrollY')];
  const left = Math.min(top.x, bottom.x);
  const clip = {
    x: left - MARGIN,
    y: scrolled + top.y - MARGIN,
    width: Math.max(top.x + top.width, bottom.x + bottom.width) - left + 2 * MARGIN,
    height: bottom.y + bottom.height - top.y + 2 * MARGIN,
    scale: 1,
  };
  const devTools = await page.context().newCDPSession(page);
  const { data } = await devTools.send('Page.captureScreenshot', { format: 'webp', quality: 80, clip });
  writeFileSync(`${FOLDER}/${name}.webp`, data, 'base64');
}

async function walk(page) {
  const button = (name) => page.getByRole('button', { name });
  const region = (name) => page.getByRole('region', { name, exact: true });

  await picture('open', page.locator('main .opening'), page.locator('main .examples'));
  await button(/^A TRL run/).click();

  const alert = page.getByRole('listitem').filter({ hasText: '“gives_reasons”' }).getByRole('button').first();
  await alert.click();
  await region('Rollouts').locator('mark').first().waitFor();
  await picture('monitor', page.getByTestId('cell').filter({ has: alert }));

  await page.getByRole('group', { name: 'Every criterion' }).getByRole('row').nth(1).waitFor();
  await page.getByText('By sign, tag and wording').click();
  await picture('audit', region('Audit'));

  await page.getByText('Check another rubric on these answers').click();
  await page.getByLabel(/^Your criteria/).fill(readFileSync('docs/examples/trl-reward.txt', 'utf8'));
  await button('Check these criteria').click();
  await button('Use this rubric').click();
  await region('Without training').getByText('Serious').first().waitFor();
  await button('Look for repairs').click();
  const accept = button('Accept the recommended edits');
  await accept.waitFor();
  await picture('repair', region('Repair'), accept);
}

async function playFirstLesson(page) {
  await page.getByRole('button', { name: 'Fall', exact: true }).click();
  await page.getByRole('button', { name: 'Skip to the end' }).click();
  await page.getByText('Round 10 of 10').waitFor();
  await page.getByRole('radio', { name: '5 seeds' }).check();
  await page
    .getByText(/^This finding in \d of 5 seeds/)
    .nth(1)
    .waitFor();
  await page.getByTestId('saved').getByText('Saved', { exact: true }).waitFor();
  await page.mouse.move(0, 0);
  await page.locator(':focus').evaluateAll((focused) => focused.forEach((element) => element.blur()));
  await page.screenshot({ path: 'docs/screenshot.png' });
}

await refresh(['app']);
mkdirSync(FOLDER, { recursive: true });
const server = createServer(sirv('dist/app')).listen(0, '127.0.0.1');
await once(server, 'listening');
const browser = await chromium.launch({ executablePath: findBrowser(), args: [...QUIET_FLAGS, '--disable-gpu'] });
async function open(route, height, deviceScaleFactor) {
  const viewport = { width: 1280, height };
  const page = await browser.newPage({ viewport, deviceScaleFactor, reducedMotion: 'reduce', serviceWorkers: 'block' });
  page.setDefaultTimeout(120_000);
  await page.goto(`http://127.0.0.1:${server.address().port}/?backend=cpu${route}`);
  return page;
}

try {
  await playFirstLesson(await open('', 800, 1.5));
  // Tall enough for a whole cell to be on screen, and so drawn.
  await walk(await open('#/analyse', 2000, 1));
} finally {
  await browser.close();
  server.close();
}
