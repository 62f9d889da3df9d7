import { expect, test, type Locator, type Page } from '@playwright/test';
import { readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import Papa from 'papaparse';
import { toJsonLines } from '../src/core/json';
import { dropOnPage } from './drop';
import {
  atRound,
  button,
  compareCell,
  DATA,
  expectAccessible,
  fewPrompts,
  fillAndLeave,
  fromMenu,
  note,
  openLink,
  region,
  runCell,
  usePrompts,
} from './page';

async function file(page: Page, act: () => Promise<unknown>) {
  const [download] = await Promise.all([page.waitForEvent('download'), act()]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), 'utf8') };
}

async function savedTable(page: Page, within: Locator, format = 'CSV') {
  await within.getByLabel('Save the table').click();
  const saved = await file(page, () => button(page, `Save as ${format}`).click());
  await button(page, 'Close').click();
  return { ...saved, rows: Papa.parse<string[]>(saved.text.trim()).data };
}

async function dropOn(page: Page, target: Locator, path: string) {
  await target.hover();
  const { x, y, width, height } = await target.boundingBox();
  await dropOnPage(page, [path], { x: x + width / 2, y: y + height / 2 });
}

/** The web page that the notebook saves as, opened from the disk. */
async function savedPage(page: Page, path: string) {
  writeFileSync(path, (await file(page, () => fromMenu(page, 'Save as a web page'))).text);
  const reader = await page.context().newPage();
  const requests = [];
  reader.on('request', (request) => request.url().startsWith('data:') || requests.push(request.url()));
  await reader.goto(pathToFileURL(path).href);
  expect(requests).toHaveLength(1);
  return reader;
}

