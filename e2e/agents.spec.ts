import { expect, test } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { lesson } from '../src/notebook/lessons/adarubric.lesson';
import { refundChats } from '../test/chats';
import {
  atRound,
  button,
  downloaded,
  expectAccessible,
  fillAndLeave,
  isSaved,
  openLink,
  region,
  runCell,
} from './page';

const QUESTIONS = { kind: 'data', spec: { name: 'starter-questions' } };
const SHORT = { rounds: 1, steps: 2, warmUpSteps: 5 };

test('an episode’s step rewards stack up, and a person can play one and be scored', async ({ page }) => {
  await openLink(page, [QUESTIONS, runCell(SHORT, 'arco')]);
  const evidence = region(page, 'Evidence');
  const steps = evidence.getByRole('list', { name: 'Steps' }).getByRole('listitem');
  await expect(steps.last()).toContainText(/Finish.*Advantage/, { timeout: 60_000 });
  const rewards = async () =>
    (await steps.allInnerTexts()).map((text) => Number(/Step reward\s+(\S+)/.exec(text)[1].replace('−', '-')));
  const stacked = await evidence.getByRole('img', { name: /Sum/ }).getAttribute('aria-label');
  const total = (await rewards()).reduce((a, b) => a + b);
  expect(Math.abs(Number(/Sum (\S+),/.exec(stacked)[1].replace('−', '-')) - total)).toBeLessThan(0.03);

  await evidence.getByRole('radio', { name: 'Play it yourself' }).check();
  const field = evidence.getByLabel('Your query or answer');
  await expect(field).toBeVisible();
  const question = (await evidence.locator('.prompt').innerText()).replace(/^Question\s+/, '');
  for (const left of [2, 1]) {
    await field.fill(question);
    await field.press('Enter');
    await expect(evidence).toContainText(`Searches left: ${left}.`);
  }
  await expect(steps.nth(1)).toContainText(/No new support.*Does not fetch what has already been read/);
  await field.fill('<b>Norway</b>');
  for (const name of ['Held-out episodes', 'Play it yourself']) await evidence.getByRole('radio', { name }).check();
  await expect(evidence).toContainText('Searches left: 1.');
  await expect(field).toHaveValue('<b>Norway</b>');
  await button(page, 'Answer').click();
  await expect(steps.last()).toContainText(/Finish <b>Norway<\/b>Wrong: the answer is/);
  await expectAccessible(page);
  await button(page, 'Take back a step').click();
  await expect(steps).toHaveCount(2);
});

test('AdaRubric shows a training batch’s filter and scores', async ({ page }) => {
  await openLink(page, [QUESTIONS, runCell(SHORT, 'adarubric')]);
  await button(page, 'Step a round').click();
  await atRound(page, 1);
  await expect(
    page.getByRole('img', { name: /^Trajectories 64, Scored 64, Every dimension 2.5 or more \d+/ }),
  ).toBeVisible();
  await button(page, /^Step 1, New evidence/).click();
  await expect(page.getByTestId('reason')).toContainText('of the question’s words');
});

test('a file of chats is scored, filtered, paired and kept', async ({ page }) => {
  const [prediction, note] = ['prediction', 'note'].map((kind) => lesson.cells.find((cell) => cell.kind === kind));
  await openLink(page, [
    prediction,
    QUESTIONS,
    runCell(SHORT, 'adarubric'),
    note,
    { kind: 'agreement', spec: { settings: {} } },
  ]);
  await page.getByRole('radio', { name: 'Your file' }).check();
  const buffer = Buffer.from(refundChats.map((chat) => JSON.stringify(chat)).join('\n'));
  await page.getByLabel('Choose a file').setInputFiles({ name: 'chats.jsonl', mimeType: 'application/json', buffer });
  await expect(page.getByTestId('agreement')).toContainText(/AUC, this rubric.*1\.00.*shorter wins.*0\.00/, {
    timeout: 60_000,
  });
  await expect(
    page.getByRole('img', { name: 'Passed: 3, Stopped: 0, A good average hides a bad dimension: 3' }),
  ).toBeVisible();
  await expect(page.getByTestId('against-shorter')).toContainText('too few tasks');
  await expect(page.getByText('This log has one judge')).toBeVisible();
  await expect(page.getByRole('group', { name: 'Prediction' })).toContainText('The run says: “Always”');
  await expect(page.getByTestId('note')).toContainText('a success above a failure 100% of the time');
  await page.setViewportSize({ width: 390, height: 800 });
  const heat = page.getByRole('group', { name: 'Steps by dimensions' });
  await expect.poll(() => heat.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
  await button(page, 'Step 1, Grounded arguments: 1').click();
  await expect(page.getByTestId('reason')).toContainText('Nothing earlier gives z9999.');
  await expectAccessible(page);

  await page.getByText('Rubric, judge and filter').click();
  await fillAndLeave(page.locator('details'), { 'Rejected from': 'survivors' });
  await expect(page.getByText('There are no pairs, because no task has two tries that passed')).toBeVisible();
  await expect(button(page, 'Save the pairs')).toBeDisabled();
  await fillAndLeave(page.locator('details'), { Filter: 'none' });
  await expect(page.getByRole('img', { name: /Chosen in one of 3 pairs 3/ })).toBeVisible();
  await isSaved(page);
  await page.reload();
  const [pair] = readFileSync(await downloaded(page, () => button(page, 'Save the pairs').click()), 'utf8').split('\n');
  expect(JSON.parse(pair)).toMatchObject({
    prompt: refundChats[0].messages.slice(0, 2),
    chosen_id: 'row 1',
    rejected_id: 'row 2',
  });
});

test('a spreadsheet of step labels is read beside the chats, and the rules are compared with it', async ({ page }) => {
  await openLink(page, [QUESTIONS, { kind: 'agreement', spec: { settings: {} } }]);
  await page.getByRole('radio', { name: 'Your file' }).check();
  const labels = refundChats.map((_, i) => `row ${i + 1},human,0,Correct calls,${i % 2 ? 1 : 5}`);
  const files = {
    'chats.jsonl': refundChats.map((chat) => JSON.stringify(chat)),
    'labels.csv': ['trajectory_id,judge,step_id,dimension,score', ...labels],
  };
  await page
    .getByLabel('Choose a file')
    .setInputFiles(
      Object.entries(files).map(([name, lines]) => ({ name, mimeType: '', buffer: Buffer.from(lines.join('\n')) })),
    );
  await expect(page.getByRole('list', { name: 'Findings' })).toContainText(
    /“built-in rules” agrees with “human” on \d+% of 6 verdicts/,
  );
});
