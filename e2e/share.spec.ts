import { expect, test } from '@playwright/test';
import { once } from 'node:events';
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sirv from 'sirv';
import { lab } from '../test/built';
import { hasData } from '../test/needs';
import { linkTo } from './links';
import {
  atRound,
  button,
  DATA,
  downloaded,
  expectAccessible,
  fillAndLeave,
  fromMenu,
  isSaved,
  legends,
  note,
  openLink,
  region,
  runCell,
  usePrompts,
  evidence,
  view,
} from './page';

async function linkOf(page) {
  await button(page, 'Share').click();
  await expect(page.getByLabel('Link', { exact: true })).toHaveValue(/#\/link\/./);
  return page.getByLabel('Link', { exact: true }).inputValue();
}

test('a link shows what it holds, and opens as a copy that runs to the same figures', async ({ page }) => {
  await openLink(page, [note('Read me first'), DATA, runCell({ rounds: 2, steps: 4 }, 'fixed')]);
  await button(page, 'Step a round').click();
  await button(page, 'Fork from round 1').click();
  await page.getByLabel('Add a criterion').selectOption('Mentions…');
  await page.getByLabel('Mentions…').fill('a private phrase');
  await button(page, 'Add').click();
  await button(page, 'Continue beside the original').click();
  await atRound(page, 2);
  await expect(await evidence(page)).toContainText('at round 2');
  await isSaved(page);
  const [figures, stored] = [await legends(page, 'Fork 1'), page.url()];
  const link = await linkOf(page);
  await expect(page.getByRole('group', { name: 'What the link holds' })).toContainText(
    /Read me first.*a private phrase/s,
  );
  await expectAccessible(page);
  await button(page, 'Close').click();
  await usePrompts(page, 3);
  await linkOf(page);
  await expect(page.getByRole('group', { name: 'What the link holds' })).not.toContainText(/few\.jsonl|checksum/);

  await page.goto(link);
  await atRound(page, 0);
  await button(page, 'Run all').click();
  await atRound(page, 2);
  await expect.poll(() => legends(page, 'Fork 1')).toEqual(figures);
  await isSaved(page);
  expect(page.url()).not.toBe(stored);
  await page.goto(link.slice(0, -40));
  await expect(page.getByRole('alert')).toContainText('damaged or was cut short');
});

test('a link cannot call a judge unasked, however it spells that, and a footnote stays in the notebook', async ({
  page,
}) => {
  const before = [{ spec: { method: 'fixed', seed: 0, settings: { verifier: ' Server' } }, until: 1 }];
  const variants = [{ method: 'fixed', settings: {}, fork: { title: 'A fork', changes: [], before } }];
  await openLink(page, [
    note('A claim[^1]\n\n[^1]: Its source'),
    DATA,
    { kind: 'run', spec: { seed: 0, shared: { steps: 1 }, variants } },
  ]);
  await page.getByRole('link', { name: '1', exact: true }).click();
  await expect(page.getByTestId('cost')).toContainText('This uses a language model, and waits for you');
  expect(page.url()).toContain('#/link/');
});

test('a teacher hides the controls, and presents a cell at a time', async ({ page }) => {
  await openLink(page, [note('The first slide'), runCell({ steps: 2 }, 'fixed'), DATA]);
  await fromMenu(page, 'Hide the controls');
  await page.goto(await linkOf(page));
  await expect(button(page, 'Play')).toBeEnabled();
  for (const hidden of [
    page.getByText('Settings for all runs'),
    page.getByLabel('Seed', { exact: true }),
    button(page, 'Add a cell'),
  ])
    await expect(hidden).toBeHidden();
  await fromMenu(page, 'Present');
  await page.keyboard.press('ArrowRight');
  await expect(page.getByTestId('cell')).toHaveText(/The first slide/);
  await page.keyboard.press('ArrowRight');
  await button(page, 'Step a round').click();
  await atRound(page, 1);
  await page.keyboard.press('Escape');
  await expect(page.getByTestId('cell')).toHaveCount(3);
});

test('hostile text in every field stays text, and makes no request', async ({ page, context, baseURL }) => {
  const trap = `${baseURL}trap`;
  const hostile = `<img src="${trap}" onerror="self.hit=1"><script>self.hit=1</script><style>*{background:url(${trap})}</style>`;
  const markdown = [
    hostile,
    `![a](${trap})`,
    '[a](javascript:self.hit=1)',
    `$\\includegraphics{${trap}} \\href{${trap}}{a}$`,
    `{{1.quality@0: ![a](${trap}) | | }}`,
    '{{1.constructor@0}}',
  ];
  const requests = [];
  context.on('request', (request) => request.url().includes('/trap') && requests.push(request.url()));
  await page.addInitScript(
    `self.blocked = []; addEventListener('securitypolicyviolation', (event) => blocked.push(event.violatedDirective))`,
  );
  const rubric = { criteria: [{ text: hostile, weight: 1, rule: { kind: 'mentions', phrase: '<img' } }] };
  await openLink(
    page,
    [
      DATA,
      { kind: 'prediction', spec: { question: hostile, figure: hostile, choices: [{ text: hostile }] } },
      {
        kind: 'run',
        spec: { seed: 0, shared: { rounds: 1, steps: 2 }, variants: [{ method: 'fixed', settings: {}, rubric }] },
      },
      note(markdown.join('\n\n')),
      {
        kind: 'compare',
        spec: {
          methods: [{ method: 'fixed', settings: {} }],
          shared: {},
          seeds: hostile,
          axes: [{ key: hostile, values: hostile }],
          target: 'none',
        },
      },
      { kind: 'update', spec: { seed: 0, settings: {} } },
      { kind: 'models', spec: {} },
    ],
    '',
    { title: hostile, lede: hostile },
  );
  const rows = [1, 2, 3].map((n) =>
    JSON.stringify({
      prompt: hostile + n,
      responses: [
        { text: hostile, source: hostile, quality: 1 },
        { text: 'No', quality: 0 },
      ],
    }),
  );
  await page.getByRole('radio', { name: 'Your file' }).check();
  await page
    .getByLabel('Choose a file')
    .setInputFiles({ name: '<img src=trap>.jsonl', mimeType: '', buffer: Buffer.from([...rows, hostile].join('\n')) });
  await expect(page.getByTestId('pool-summary')).toContainText('<img src=trap>.jsonl');
  await fillAndLeave(region(page, 'Model server'), { Model: hostile });
  await button(page, 'Run all').click();
  await expect(page.getByRole('group', { name: 'The update' })).toContainText(hostile);
  await expect(page.getByRole('list', { name: 'The rubric' })).toContainText(hostile);
  for (const part of [page.getByRole('heading', { level: 1 }), await evidence(page), page.getByTestId('note')])
    await expect(part).toContainText(hostile);
  await expect(page.getByTestId('note').locator('.katex').first()).toBeVisible();

  await view(page, 'Criteria');
  const ridges = page.getByRole('figure', { name: 'Criteria rising and dying' });
  await ridges.getByLabel('Save as a picture').click();
  const svg = readFileSync(await downloaded(page, () => button(page, 'Save as SVG').click()), 'utf8');
  expect(svg).toMatch(/Criteria rising and dying.*Mentions/s);
  expect(svg).not.toMatch(/<(script|img)/);
  expect(readFileSync(await downloaded(page, () => button(page, 'Save as PNG').click())).toString('latin1', 1, 4)).toBe(
    'PNG',
  );
  await linkOf(page);
  await expect(
    page.locator('main img, main script, main style, dialog img, a[href^=javascript], .katex a'),
  ).toHaveCount(0);
  await button(page, 'Close').click();
  await page.getByRole('link', { name: 'Lessons and notebooks' }).click();
  await expect(region(page, 'Your notebooks')).toContainText(hostile);
  expect([requests, await page.evaluate('[self.hit, self.blocked]')]).toEqual([[], [undefined, []]]);

  // Were markup to get through, the policy would still stop it.
  await page.evaluate(`document.body.insertAdjacentHTML('beforeend', '<img src="data:," onerror="self.hit=1">')`);
  await expect.poll(() => page.evaluate('self.blocked.sort()')).toEqual(['img-src', 'script-src-attr']);
});

test.describe(() => {
  test.use({ serviceWorkers: 'allow' });

  test('a classroom folder works under a sub-path, then offline, and a new release arrives only whole', async ({
    page,
  }) => {
    const withData = hasData('A classroom folder with data');
    const root = mkdtempSync(join(tmpdir(), 'classroom-'));
    const folder = join(root, 'course', 'lab');
    expect(lab(['classroom', folder, ...(withData ? ['--data', 'llmbar'] : [])]).status).toBe(0);
    expect(lab(['classroom', folder]).stderr).toContain('is not empty');
    const server = createServer(sirv(root, { dev: true }));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const { port } = server.address();
    await page.goto(`http://127.0.0.1:${port}/course/lab/${linkTo([DATA, runCell({ steps: 2 }, 'fixed')])}`);
    if (withData) {
      await page.getByRole('radio', { name: 'LLMBar' }).check();
      await button(page, /^Download/).click();
      await expect(page.getByTestId('pool-summary')).toContainText('LLMBar');
      await isSaved(page);
    }
    await expect.poll(() => page.evaluate('navigator.serviceWorker.controller?.state')).toBe('activated');

    server.close();
    server.closeAllConnections();
    await page.reload();
    await button(page, 'Step a round').click();
    await atRound(page, 1);
    await page.goto(`http://127.0.0.1:${port}/course/lab/?backend=cpu#/grpo`);
    await button(page, 'Take one update').click();
    await expect(page.locator('.katex').first()).toBeVisible();

    appendFileSync(join(folder, 'index.html'), '<p>The next release</p>');
    const worker = join(folder, 'sw.js');
    writeFileSync(worker, readFileSync(worker, 'utf8').replace(/","url":"index.html"/, 'next$&'));
    await once(server.listen(port, '127.0.0.1'), 'listening');
    await page.reload();
    await expect(button(page, 'Update and reload')).toBeVisible();
    await expect(page.getByText('The next release')).toHaveCount(0);
    await button(page, 'Update and reload').click();
    await expect(page.getByText('The next release')).toBeVisible();
    await expect(page.getByTestId('arithmetic')).toBeVisible();
    server.close();
    rmSync(root, { recursive: true });
  });
});
