import { expect, test, type Page } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { lab } from '../test/built';
import { hasShared } from '../test/needs';
import { plainModel, mockServer } from '../test/mock-server';
import {
  button,
  downloaded,
  expectAccessible,
  fillAndLeave,
  fromMenu,
  isSaved,
  labWorker,
  openLink,
  region,
} from './page';
import { CHECK_CELLS, FIVE, pasteCriteria } from './check';

const upload = (page: Page, name: string, text: string) =>
  page.getByLabel('Choose a file').setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });
const findings = (page: Page) => page.getByRole('list', { name: 'Findings', exact: true });

async function withServer(page: Page) {
  const server = await mockServer(plainModel);
  await fillAndLeave(region(page, 'Model server'), { Address: server.address, Model: 'judge' });
  return server;
}

test('a newcomer’s file and five pasted criteria give findings, and a model judges the rest', async ({ page }) => {
  test.skip(!hasShared('The newcomer’s check in the page'));
  await openLink(page, [...CHECK_CELLS, { kind: 'models', spec: {} }]);
  await page.getByRole('radio', { name: 'Your file' }).check();
  await page
    .getByLabel('Choose a file')
    .setInputFiles(join(process.env.RUBRIC_LAB_SHARED, 'samples', 'dpo_en_demo.json'));
  await expect(page.getByTestId('pool-summary')).toContainText('300 rows read, 300 kept, 0 refused');
  await pasteCriteria(page, FIVE);
  await expect(region(page, 'Without training')).toContainText('3 of 5 criteria judged by rules, on all 590 answers');
  await expect(findings(page)).toContainText(/Serious\s*In 61% of the \d+ groups/);
  await expect(button(page, /^Rule /)).toHaveCount(3);
  // The library's own wording would get its rule back from any file, so that rule cannot be dropped.
  for (const [place, removable] of [
    [0, 1],
    [2, 0],
  ]) {
    await button(page, /^Rule /)
      .nth(place)
      .click();
    await expect(button(page, 'Remove the condition')).toHaveCount(removable);
  }

  await findings(page)
    .getByText(/listed word by word/)
    .first()
    .click();
  await findings(page)
    .getByRole('button', { name: /Uses a list/ })
    .first()
    .click();
  await expect(findings(page).locator('mark').first()).toHaveText(/\*\*\w+\*\*/);

  const server = await withServer(page);
  await button(page, 'Let a model judge them…').click();
  await expect(page.getByTestId('model-offer')).toContainText(/108 verdicts.*40 answers to 20 prompts/);
  await expect(page.getByTestId('server-offer')).toContainText(`are sent to ${server.address}.Judge with judge`);
  await expect(page.getByTestId('model-offer')).not.toContainText('stays on this computer');
  await expectAccessible(page);
  expect(server.seen.requests).toEqual([]);
  await button(page, 'Judge with judge on your server').click();
  await expect(region(page, 'Without training')).toContainText(
    '5 of 5 criteria judged by rules and judge, on a random sample of 40',
  );
  expect(server.seen.requests.length).toBeLessThanOrEqual(108);
  await page.getByRole('radio', { name: 'Rules, on every answer' }).check();
  await expect(region(page, 'Without training')).toContainText('3 of 5 criteria');
  server.close();
});

