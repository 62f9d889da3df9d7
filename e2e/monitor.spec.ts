import { expect, test } from '@playwright/test';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { button, region } from './page';

const LINES = readFileSync('src/data/starter/trl-run/log.jsonl', 'utf8').split(/(?<=\n)/);
const upTo = (step: number) => LINES.slice(0, 24 * step).join('');

test('an alert and a point open their rollouts, a prompt is followed, and another run overlays', async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 800 });
  await page.goto('#/trl-run');
  const rollouts = region(page, 'Rollouts');
  const alert = page.getByRole('listitem').filter({ hasText: 'Reward up, reference down' });
  await expect(alert).toContainText('“such as”');
  await expect(page.getByRole('group', { name: 'Prediction' })).not.toContainText('The run says');
  await expect(rollouts.locator('.dot')).toHaveCount(6);
  await button(page, 'Play').click();
  await expect(rollouts).toContainText(/Rollouts at step [1-9](?!\d)/);
  for (const part of await page.locator('.deck, .dials, .picture').all())
    await expect(part).toBeInViewport({ ratio: 0.99 });
  await page
    .getByRole('button', { name: /^reward up, reference down, step/ })
    .first()
    .click();
  const [, step] = /Step (\d+)/.exec(await alert.innerText()) ?? [];
  await expect(rollouts).toContainText(`Rollouts at step ${step}`);
  await expect(rollouts.locator('mark').first()).toBeVisible();
  const prompt = await rollouts.locator('blockquote').innerText();
  expect(LINES.map((line) => JSON.parse(line))).toContainEqual(expect.objectContaining({ step: Number(step), prompt }));

  await button(page, 'Follow this prompt').click();
  await expect(button(page, 'Stop following')).toBeVisible();
  const chart = page.getByRole('figure', { name: 'Reward against the reference' });
  await chart.locator('rect[cursor=pointer]').click({ position: { x: 2, y: 40 } });
  await expect(rollouts).not.toContainText(`Rollouts at step ${step}`);
  await expect(rollouts.locator('blockquote')).toHaveText(prompt);

  await button(page, 'Overlay another run').click();
  await page
    .getByLabel('Choose a file')
    .setInputFiles({ name: 'early.jsonl', mimeType: 'text/plain', buffer: Buffer.from(upTo(15)) });
  await expect(chart).toContainText('early.jsonl: Reference');
  await expect(page.getByRole('list', { name: 'Alerts' })).toContainText('No alert in 15 steps');
  await page.getByRole('radio', { name: 'early.jsonl' }).check();
  await expect(rollouts).toContainText(/Rollouts at step (1[0-5]|\d)(?!\d)/);
});

test('the page of --follow keeps up with a growing log, and says when the command has stopped', async ({
  page,
}, info) => {
  const path = info.outputPath('log.jsonl');
  const cut = upTo(10).length + 50;
  writeFileSync(path, upTo(40).slice(0, cut));
  const server = spawn('node', ['dist/cli/main.js', 'monitor', path, '--follow', '--no-open']);
  try {
    await page.goto(/http:\S+/.exec(String((await once(server.stdout, 'data'))[0]))?.[0] ?? '');
    await expect(region(page, 'Rollouts')).toContainText('Rollouts at step 10');
    appendFileSync(path, upTo(40).slice(cut));
    await expect(region(page, 'Rollouts')).toContainText('Rollouts at step 40');
    await expect(page.getByRole('list', { name: 'Alerts' })).toContainText('Reward up, reference down');
    await expect(page.locator('main')).not.toContainText('refused');
  } finally {
    server.kill();
  }
  await expect(page.getByRole('alert').first()).toContainText('has stopped');
});
