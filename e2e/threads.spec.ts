import { expect, test } from '@playwright/test';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import sirv from 'sirv';
import { mockServer, plainModel } from '../test/mock-server';
import { encoderFolder } from '../test/models';
import { hasData } from '../test/needs';
import { shardedFiles, WIDE_CONFIG, writeFolder } from '../test/tiny-model';
import { linkTo } from './links';
import { button, fillAndLeave, MODELS, NO_DATA, region } from './page';

const shared = { policy: 'llm', answerTokens: 8, testPrompts: 2 };
const RUN = [
  { kind: 'run', spec: { seed: 0, shared, variants: [{ method: 'fixed', settings: {} }] } },
  { kind: 'data', spec: { name: 'starter' } },
];

const isIsolated = (page) => page.evaluate('crossOriginIsolated');
const workersNamed = (page, name: string) => page.workers().filter((worker) => worker.url().includes(name)).length;

test('the lab’s own server isolates the page from its first load', async ({ page }) => {
  await page.goto(linkTo([MODELS]));
  expect(await isIsolated(page)).toBe(true);
});

test.describe(() => {
  test.use({ serviceWorkers: 'allow' });

  test('a static host gives threads from the second load, the same answers, and still reaches other hosts', async ({
    page,
    context,
  }) => {
    const withData = hasData('A download under require-corp');
    const [site, data] = ['dist', process.env.RUBRIC_LAB_DATA || 'public'].map((root) => sirv(root, { dev: true }));
    const host = createServer((request, response) => {
      if (request.url.endsWith('lab.config.json')) return response.end(JSON.stringify({ dataBase }));
      site(request, response);
    });
    const dataHost = createServer((request, response) =>
      data(request, response.setHeader('access-control-allow-origin', '*')),
    );
    await Promise.all([host, dataHost].map((server) => once(server.listen(0, '127.0.0.1'), 'listening')));
    const app = `http://127.0.0.1:${host.address().port}/app/`;
    const dataBase = `http://127.0.0.1:${dataHost.address().port}/`;
    const folder = await writeFolder(mkdtempSync(join(tmpdir(), 'tiny-')), shardedFiles(WIDE_CONFIG));
    async function firstAnswer(tab) {
      await tab.goto(app + linkTo(RUN));
      await tab.getByLabel('Use a local folder').setInputFiles(folder);
      await button(tab, 'Start').click();
      const history = tab.getByRole('list', { name: 'The same answer, round by round' });
      await expect(history).toContainText('Reward');
      return history.innerText();
    }

    const onOneThread = await firstAnswer(page);
    await expect.poll(() => page.evaluate('navigator.serviceWorker.controller?.state')).toBe('activated');
    // Had the service worker reloaded the page, it would be isolated by now.
    expect([await isIsolated(page), workersNamed(page, 'helper.worker')]).toEqual([false, 0]);
    await page.close();

    const tab = await context.newPage();
    const helpers = Math.min(availableParallelism(), 8) - 1;
    expect(await firstAnswer(tab)).toBe(onOneThread);
    await expect.poll(() => workersNamed(tab, 'helper.worker')).toBe(helpers);

    await tab.goto(app + linkTo([NO_DATA, MODELS]));
    if (withData) {
      await tab.getByRole('radio', { name: 'LLMBar' }).check();
      await button(tab, /^Download/).click();
      await expect(tab.getByTestId('pool-summary')).toContainText('LLMBar');
    }
    for (const [cors, outcome] of [
      [true, 'Connected.'],
      [false, 'CORS'],
    ]) {
      const { address, close } = await mockServer(plainModel, { cors });
      await fillAndLeave(region(tab, 'Model server'), { Address: address, Model: 'judge' });
      await button(tab, 'Test the connection').click();
      await expect(region(tab, 'Model server')).toContainText(outcome);
      close();
    }
    await button(tab, 'Test the connection').click();
    await expect(region(tab, 'Model server')).toContainText('Nothing answers at');

    const encoder = await encoderFolder('ONNX Runtime’s threads');
    if (encoder) {
      await region(tab, 'Sentence encoder').getByLabel('Use a local folder').setInputFiles(encoder);
      await expect(region(tab, 'Sentence encoder')).toContainText(/Ready: .* on wasm\./);
      expect(workersNamed(tab, 'ort-wasm')).toBe(helpers);
    }
    host.close();
    dataHost.close();
    rmSync(folder, { recursive: true });
  });
});
