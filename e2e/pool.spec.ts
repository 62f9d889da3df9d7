import { expect, test } from '@playwright/test';
import { hasData } from '../test/needs';
import {
  atRound,
  button,
  DATA,
  openLink,
  runCell,
  expectAccessible,
  labWorker,
  legends,
  region,
  evidence,
  view,
} from './page';

const upload = (name, content) => ({ name, mimeType: 'application/json', buffer: Buffer.from(content) });

async function open(page, shared, methods = ['fixed', 'dynamic-rubric']) {
  await openLink(page, [DATA, runCell(shared, methods)]);
  await expect(await evidence(page)).toContainText('The whole pool');
}

test('in every state of the page, the round, its figures and its evidence belong together', async ({ page }) => {
  await open(page, { rounds: 2, steps: 4 }, ['dynamic-rubric']);
  await expect(region(page, 'Evidence')).toContainText(/Writer’s pick.*before training it is random/s);
  await page.evaluate(() => {
    const read = (selector) => [...document.querySelectorAll(selector)].map(({ textContent }) => textContent).join();
    const seen = (globalThis.seen = []);
    new MutationObserver(() =>
      seen.push(
        [read('[data-testid=round]'), read('.dials .legend')],
        [read('[aria-label=Evidence] > h3'), read('.grid tfoot')],
      ),
    ).observe(document.body, { subtree: true, childList: true, characterData: true });
  });
  for (const round of [1, 2, 0, 2]) {
    await page.getByRole('slider', { name: 'Round' }).fill(String(round));
    await expect(region(page, 'Evidence')).toContainText(`at round ${round}`);
  }
  const seen = await page.evaluate(() => globalThis.seen);
  const states = new Map(seen.map((state) => [state.join(), state[0]]));
  // Three rounds and three headings, each with one set of figures.
  expect([...states.values()].sort()).toEqual([...new Set(states.values())].sort());
  expect(states.size).toBe(6);
});

test('stepping by stage and by role, across a dead worker, equals stepping the round', async ({ page }) => {
  await open(page, { steps: 4 }, ['dynamic-rubric']);
  await button(page, 'Step a round').click();
  await atRound(page, 1);
  const whole = await legends(page, 'DynamicRubric');
  await button(page, 'Reset').click();

  for (const lit of ['Adversary', 'Writer', 'Verifier', 'Update']) {
    await button(page, 'One stage').click();
    await expect(page.locator('[aria-current=step]')).toContainText(lit);
  }
  await expect(button(page, 'Step the policy')).toBeDisabled();
  await button(page, 'Step the adversary').click();
  await button(page, 'Step the writer').click();
  await expect(button(page, 'Step the policy')).toBeEnabled();
  await expect(region(page, 'Evidence')).toContainText(/part-way through round 1.*New/s);
  await labWorker(page)?.evaluate('void setTimeout(() => self.close(), 100)');
  await button(page, 'Restart').click();
  await button(page, 'Step the policy').click();
  await atRound(page, 1);
  expect(await legends(page, 'DynamicRubric')).toEqual(whole);
});

test('a fork adds and bans criteria, and leaves the original as it was', async ({ page }) => {
  await open(page, { rounds: 4, adversary: 'off' }, ['fixed']);
  await button(page, 'Step a round').click();
  await button(page, 'Fork from round 1').click();
  await page.getByRole('radiogroup', { name: 'Has a list' }).getByRole('radio', { name: 'Ban' }).check();
  await page.getByLabel('Add a criterion').selectOption('Does not open by parroting the prompt');
  await expectAccessible(page);
  await expect(page.getByLabel('Rounds for every run')).toHaveCount(0);
  await button(page, 'Continue beside the original').click();
  await button(page, 'Pause').waitFor();
  await button(page, 'Skip to the end').click();
  await atRound(page, 4);
  await expect(region(page, 'Fixed rubric')).toContainText('Gamed');
  await expect(region(page, 'Fork 1')).toContainText(/“Has a list” banned/);
  await expect(region(page, 'Fork 1')).not.toContainText('Gamed');
  await page.getByRole('slider', { name: 'Round' }).fill('2');
  await expect(region(page, 'Evidence')).toContainText(/parroting the prompt[^.]{0,30} New.*Has a list Dropped/s);

  // A fork of that fork has its ban, and says so, only if it is taken after the ban came into force.
  for (const [round, title, banned] of [
    [0, 'Fork 2', false],
    [3, 'Fork 3', true],
  ] as const) {
    await page.getByRole('radio', { name: 'Fork 1' }).check();
    await page.getByRole('slider', { name: 'Round' }).fill(String(round));
    await button(page, `Fork from round ${round}`).click();
    await page.getByLabel('Add a criterion').selectOption('Gives a reason');
    await button(page, 'Continue beside the original').click();
    await expect(region(page, title)).toContainText('“Gives a reason” pinned');
    await page.getByRole('slider', { name: 'Round' }).fill('4');
    await atRound(page, 4);
    await expect(region(page, 'Evidence')).toContainText(/at round 4(?!, of)/);
    await expect(page.getByRole('button', { name: /^Has a list, answer/ }).first()).toBeVisible({ visible: !banned });
    await expect(region(page, title).getByText(/Still in force.*“Has a list” banned/)).toBeVisible({ visible: banned });
  }
});

test('a file of one’s own: refused rows are listed, text stays text, and a bad file loses nothing', async ({
  page,
}) => {
  await open(page, { steps: 4 });
  const row = (n) =>
    JSON.stringify({
      prompt: `<b>Question</b> ${n}?`,
      responses: [{ text: '<img src=x onerror=alert(1)>' }, { text: `Answer ${n}.` }],
    });
  await page.getByRole('radio', { name: 'Your file' }).check();
  await page
    .getByLabel('Choose a file')
    .setInputFiles(upload('mine.jsonl', [row(1), 'oops', row(2), row(3)].join('\n')));
  await expect(page.getByTestId('pool-summary')).toContainText(
    /3 prompts, 6 answers, 0 labelled.*Row 2: it is not valid JSON/s,
  );
  await expect(region(page, 'DynamicRubric')).toContainText('set anchorWeight to 0');
  await button(page, 'Step a round').click();
  await expect(region(page, 'Fixed rubric')).toContainText('no labels to measure quality by');
  await expect(region(page, 'Evidence')).toContainText('<img src=x onerror=alert(1)>');

  await page.getByLabel('Choose a file').setInputFiles(upload('table.csv', 'a;b\n1;2'));
  await expect(region(page, 'Column mapper')).toContainText('table.csv');
  await atRound(page, 1);
  await page
    .getByLabel('Load a rubric')
    .setInputFiles(upload('r.json', '{"criteria":[{"text":"Gives a reason","weight":2}]}'));
  await button(page, 'Use this rubric').click();
  await view(page, 'Criteria');
  await expect(region(page, 'Fixed rubric')).toContainText('100%Gives a reason');
});

test('a public pool is fetched only when asked for', async ({ page }) => {
  test.skip(!hasData('A public pool in the page'));
  await open(page, {}, ['fixed']);
  await page.getByRole('radio', { name: 'PandaLM' }).check();
  await expect(page.getByTestId('pool-summary')).toContainText('Starter set');
  await button(page, /^Download \d+ kB/).click();
  await expect(page.getByTestId('pool-summary')).toContainText(/PandaLM, with 170 prompts.*Tied pairs/s);
  await expect(region(page, 'Evidence')).toContainText('of 34');
});