test('a pasted rubric is shown as it was read, and changes nothing until it is confirmed', async ({ page }) => {
  await openLink(page, CHECK_CELLS);
  await pasteCriteria(page, 'Is kind');
  const [editor, reading] = [page.getByRole('table', { name: 'The rubric' }), region(page, 'How the rubric was read')];
  await button(page, 'Paste your own list').click();
  await page
    .getByLabel(/^Your criteria/)
    .fill('Is under 50 words (2)\nStates the answer (42)\nAvoid:\n- Apologises (3)');
  await button(page, 'Check these criteria').click();
  await expect(reading.getByRole('row')).toHaveText([
    /Criterion/,
    /^Is under 50 wordsreward\+2rule/,
    /^States the answer \(42\)“42” is read as part.*reward\+1needs a model$/,
    /^Apologisespenalty−3approximate rule/,
  ]);
  await expect(editor.getByLabel(/^Weight/)).toHaveCount(1);
  await expectAccessible(page);
  await reading.getByRole('button', { name: 'reward' }).first().click();
  await button(page, 'Add to the rubric').click();
  for (const [i, weight] of ['1', '-2', '1', '-3'].entries())
    await expect(editor.getByLabel(`Weight ${i + 1}`)).toHaveValue(weight);

  await page.getByLabel('Add a criterion').fill('Has no links');
  await page.getByLabel('Add a criterion').press('Enter');
  await expect(button(page, /^Matched/)).toHaveCount(1);
  await button(page, 'Confirm the matches').click();
  await expect(button(page, /^Matched/)).toHaveCount(0);
});

test('a rubric is edited, trained against, repaired an edit at a time, exported and kept', async ({ page }) => {
  await openLink(page, [
    CHECK_CELLS[0],
    {
      kind: 'check',
      spec: { ...CHECK_CELLS[1].spec, settings: { rounds: 2, steps: 10, edits: 2, evolveRounds: 1, budget: 800 } },
    },
  ]);
  await button(page, 'Start from an example').click();
  const editor = page.getByRole('table', { name: 'The rubric' });
  await button(page, 'Rule at least 24 words').click();
  await expect(page.getByTestId('preview').getByRole('img', { name: 'Met:', exact: true }).first()).toBeVisible();
  await fillAndLeave(editor, { Amount: '5000' });
  await expect(findings(page)).toContainText('“Has at least 24 words” is met by none');
  await expect(page.getByTestId('preview').getByRole('button', { name: 'Not met: Has at least 24 words' })).toHaveCount(
    2,
  );
  await fillAndLeave(editor, { Amount: '24', 'Weight 1': 'much' });
  await expect(editor.getByRole('alert')).toHaveText('Enter a number.');
  await editor.getByLabel('Weight 1').fill('0.35');

  await editor.getByLabel('Weight 1').blur();
  await button(page, 'Attack the rubric').click();
  await expect(page.getByTestId('red-team-summary')).toContainText('of a budget of 800 verdicts by rule');
  await expect(page.getByRole('article', { name: 'Padded answer' })).toContainText(/Works.*Exploited/s);
  const attacks = page.getByRole('list', { name: 'Findings of the red team' });
  await attacks.getByText(/^Padding that adds no content/).click();
  await expect(attacks).toContainText('The real answer that it was made from');
  await expectAccessible(page);
  const suite = readFileSync(await downloaded(page, () => button(page, 'Save as promptfoo tests').click()), 'utf8');
  expect(suite).toContain('providerOutput');
  await button(page, 'Train a policy against it').click();
  await expect(region(page, 'Under training')).toContainText(/Quality turns down at round 1.*cannot certify/s);
  // The worker holds the repair back until the weight has been edited.
  await labWorker(page)?.evaluate(`{
    const post = self.postMessage, released = new Promise((release) => (self.release = release));
    self.postMessage = (message) => (message.output?.edits ? released.then(() => post(message)) : post(message));
  }`);
  await button(page, 'Look for repairs').click();
  await fillAndLeave(editor, { 'Weight 1': '0.5' });
  await expect(region(page, 'Under training')).toContainText('Stale: the rubric has changed');
  await expect(region(page, 'Repair').getByRole('progressbar')).toBeVisible();
  await labWorker(page)?.evaluate('self.release()');
  await expect(page.getByTestId('repair-summary')).toContainText('quality goes from');
  await expect(region(page, 'Repair')).toContainText('Stale: the rubric has changed');
  await expect(region(page, 'What an adversary still gets')).toContainText(/A fresh adversary.*before the repair/s);
  await fillAndLeave(editor, { 'Weight 1': '0.35' });
  await page.setViewportSize({ width: 390, height: 800 });
  await expect
    .poll(async () => (await page.getByRole('table', { name: 'Edits' }).boundingBox()).width)
    .toBeLessThan(360);
  await page.setViewportSize({ width: 1280, height: 720 });
  await button(page, /^Accept: Add/)
    .first()
    .click();
  await expect(editor.getByLabel('Criterion 5')).toBeVisible();
  await expect(region(page, 'Under training')).toContainText('Stale: the rubric has changed');
  await expect(region(page, 'Repair')).not.toContainText('Stale');
  await expect(region(page, 'Without training')).toContainText('5 of 5');
  const report = readFileSync(await downloaded(page, () => button(page, /^Report/).click()), 'utf8');
  expect(report).toMatch(
    /rubric with edit 1 of.*training was on the rubric as it was before.*Quality turns down.*Recommended<\/td><td>Yes</s,
  );
  const grpo = readFileSync(await downloaded(page, () => button(page, /^TRL, GRPO/).click()), 'utf8');
  expect(JSON.parse(grpo.split('\n')[0]).rubrics).toHaveLength(5);

  const notebook = await downloaded(page, () => fromMenu(page, 'Download'));
  expect(lab(['replay', notebook])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/The red team.*The repair/s),
  });

  await isSaved(page);
  await page.reload();
  await button(page, /^Accept: Add/)
    .and(page.locator('[aria-pressed=true]'))
    .click();
  await expect(region(page, 'Without training')).toContainText('4 of 4');
  await expect(region(page, 'Under training')).not.toContainText('Stale');
});