test('a lesson is outlined, rehearsed and presented, and its tables, charts and pages are saved', async ({
  page,
}, info) => {
  const short = { rounds: 2, steps: 2 };
  const prediction = {
    question: 'Will it?',
    figure: '1.quality',
    choices: [{ text: 'No', below: -1 }, { text: 'Yes' }],
  };
  await openLink(page, [
    { kind: 'prediction', spec: prediction },
    runCell(short, 'fixed'),
    DATA,
    compareCell(['fixed', 'longer-wins', 'fixed'], short, '3'),
    note('## The end\n\nOne costs $5 and the other $10 for {{answer}}.\n\n| Name | Sum |\n| - | - |\n| a | $x^2$ |'),
  ]);
  const [compare, asked, last] = [
    region(page, 'Methods side by side, over several seeds'),
    page.getByRole('group', { name: 'Prediction' }),
    page.getByTestId('note'),
  ];

  await test.step('the Data cell offers what fits, and brings a file back', async () => {
    const sets = page.getByRole('radiogroup', { name: 'Data set' });
    await expect(sets).not.toContainText(/HotpotQA|HealthBench/);
    await button(page, 'Show sets for other methods').click();
    await sets.getByRole('radio', { name: 'Starter questions' }).check();
    await expect(asked).toContainText('cannot run on Starter questions');
    await usePrompts(page, 6);
    for (const [name, title] of [
      ['Starter set', 'Starter set'],
      ['Your files', 'few.jsonl'],
    ]) {
      await sets.getByRole('radio', { name }).check();
      await expect(page.getByTestId('pool-summary')).toContainText(title);
    }
  });

  await expect(compare).toContainText('“Fixed rubric” is listed more than once');
  await expect(compare).toContainText('This is one run, with seed 3.');
  await button(page, 'Use 3 seeds').click();
  await asked.getByRole('button', { name: 'Yes' }).click();
  await button(page, 'Run all').click();
  await expect(page.getByTestId('compare-status')).toContainText('6 of 6');

  await test.step('tables and charts are saved with their origin', async () => {
    const table = compare.getByRole('group', { name: 'Paired differences' });
    const { name, rows } = await savedTable(page, table);
    expect(name).toMatch(/^final-quality.*_fixed-rubric-vs-longer.*_few-jsonl_seeds-0-2\.csv$/);
    const [, , base] = rows[1];
    const [, seeds, mean, margin, difference] = rows[2];
    await expect(table).toContainText(`${mean} ± ${margin}`);
    expect([seeds, Math.abs(Number(mean) - Number(base) - Number(difference)) < 0.002]).toEqual(['3', true]);
    expect((await savedTable(page, table, 'LaTeX')).text).toMatch(/Seeds: 0–2.*\$\\pm\$/s);

    const chart = compare.getByRole('figure').first();
    await chart.getByLabel('Save as a picture').click();
    const picture = await file(page, () => button(page, 'Save as SVG').click());
    expect(picture.name).toMatch(/^mean-quality-by-round_.*_seeds-0-2\.svg$/);
    expect(picture.text.replace(/<[^>]+>/g, ' ').replace(/\s+/g, ' ')).toMatch(
      /Mean quality by round.* Round .*Methods: Fixed rubric and Longer.*Data: few.jsonl. Seeds: 0–2./,
    );
    const drift = page.getByRole('figure', { name: 'Rubric drift' });
    await chart.getByLabel('Save as a picture').click();
    await drift.hover();
    await drift.getByLabel('Save as a picture').click();
    const small = await file(page, () => button(page, 'Save as SVG').click());
    expect(small.name).toBe('rubric-drift_fixed-rubric_few-jsonl_seed-0.svg');
    expect(small.text).toMatch(/viewBox="0 0 576 304".*>Rubric drift<.*>Round</s);
    expect(small.text).not.toContain('Tie rule');
    const accuracy = page.getByRole('figure', { name: 'Preference accuracy' }).first();
    await drift.getByLabel('Save as a picture').click();
    await accuracy.hover();
    await accuracy.getByLabel('Save as a picture').click();
    const tied = await file(page, () => button(page, 'Save as SVG').click());
    expect([tied.name, tied.text]).toEqual([
      expect.stringMatching(/_ties-half\.svg$/),
      expect.stringContaining('a tie counts half'),
    ]);
    expect(tied.text).toContain('>Fixed rubric: attack found<');
    expect(await page.getByLabel('Save the table').count()).toBe(await page.locator('table').count());
  });

  await test.step('the notebook is printed and saved whole', async () => {
    await page.evaluate('scrollTo(0, 0), dispatchEvent(new Event("beforeprint"))');
    expect(await last.locator('p').evaluate((text) => text.checkVisibility({ contentVisibilityAuto: true }))).toBe(
      true,
    );
    await expect(button(page, 'Compare')).toBeHidden();
    await page.evaluate('dispatchEvent(new Event("afterprint"))');
    const reader = await savedPage(page, info.outputPath('lesson.html'));
    await expect(reader.getByTestId('note')).toContainText('One costs $5 and the other $10 for {{answer}}.');
    await expect(reader.getByRole('group', { name: 'Paired differences' })).toContainText('±');
    await expect(reader.locator('.plot svg').first()).toBeVisible();
    await expect(reader.locator('script')).toHaveCount(0);
    await reader.close();
  });

  await button(page, 'Outline').click();
  await page.getByRole('navigation', { name: 'Cells of this notebook' }).getByText('The end').click();
  await expect(last).toBeInViewport();
  for (const cell of await last.locator('th, td').all()) await expect(cell).toHaveCSS('text-align', 'left');
  expect((await savedTable(page, last)).rows).toEqual([
    ['Name', 'Sum'],
    ['a', 'x^2'],
  ]);

  await test.step('a presentation hides the rehearsal, and its keys outlast a click', async () => {
    const bar = page.getByRole('navigation', { name: 'Presentation' });
    await fromMenu(page, 'Present');
    await page.keyboard.press('PageDown');
    await expect(asked.locator('.right, [aria-pressed=true]')).toHaveCount(0);
    await button(page, 'Reveal the answer').click();
    await expect(asked.locator('.right')).toHaveText('Yes');
    await page.keyboard.press('PageDown');
    await atRound(page, 0);
    await expect(button(page, /^Fork from/)).toBeVisible();
    await expect(page.locator('.track .event, .dials [opacity]')).toHaveCount(0);
    for (const [click, key] of [
      [page.getByRole('slider').first(), 'PageDown'],
      [page.getByRole('slider').first(), 'ArrowRight'],
      [page.locator('.sentences button').first(), 'ArrowRight'],
    ] as const) {
      await click.click();
      await page.keyboard.press(key);
      await expect(bar).toHaveText('4 of 6');
      await page.keyboard.press('PageUp');
    }
    await expect(page.getByRole('banner').getByRole('navigation', { name: 'Presentation' })).toBeVisible();
    await page.keyboard.press('Escape');
  });

  await fromMenu(page, 'Hide the controls');
  await expect(compare.getByText(/^This compares Fixed rubric; Longer/)).toBeVisible();
  await page.setViewportSize({ width: 390, height: 800 });
  const table = compare.getByRole('group', { name: 'Paired differences' });
  await expect.poll(() => table.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
});

test('the rubric editor keeps a draft with its row and asks about dropped data, and a long table is saved whole', async ({
  page,
}, info) => {
  const criteria = ['Has a list', 'Is under 150 words', 'Is kind'].map((text) => ({ text, weight: 1 }));
  criteria[0].rule = { kind: 'mentions', phrase: 'the' };
  await openLink(page, [
    DATA,
    { kind: 'check', spec: { criteria, guessed: [], seed: 0, settings: {} } },
    { kind: 'update', spec: { seed: 0, settings: {} } },
  ]);
  const editor = page.getByRole('table', { name: 'The rubric' });
  await fillAndLeave(editor, { 'Weight 2': 'heavy' });
  await button(page, 'Remove “Is under 150 words”').click();
  await expect(editor.getByLabel('Weight 2', { exact: true })).toHaveValue('1');
  expect((await savedTable(page, editor)).rows.map((row) => row.slice(0, 2).join())).toEqual([
    'Criterion,Weight',
    'Has a list,1',
    'Is kind,1',
  ]);
  await button(page, 'Take one update').click();
  const { rows } = await savedTable(page, page.getByRole('group', { name: 'The update' }));
  expect([rows[0].at(-3), rows[1][1], rows[1].length]).toEqual(['Advantage', expect.stringMatching(/^(not )?met$/), 9]);
  await page.setViewportSize({ width: 390, height: 800 });
  await expect.poll(() => editor.evaluate((table) => table.getBoundingClientRect().right)).toBeLessThan(390);
  await page.setViewportSize({ width: 1280, height: 800 });

  const [pool, log] = [info.outputPath('pool.jsonl'), info.outputPath('log.jsonl')];
  writeFileSync(pool, fewPrompts(3));
  await dropOn(page, editor, pool);
  await expect(page.getByRole('dialog')).toContainText('Your rubric has not been changed');
  await button(page, 'Close').click();

  const verdicts = (answer: number) =>
    Array.from({ length: 20 }, (_, i) => ({ text: `Point ${i}`, met: i % 3 > answer }));
  const answers = Array.from({ length: 40 }, (_, i) => ({
    prompt: `Q${i >> 1}`,
    completion: `A${i}`,
    criteria: verdicts(i % 2).map((verdict) => ({ ...verdict, text: `${verdict.text} of Q${i >> 1}` })),
  }));
  writeFileSync(log, toJsonLines(answers));
  await dropOn(page, page.getByText('Starter set', { exact: true }).first().locator('xpath=following::p[1]'), log);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Analysis of log.jsonl');
  const audit = page.getByRole('group', { name: 'Every criterion' });
  await expect(audit).toContainText('Point');
  expect(await audit.getByRole('row').count()).toBeLessThan(50);
  expect(new Set((await savedTable(page, audit)).rows.map(([text]) => text)).size).toBe(401);
  const reader = await savedPage(page, info.outputPath('log.html'));
  await expect(reader.locator('.audit-table tr')).toHaveCount(401);
  await reader.close();
  await audit.getByLabel('Save the table').click();
  await button(page, 'Save as CSV').waitFor();
  await expectAccessible(page);
});
