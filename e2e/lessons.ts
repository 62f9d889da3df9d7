import { expect, test } from '@playwright/test';
import { readdirSync } from 'node:fs';
import { hasData } from '../test/needs';
import { linkTo } from './links';
import { button, expectAccessible } from './page';

export const LESSONS = readdirSync('src/notebook/lessons').flatMap(
  (name) => /^(.+)\.lesson\.ts$/.exec(name)?.[1] ?? [],
);
/** It opens on a recording, and another slow test runs it live. */
const NEEDS_A_MODEL = ['language'];

/** The same cell with two short rounds and few seeds. Notes name no round past the second. */
function shortened({ kind, spec }) {
  const short = { rounds: 2, steps: 2 };
  const changes = {
    run: { shared: { ...spec.shared, ...short } },
    compare: { shared: short, seeds: '0', methods: spec.methods?.slice(0, 1) },
    check: { settings: { ...spec.settings, ...short } },
    'alpaca-sweep': { seeds: '0-1' },
    'alpaca-repairs': { seeds: '0-1' },
  };
  return { kind, spec: { ...spec, ...changes[kind] } };
}

const shortLink = ({ title, lede, cells }) => linkTo(cells.map(shortened), { title, lede });

/** The labels of the charts that these bars run off, to the right. */
const chartsThatOverflow = (bars) =>
  bars
    .filter((bar) => bar.getBoundingClientRect().left > bar.ownerSVGElement.getBoundingClientRect().right)
    .map((bar) => bar.ownerSVGElement.ariaLabel);

export function testLessons(size: 'shortened' | 'at full size') {
  for (const id of LESSONS)
    test(`the lesson ${id}, ${size}, runs to its end, fills in its explanation, and holds on a phone`, async ({
      page,
      context,
    }) => {
      test.skip(id === 'alpaca' && !hasData('The Alpaca lesson'));
      const outside = [];
      context.on(
        'request',
        (request) => /^(?!http:\/\/127|blob:)|\/data\//.test(request.url()) && outside.push(request.url()),
      );
      const whole = size === 'at full size' || NEEDS_A_MODEL.includes(id);
      await page.goto(whole ? `#/${id}` : shortLink((await import(`../src/notebook/lessons/${id}.lesson.ts`)).lesson));
      await expect(page.getByRole('heading', { level: 1 })).toContainText('?');
      await expect(page.locator('.loading')).toHaveCount(0);
      if (id === 'alpaca')
        await button(page, /^Download/)
          .click()
          .then(() => page.getByText('checksum verified').waitFor());
      if (NEEDS_A_MODEL.includes(id)) return expectAccessible(page);
      const prediction = page.getByRole('group', { name: 'Prediction' }).first();
      await prediction.getByRole('button').first().click();

      await button(page, 'Run all').click();
      await expect(prediction).toContainText(/The run (agrees|says)/, { timeout: 150_000 });
      // With ties shared, the dynamic variant is right 43% of the time.
      if (id === 'alpaca') await expect(prediction.locator('.right')).toHaveText('About half the time');
      await expect(button(page, 'Run all')).toBeVisible({ timeout: 170_000 });
      await expect(page.getByText('Numbers read from the run above').first()).toBeVisible();
      await expect(page.locator('.loading')).toHaveCount(0);
      await expect(page.locator('main')).not.toContainText(/___|\{\{|\(not measured\)|appears when that has finished/);
      await expect(page.getByRole('alert')).toHaveCount(0);
      expect(outside).toHaveLength(id === 'alpaca' ? 1 : 0);
      if (id === 'alpaca') await expect(page.getByText(/what is left of the gain is [+−]\d/)).toBeVisible();
      await expectAccessible(page);
      expect(await page.locator('svg[role=img] rect').evaluateAll(chartsThatOverflow)).toEqual([]);

      await page.setViewportSize({ width: 375, height: 700 });
      await expect.poll(() => page.evaluate('document.documentElement.scrollWidth')).toBe(375);
    });
}
