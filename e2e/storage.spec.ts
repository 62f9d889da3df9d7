import { expect, test } from '@playwright/test';
import { readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { lab } from '../test/built';
import { plainModel, mockServer } from '../test/mock-server';
import {
  atRound,
  button,
  confirming,
  DATA,
  NO_DATA,
  gallery,
  downloaded,
  expectAccessible,
  fewPrompts,
  fillAndLeave,
  fromMenu,
  isSaved,
  labWorker,
  legends,
  note,
  openLink,
  region,
  replying,
  runCell,
  setForAllRuns,
  step,
  usePrompts,
  evidence,
} from './page';

const RUN = runCell({ rounds: 3, steps: 2 });
const SMALL = [DATA, RUN];
const figures = (page) => legends(page, 'DynamicRubric');
const cells = (page) => page.getByTestId('cell');

/** Where the command line ends the same run. */
function lastQuality() {
  const data = test.info().outputPath('few.jsonl');
  writeFileSync(data, fewPrompts(10));
  const command = 'run dynamic-rubric --set rounds=3 --set steps=2 --backend cpu --json --data';
  return JSON.parse(lab([...command.split(' '), data]).stdout).runs[0].rounds[3].quality.toFixed(2);
}

test('cells are added, moved, copied and deleted by keyboard, and undo brings a run back', async ({ page }) => {
  await openLink(page, SMALL);
  await step(page, 1);
  await expect(await evidence(page)).toContainText('at round 1');
  const before = await figures(page);
  await button(page, 'Add a cell').press('Enter');
  await page.getByRole('button', { name: /^Note / }).press('Enter');
  await page.getByLabel('Note', { exact: true }).fill('## Mine\n\n$e^{i\\pi}$ and {{1.quality@0}}');
  await page.keyboard.press('Escape');
  await expect(cells(page).nth(2).locator('.katex')).toBeVisible();
  await expect(cells(page).nth(2)).toContainText(/and 0\.\d\d/);
  await cells(page).nth(2).getByLabel('Move up').press('Enter');
  await cells(page).nth(1).getByLabel('Copy the cell').press('Enter');
  await expect(cells(page)).toContainText(['In use', 'Mine', 'Mine', 'Round 1 of']);

  await cells(page).nth(3).getByLabel('Delete the cell').press('Enter');
  await expect(cells(page)).toHaveCount(3);
  await page.keyboard.press('Control+z');
  await atRound(page, 1);
  await fillAndLeave(page, { Seed: '5' });
  await atRound(page, 0);
  await button(page, 'Undo').click();
  await atRound(page, 1);
  await expect.poll(() => figures(page)).toEqual(before);
  await isSaved(page);
  await page.reload();
  await expect(cells(page)).toContainText(['In use', 'Mine', 'Mine', 'Round 1 of']);
});

test('a reload, a closed tab and a dead worker each cost no finished round, and the run ends where it would have', async ({
  page,
  context,
}) => {
  await openLink(page, [NO_DATA, RUN]);
  await usePrompts(page, 10);
  await step(page, 1);
  await isSaved(page);
  await button(page, 'One stage').click();
  await page.reload();
  await atRound(page, 1);
  await step(page, 2);
  await isSaved(page);
  await page.close();

  const next = await context.newPage();
  await next.goto('');
  await atRound(next, 2);
  await expect(await evidence(next)).toContainText('The whole pool');
  // It dies on being asked for the round.
  await labWorker(next)?.evaluate(`self.postMessage = () => self.close()`);
  await button(next, 'Step a round').click();
  await button(next, 'Restart').click();
  await step(next, 3);
  expect(await figures(next)).toContainEqual(expect.stringContaining(`Quality ${lastQuality()}`));
  await fromMenu(next, 'Replay');
  await button(next, 'Replay 1 result').click();
  await expect(next.getByRole('dialog')).toContainText('Every figure is reproduced');
});

test('two tabs never overwrite each other, and one that has lost its store to the other says so', async ({
  page,
  context,
}) => {
  await openLink(page, [note('Ours'), NO_DATA, RUN]);
  await usePrompts(page, 5);
  await step(page, 1);
  await isSaved(page);
  const other = await context.newPage();
  await other.goto(page.url());
  await atRound(other, 1);
  for (const [tab, text] of [
    [page, 'From the first tab'],
    [other, 'From the second tab'],
  ] as const) {
    await button(tab, 'Edit the note').click();
    await tab.getByLabel('Note', { exact: true }).fill(text);
    await isSaved(tab);
  }
  await expect(other.getByText('this tab continues in a copy')).toBeVisible();
  expect(other.url()).not.toBe(page.url());
  for (const [tab, text] of [
    [page, 'From the first tab'],
    [other, 'From the second tab'],
  ] as const) {
    await tab.reload();
    await expect(cells(tab)).toContainText([text, 'In use', 'Round 1 of']);
  }

  // The first tab's notebook is the older, and so has no number.
  await gallery(other);
  await button(other, 'Storage').click();
  for (const [name, loss] of [
    ['Free few.jsonl', 'few.jsonl, which this notebook needs'],
    ['Free A test', 'this notebook’s runs'],
    ['Delete A test', 'this notebook.'],
  ]) {
    if (name.startsWith('Delete')) await button(other, 'Close').click();
    await confirming(other, name, true);
    await expect(page.getByRole('alert')).toContainText(`Another tab has deleted ${loss}`);
    await expect(page.getByTestId('saved')).toHaveText('Not saved');
    await button(page, 'Save it again').click();
    await isSaved(page);
  }
  await page.reload();
  await expect(cells(page)).toContainText(['From the first tab', 'few.jsonl', 'Round 1 of']);
  await step(page, 2);
});

test('a full store is said plainly and never called saved, and freeing another notebook’s runs makes room', async ({
  playwright,
  launchOptions,
  baseURL,
}, { outputDir }) => {
  // A profile on disk, since a private window's store frees space in another way.
  const context = await playwright.chromium.launchPersistentContext(outputDir, {
    ...launchOptions,
    baseURL,
    serviceWorkers: 'block',
  });
  const page = await context.newPage();
  // Room for one of the two notebooks. The browser looks the quota up only now and then, so it is set first.
  const devtools = await context.newCDPSession(page);
  await devtools.send('Storage.overrideQuotaForOrigin', { origin: new URL(baseURL).origin, quotaSize: 540_000 });
  await page.goto('#/notebooks');
  await page.getByLabel('Open a notebook file').setInputFiles('test/fixtures/notebook-v1.rubriclab');
  await expect(cells(page)).toContainText(['Saved in format 1', 'few.jsonl', 'Round 2 of 3', '2 of 2 runs']);
  await expect(await evidence(page)).toContainText('The whole pool');
  await step(page, 3);
  await setForAllRuns(page, { Rounds: '7' });
  await page.getByRole('slider', { name: 'Round' }).fill('7');
  await atRound(page, 7);
  await isSaved(page);

  await openLink(page, [DATA, runCell({ rounds: 2, steps: 1, adversary: 'off', signals: false })]);
  await button(page, 'Skip to the end').click();
  await atRound(page, 2);
  await expect(page.getByRole('alert')).toContainText('storage is full');
  await expect(page.getByTestId('saved')).toHaveText('Not saved');
  expect(lab(['replay', await downloaded(page, () => button(page, 'Download the notebook').click())]).status).toBe(0);
  await button(page, 'Try again').click();
  await expect(page.getByTestId('saved')).toHaveText('Not saved');

  await button(page, 'Free some space').click();
  // It came in a notebook's file, which stores it by checksum.
  await expect(region(page, 'Imported data')).toContainText('few.jsonl');
  await confirming(page, 'Free A fixture', true);
  // The page goes on trying for a minute.
  await expect(page.getByTestId('saved')).toHaveText('Saved', { timeout: 75_000 });
  await page.reload();
  await atRound(page, 2);
  await context.close();
});

test('with no store at all, a lesson runs, and leaving it asks first', async ({ page }) => {
  await page.addInitScript(
    `IDBFactory.prototype.open = () => { throw new DOMException('Access is denied.', 'SecurityError'); }`,
  );
  await openLink(page, SMALL);
  await step(page, 1);
  await step(page, 2);
  await expect(page.getByRole('alert')).toContainText('storage is unavailable (Access is denied)');
  await replying(page, false, () => gallery(page));
  await atRound(page, 2);
  await replying(page, true, () => gallery(page));
  await expect(page.getByRole('alert')).toContainText('Lessons still run');
});

test('a file carries imported data, a fork and a judge’s replies, and replays without the judge', async ({
  page,
  browser,
  baseURL,
}) => {
  const { address, seen, close } = await mockServer(plainModel);
  const rubric = {
    criteria: [
      { text: 'Explains the cause', weight: 2 },
      { text: 'Is friendly', weight: 1 },
    ],
  };
  const run = {
    kind: 'run',
    spec: { seed: 0, shared: { rounds: 2, steps: 2 }, variants: [{ method: 'fixed', settings: {}, rubric }] },
  };
  await openLink(page, [NO_DATA, run, { kind: 'models', spec: {} }]);
  await usePrompts(page, 5);
  await fillAndLeave(region(page, 'Model server'), {
    Address: address,
    Model: 'judge',
    'Key, if it needs one': 'sk-secret-42',
  });
  await region(page, 'Model server').getByText('Budget and requests').click();
  await fillAndLeave(region(page, 'Model server'), { 'Maximum reply length': '300' });
  await setForAllRuns(page, { Verifier: 'server' });
  await button(page, 'Start').click();
  await step(page, 1);
  await button(page, 'Fork from round 1').click();
  await page.getByLabel('Add a criterion').selectOption('Has a list');
  await button(page, 'Continue beside the original').click();
  await button(page, 'Go on with this run').click();
  await step(page, 2);
  const path = await downloaded(page, () => fromMenu(page, 'Download'));
  const asked = seen.requests.length;
  expect(asked).toBeGreaterThan(10);

  const { status, stdout } = lab(['replay', path, '--json']);
  expect([status, JSON.parse(stdout).results.map(({ label, outcome }) => `${label}: ${outcome}`)]).toEqual([
    0,
    ['Fixed rubric: same', 'Fork 1: same'],
  ]);
  expect(lab(['export', 'csv', path]).stderr).toContain('--run: 1 for Fixed rubric, 2 for Fork 1.');
  expect(lab(['export', 'csv', path, '--run', '2']).stdout.trim().split('\n')).toHaveLength(4);
  expect(lab(['export', 'trl-grpo', path, '--run', '2']).stderr).toContain('This needs a model server');
  const reviewer = await browser.newPage({ baseURL, serviceWorkers: 'block' });
  await reviewer.goto('#/notebooks');
  const bytes = readFileSync(path);
  await reviewer
    .getByLabel('Open a notebook file')
    .setInputFiles({ name: 'cut.rubriclab', mimeType: '', buffer: bytes.subarray(0, -200) });
  await expect(reviewer.getByRole('alert')).toContainText('cut.rubriclab cannot be opened: it is damaged');
  await expect(reviewer.getByText('You have no notebooks yet.')).toBeVisible();
  await reviewer.getByLabel('Open a notebook file').setInputFiles(path);
  await expect(reviewer.getByTestId('pool-summary')).toContainText('few.jsonl');
  await atRound(reviewer, 2);
  await fromMenu(reviewer, 'Replay');
  await button(reviewer, 'Replay 2 results').click();
  await expect(reviewer.getByRole('dialog')).toContainText('Every figure is reproduced');
  expect(seen.requests).toHaveLength(asked);
  await reviewer.close();
  close();
});

test('notebooks of one title are told apart, a refusal to keep them is said, and data that they need is asked about', async ({
  page,
}) => {
  await page.addInitScript(`self.asked = 0; navigator.storage.persist = async () => self.asked++ > 0`);
  await openLink(page, SMALL);
  await expect(await evidence(page)).toContainText('The whole pool');
  expect(await page.evaluate('self.asked')).toBe(0);
  await usePrompts(page, 5);
  await step(page, 1);
  await button(page, 'may be cleared').click();
  await expect(page.getByText('after seven days without a visit')).toBeVisible();
  expect(await page.evaluate('self.asked')).toBe(1);
  await openLink(page, [DATA, runCell({ rounds: 3, steps: 2 }, 'fixed')]);
  await expect(region(page, 'Fixed rubric')).toBeVisible();
  await step(page, 1);

  await gallery(page);
  const listed = [
    /^A test \(2\)\s*Starter set · Fixed rubric · 1 round/,
    /^A test\s*few\.jsonl · DynamicRubric · 1 round/,
  ];
  await expect(region(page, 'Your notebooks').getByRole('listitem')).toHaveText(listed);
  await button(page, 'Storage').click();
  await expect(region(page, 'Runs').getByRole('listitem')).toHaveText(listed);
  await expect(region(page, 'Imported data')).toContainText(/few.jsonl.*needed by “A test”/);
  await expectAccessible(page);
  expect(await confirming(page, 'Free few.jsonl', false)).toContain('is needed by “A test”');
  await confirming(page, 'Free A test', true);
  await expect(region(page, 'Runs').getByRole('listitem')).toHaveText(listed.slice(0, 1));
  await confirming(page, 'Free few.jsonl', true);
  await expect(region(page, 'Imported data')).toContainText('None.');
  await button(page, 'Ask it again').click();
  await button(page, 'Close').click();
  await page.getByRole('link', { name: 'A test', exact: true }).click();
  await expect(page.getByRole('alert')).toContainText('few.jsonl is not in this browser any more');
  await expect(button(page, 'may be cleared')).toHaveCount(0);
});

test('browser storage as 0.2.0 left it opens whole, and its run goes on from its weights of half-way', async ({
  page,
}) => {
  // Dumped from 0.2.0 after a round on seed 7, and then two rounds and a stage of three on seed 0.
  const dump = gunzipSync(readFileSync('test/fixtures/browser-storage-v1.json.gz')).toString();
  await page.goto('icon.svg');
  await page.evaluate(async (text) => {
    const { localStorage: items, stores } = JSON.parse(text, (_, value) => {
      if (value?.$file) return new File([value.text], value.$file);
      return value?.$array ? new self[value.$array](Uint8Array.fromBase64(value.base64).buffer) : value;
    });
    Object.assign(localStorage, items);
    const request = indexedDB.open('rubric-lab-notebooks', 1);
    request.onupgradeneeded = () => {
      for (const [name, records] of Object.entries(stores)) {
        const store = request.result.createObjectStore(name);
        for (const [key, value] of records) store.put(value, key);
      }
    };
    await new Promise((done) => (request.onsuccess = done));
    request.result.close();
  }, dump);

  await page.goto('');
  await expect(cells(page)).toContainText([
    'few.jsonl',
    'Round 2 of 3',
    '2 of 2 runs',
    'Take another update',
    'Reward beside quality',
  ]);
  expect((await figures(page)).join()).toMatch(/Reward 0.80.*Quality 0.26.*Drift 0.15/);
  await expect(page.getByText('Stale:')).toHaveCount(0);
  await isSaved(page);
  await page.reload();
  await atRound(page, 2);
  await expect(cells(page).nth(1)).toContainText('Version 0.2.0 computed these figures');
  await page.evaluate(`{
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      if (message.name === 'advance') self.from ??= message.input.from;
      post.call(this, message);
    };
  }`);
  await step(page, 3);
  const [, { networks }] = JSON.parse(dump).stores.attachments.find(([key]) => key[3].endsWith(' 2'));
  const weight = Buffer.from(networks[0].values.base64, 'base64').readFloatLE(0);
  expect(await page.evaluate('[from.round, from.networks.policy.tensors.input.values[0]]')).toEqual([2, weight]);
  await button(page, 'History 1').click();
  await expect(region(page, 'History')).toContainText(/1 round.*seed 7/);
  await button(page, 'Restore').click();
  await expect(await evidence(page)).toContainText('at round 1');
});
