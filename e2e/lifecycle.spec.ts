import { expect, test } from '@playwright/test';
import { strFromU8, unzipSync } from 'fflate';
import { readFileSync } from 'node:fs';
import { lab } from '../test/built';
import { plainModel, says, mockServer } from '../test/mock-server';
import { CHECK_CELLS } from './check';
import {
  atRound,
  button,
  NO_DATA,
  compareCell,
  confirming,
  DATA,
  downloaded,
  expectAccessible,
  fillAndLeave,
  fromMenu,
  gallery,
  isSaved,
  legends,
  MODELS,
  note,
  openLink,
  region,
  runCell,
  step,
  usePrompts,
  evidence,
} from './page';

const items = (page) => region(page, 'History').getByRole('listitem');
const toggle = (page, count) => button(page, `History ${count}`);
async function restore(page, count, text) {
  await toggle(page, count).click();
  await items(page).filter({ hasText: text }).getByRole('button', { name: 'Restore' }).click();
}
const textOf = (path) => strFromU8(unzipSync(readFileSync(path))['notebook.json']);
async function reload(page) {
  await isSaved(page);
  await page.reload();
}

test('finished runs stay in the history through a new seed, a dropped fork, Reset and reloads', async ({ page }) => {
  await openLink(page, [NO_DATA, runCell({ rounds: 2, steps: 2 }, 'fixed')]);
  await usePrompts(page, 6);
  await step(page, 1);
  await step(page, 2);
  const figures = await legends(page, 'Fixed rubric');
  await expect(button(page, /^History/)).toHaveCount(0);

  await test.step('a new seed, and leaving the page', async () => {
    await fillAndLeave(page, { Seed: '5' });
    await atRound(page, 0);
    await gallery(page);
    await page.getByRole('link', { name: 'A test' }).click();
    await restore(page, 1, /Fixed rubric.*2 rounds · quality 0\.\d\d · seed 0 · steps = 2 · few\.jsonl/);
    await atRound(page, 2);
    await expect(page.getByLabel('Seed', { exact: true })).toHaveValue('0');
    expect(await legends(page, 'Fixed rubric')).toEqual(figures);
    await expect(button(page, /^History/)).toHaveCount(0);
  });

  await test.step('a fork, a seed changed and changed back, and a reload', async () => {
    await page.getByRole('slider', { name: 'Round' }).fill('1');
    await button(page, 'Fork from round 1').click();
    await page.getByLabel('Add a criterion').selectOption('Gives a reason');
    await button(page, 'Continue beside the original').click();
    await atRound(page, 2);
    const forked = await legends(page, 'Fork 1');
    await fillAndLeave(page, { Seed: '5' });
    await fillAndLeave(page, { Seed: '0' });
    await reload(page);
    await atRound(page, 2);
    await restore(page, 1, /Fork 1.*“Gives a reason” pinned/);
    await expect.poll(() => legends(page, 'Fork 1')).toEqual(forked);
  });

  await test.step('Reset, after which only Delete deletes', async () => {
    await button(page, 'Reset').click();
    await atRound(page, 0);
    await reload(page);
    await atRound(page, 0);
    await restore(page, 1, '2 rounds');
    await expect(await evidence(page)).toContainText('at round 2');
    await button(page, 'Reset').click();
    await toggle(page, 1).click();
    await expectAccessible(page);
    await confirming(page, /^Delete Fixed rubric/, false);
    await expect(items(page)).toHaveCount(1);
    await confirming(page, /^Delete Fixed rubric/, true);
    await reload(page);
    await atRound(page, 0);
    await expect(button(page, /^History/)).toHaveCount(0);
  });
});

test('other data makes every cell stale, Run all and Undo lose nothing, and a file holds the history only if asked', async ({
  page,
}) => {
  const check = { kind: 'check', spec: { ...CHECK_CELLS[1].spec, settings: { rounds: 1, steps: 2 } } };
  const update = { kind: 'update', spec: { seed: 0, settings: {} } };
  await openLink(page, [NO_DATA, runCell({ rounds: 1, steps: 2 }, 'fixed'), compareCell('fixed'), update, check]);
  await usePrompts(page, 5, 'private.jsonl');
  await button(page, 'Start from an example').click();
  const runAll = async () => {
    await button(page, 'Run all').click();
    await expect(region(page, 'Under training').getByRole('figure')).toBeVisible();
    await expect(button(page, 'Run all')).toBeVisible();
    await expect(page.getByText('Stale:')).toHaveCount(0);
    await atRound(page, 1);
    return page.locator('.legend').allInnerTexts();
  };
  const first = await runAll();
  await usePrompts(page, 10);
  await expect(page.getByText('Stale: the data has changed from private.jsonl to few.jsonl')).toHaveCount(4);
  await expect(button(page, 'Play')).toBeDisabled();
  const second = await runAll();
  expect(second).not.toEqual(first);

  const [plain, backup] = [
    await downloaded(page, () => fromMenu(page, 'Download')),
    await downloaded(page, () => fromMenu(page, 'Download with history')),
  ];
  expect(textOf(plain)).not.toContain('private.jsonl');
  // One run is on show, so the command line needs no --run.
  expect(lab(['export', 'csv', backup]).status).toBe(0);

  await button(page, 'Undo').click();
  await expect(page.getByTestId('pool-summary')).toContainText('private.jsonl');
  await expect.poll(() => page.locator('.legend').allInnerTexts()).toEqual(first);
  await expect(toggle(page, 1)).toHaveCount(4);
  await expect(page.getByText('Stale:')).toHaveCount(0);

  await gallery(page);
  await page.getByLabel('Open a notebook file').setInputFiles(backup);
  await toggle(page, 1).last().click();
  await button(page, 'Restore').click();
  await expect(page.getByTestId('pool-summary')).toContainText('private.jsonl');
  await expect.poll(() => page.locator('.legend').allInnerTexts()).toEqual(first);
});