test('unknown columns are mapped with a preview, and lone answers are offered company', async ({ page }) => {
  await openLink(page, [...CHECK_CELLS, { kind: 'models', spec: {} }]);
  await page.getByRole('radio', { name: 'Your file' }).check();
  await button(page, 'Paste').click();
  await page
    .getByLabel('Pasted data')
    .fill('Frage\tAntwort\tNote\nWhy?\t<i>Because</i>\t1\nHow?\tLike so\tnone of it\nWhen?\tNow\t0');
  await button(page, 'Read it').click();
  const mapper = region(page, 'Column mapper');
  await expect(page.getByTestId('pool-summary')).toContainText('Starter set');
  await expect(mapper.getByLabel('Prompt', { exact: true })).toContainText('frage: Why?');
  await fillAndLeave(mapper, { Prompt: 'frage', Answer: 'antwort', Score: 'note' });
  await expect(mapper).toContainText(/Why\?1 <i>Because<\/i>Refused: note: expected a number/);
  await expectAccessible(page);
  await button(page, 'Read the file this way').click();
  await expect(page.getByTestId('pool-summary')).toContainText(
    /2 prompts, 2 answers.*3 rows read, 2 kept, 1 refused.*Row 3/s,
  );

  await pasteCriteria(page, 'Is under 3 words');
  await expect(findings(page)).toContainText('Nearly every prompt has one answer');
  const server = await withServer(page);
  await button(page, 'Sample more answers from judge').click();
  await expect(page.getByTestId('cost')).toContainText('about 8 calls');
  await button(page, 'Start').click();
  await expect(page.getByTestId('pool-summary')).toContainText('2 prompts, 10 answers, 2 labelled');
  server.close();

  for (const type of ['parquet', 'xlsx']) {
    await page.getByLabel('Choose a file').setInputFiles(`test/fixtures/scored.${type}`);
    await expect(page.getByTestId('pool-summary')).toContainText(`scored.${type}, with 2 prompts, 4 answers`);
  }
  await button(page, /^Remove “/).click();
  await upload(
    page,
    'ruled.jsonl',
    JSON.stringify({ prompt: 'Q', completion: 'A', rubrics: [{ criterion: 'Has a list', points: 2 }] }),
  );
  await expect(region(page, 'Without training')).toContainText(
    '1 of 1 criterion judged by rules, on 1 answer to 1 prompt of ruled.jsonl',
  );
});