test('a failing judge takes nothing from the rules’ findings and can be asked again, and no export calls it unasked', async ({
  page,
}) => {
  let reply = () => ({ status: 401, body: 'No key' });
  const server = await mockServer(() => reply());
  const criteria = [
    { text: 'Is kind', weight: 1 },
    { text: 'Mentions “water”', weight: 1, rule: { kind: 'mentions', phrase: 'water' } },
  ];
  await openLink(page, [
    DATA,
    { kind: 'check', spec: { ...CHECK_CELLS[1].spec, criteria, settings: { judgedAnswers: 2 } } },
    MODELS,
  ]);
  const [check, exports] = [region(page, 'Without training'), region(page, 'Export')];
  await expect(check).toContainText('1 of 2 criteria judged by rules');
  const findings = (await check.getByRole('list', { name: 'Findings' }).textContent()) ?? '';
  await fillAndLeave(region(page, 'Model server'), { Address: server.address, Model: 'judge' });
  await button(page, 'Let a model judge it…').click();
  await button(page, 'Judge with judge on your server').click();
  await expect(check.getByRole('alert')).toContainText('401');
  await expect(region(page, 'By rules alone').getByRole('list', { name: 'Findings' })).toHaveText(findings);

  await test.step('an export that needs verdicts counts them first', async () => {
    const asked = server.seen.requests.length;
    await button(page, /^Scores/).click();
    await expect(exports.getByTestId('cost')).toContainText(/about [1-9]\d* calls and [\d,]+ tokens/);
    await button(page, 'Not now').click();
    expect(server.seen.requests).toHaveLength(asked);
  });

  reply = () => says('Perhaps.');
  await button(page, 'Run the check').click();
  await expect(check).toContainText('no verdict in 100% of its calls (28 of 28)');
  await expect(region(page, 'By rules alone').getByRole('list', { name: 'Findings' })).toHaveText(findings);

  // The scores that are saved hold the check's failed verdicts, so they need no call and no approval.
  reply = () => says('{"met": "yes"}');
  const unscored = async () =>
    readFileSync(await downloaded(page, () => button(page, /^Scores/).click()), 'utf8').match(
      /penalty total",Is kind/g,
    );
  expect(await unscored()).toHaveLength(28);
  await reload(page);
  await expect(check).toContainText('Incomplete:');
  await button(page, 'Ask again where the judge failed').click();
  await button(page, 'Start').click();
  await expect(check).not.toContainText(/no verdict|Incomplete:|by rules alone/);
  expect(await unscored()).toBeNull();
  server.close();
});

test('every cell waits for approval to use a model, and goes stale when the model changes', async ({ page }) => {
  const { address, seen, close } = await mockServer(plainModel);
  const shared = { rounds: 1, steps: 1, batch: 2, verifier: 'server' };
  const rubric = { criteria: [{ text: 'Is kind', weight: 1 }] };
  await openLink(page, [
    NO_DATA,
    runCell(shared, 'fixed', { rubric }),
    note('The reward is {{1.reward}}.'),
    compareCell('fixed', { ...shared, judgeEverything: true }),
    { kind: 'check', spec: { ...CHECK_CELLS[1].spec, ...rubric, settings: shared } },
    { kind: 'model-tools', spec: { settings: { pairs: 2 } } },
    MODELS,
  ]);
  await usePrompts(page, 5);
  await fillAndLeave(region(page, 'Model server'), { Address: address, Model: 'judge' });
  await button(page, 'Run all').click();
  await button(page, 'Test it against the labels').click();
  await button(page, 'Look for repairs').click();
  await expect(page.getByTestId('cost')).toHaveText(
    Array(6).fill(/sent to judge at http.*about [1-9][\d,]* calls and/),
  );
  expect(seen.requests).toEqual([]);
  await region(page, 'Repair').getByRole('button', { name: 'Not now' }).click();
  for (const left of [4, 3, 2, 1, 0]) {
    await button(page, 'Start').first().click();
    await expect(page.getByTestId('cost')).toHaveCount(left);
  }
  await expect(page.getByTestId('note')).toContainText(/reward is \d/);
  await expect(page.getByTestId('compare-status')).toContainText('1 of 1');
  await expect(page.getByRole('progressbar')).toHaveCount(0);

  const asked = seen.requests.length;
  await expect(page.getByText('1 unscored or unlabelled')).toBeVisible();
  await fillAndLeave(region(page, 'Model server'), { Model: 'another' });
  await expect(page.getByText('Stale: the model has changed')).toHaveCount(5);
  await expect(page.getByTestId('note')).toHaveCount(0);
  await fillAndLeave(region(page, 'Model server'), { Model: 'judge' });
  await expect(page.getByText('Stale:')).toHaveCount(0);
  expect(seen.requests).toHaveLength(asked);
  close();
});
