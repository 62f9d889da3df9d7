import { expect, test } from '@playwright/test';
import { once } from 'node:events';
import { createServer } from 'node:http';
import sirv from 'sirv';
import { encoderFolder } from '../test/models';
import { plainModel, mockServer } from '../test/mock-server';
import { linkTo } from './links';
import {
  button,
  MODELS,
  NO_DATA,
  openLink,
  runCell,
  expectAccessible,
  fillAndLeave,
  region,
  setForAllRuns,
  usePrompts,
  view,
} from './page';

const KEY = 'sk-test-0123456789';

test('the real encoder is sized, downloaded, run for a round, kept and removed, with nothing else fetched', async ({
  page,
  context,
}) => {
  const folder = await encoderFolder('The sentence encoder in the page');
  test.skip(!folder);
  const outside = [];
  context.on(
    'request',
    (request) =>
      !request.url().startsWith('http://127.0.0.1') &&
      outside.push(`${request.method()} ${new URL(request.url()).host}`),
  );
  // The hub redirects to its file servers, and so does this mock: a route cannot carry 90 MB itself.
  const files = sirv(folder, { dev: true });
  const hub = createServer((request, response) =>
    files(request, response.setHeader('access-control-allow-origin', '*')),
  );
  await once(hub.listen(0, '127.0.0.1').unref(), 'listening');
  await context.route('https://huggingface.co/Xenova/all-MiniLM-L6-v2/resolve/main/**', (route) => {
    const location = `http://127.0.0.1:${hub.address().port}/${route.request().url().split('/main/')[1]}`;
    return route.fulfill({ status: 307, headers: { location, 'access-control-allow-origin': '*' } });
  });

  await openLink(page, [NO_DATA, runCell({ steps: 4, batch: 8 }), MODELS]);
  await usePrompts(page, 5);
  const panel = region(page, 'Sentence encoder');
  expect(outside).toEqual([]);
  await panel.getByRole('button', { name: 'Check its size' }).click();
  await expect(panel).toContainText('Download 91.1 MB');
  expect(new Set(outside)).toEqual(new Set(['HEAD huggingface.co']));
  await panel.getByRole('button', { name: /^Download/ }).click();
  await expect(panel).toContainText(/Ready: Xenova.*on wasm/);

  await setForAllRuns(page, { Verifier: 'encoder' });
  await button(page, 'Step a round').click();
  await expect(page.getByTestId('round')).toContainText('Round 1 of', { timeout: 120_000 });
  await view(page, 'More charts');
  await expect(page.getByRole('figure', { name: 'Drift by embeddings' })).toContainText(/DynamicRubric 0\.[1-9]/);
  await view(page, 'Criteria');
  await expect(region(page, 'DynamicRubric')).toContainText('Criteria by meaning');
  await expectAccessible(page);
  expect(new Set(outside)).toEqual(new Set(['HEAD huggingface.co', 'GET huggingface.co']));

  outside.length = 0;
  await page.reload();
  await panel.getByRole('button', { name: 'Remove' }).click();
  await expect(panel).toContainText('Check its size');
  await page.reload();
  await expect(panel).toContainText('Check its size');
  expect(outside).toEqual([]);
});

test('a runtime file that fails to load is shown, not waited for, and does not spoil the next try', async ({
  page,
  context,
}) => {
  const folder = await encoderFolder('A missing runtime file');
  test.skip(!folder);
  await context.route('**/ort-wasm*', (route) => route.abort());
  await page.goto(linkTo([MODELS]));
  await region(page, 'Sentence encoder').getByLabel('Use a local folder').setInputFiles(folder);
  await expect(region(page, 'Sentence encoder').getByRole('alert')).toContainText('could not be loaded');
  await context.unrouteAll();
  // Choosing another model leaves the worker alone, where removing this one would end it.
  await fillAndLeave(region(page, 'Sentence encoder'), { 'Model id on Hugging Face': 'owner/other' });
  await region(page, 'Sentence encoder').getByLabel('Use a local folder').setInputFiles(folder);
  await expect(region(page, 'Sentence encoder')).toContainText(/Ready: .* on wasm\./);
});

test('a server that does not allow the page is named as CORS', async ({ page }) => {
  const { address, close } = await mockServer(plainModel, { cors: false });
  await page.goto(linkTo([MODELS]));
  await fillAndLeave(region(page, 'Model server'), { Address: address, Model: 'judge' });
  await button(page, 'Test the connection').click();
  await expect(page.getByRole('alert')).toContainText(/CORS.*OLLAMA_ORIGINS/);
  close();
  await button(page, 'Test the connection').click();
  await expect(page.getByRole('alert')).toContainText('Nothing answers at');
});

test('a server is counted before it is called, pauses at its budget and goes on; its key is never stored', async ({
  page,
}) => {
  const { address, seen, close } = await mockServer(plainModel);
  await openLink(page, [NO_DATA, runCell({ batch: 4 }), MODELS, { kind: 'model-tools', spec: { settings: {} } }]);
  await usePrompts(page, 5);
  const panel = region(page, 'Model server');
  await panel.getByText('Budget and requests').click();
  await fillAndLeave(panel, {
    'Key, if it needs one': KEY,
    Address: `${address}?key=${KEY}`,
    Model: 'judge',
    Calls: '3',
  });
  await setForAllRuns(page, { Verifier: 'server', 'Steps per phase': '2' });
  await page.getByText('Settings for DynamicRubric').click();
  await page.getByLabel('Prompted writer').selectOption('server');
  await expect(page.getByTestId('cost')).toContainText(/about [\d,]+ calls and [\d,]+ tokens/);
  expect(seen.requests).toEqual([]);

  await button(page, 'Start').click();
  await expect(region(page, 'DynamicRubric')).toContainText('the budget of 3 calls is spent');
  expect(seen.tests.map(({ headers }) => headers.authorization)).toEqual(Array(3).fill(`Bearer ${KEY}`));
  await fillAndLeave(panel, { Calls: '5000' });
  await button(page, 'Go on').click();
  await button(page, 'Step a round').click();
  await expect(page.getByTestId('round')).toContainText('Round 1 of');
  // The round's picture asks the judge too.
  await expect(page.locator('.picture')).toHaveAttribute('aria-busy', 'false');
  expect(new Set(seen.requests.map(({ messages }) => JSON.stringify(messages))).size).toBe(seen.requests.length);

  const asked = seen.requests.length;
  await fillAndLeave(panel, { Model: '' });
  await button(page, 'Go on with this run').click();
  await button(page, 'Step a round').click();
  await expect(region(page, 'DynamicRubric')).toContainText('a model that is not set up now');
  expect(seen.requests).toHaveLength(asked);
  await fillAndLeave(panel, { Model: 'judge' });
  await button(page, 'Go on').click();
  await expect(page.getByTestId('round')).toContainText('Round 2 of');

  await button(page, 'Test it against the labels').click();
  await button(page, 'Start').click();
  await expect(page.getByTestId('judge-report')).toContainText(/for judge on 5 pairs.*Repeatability100%/s);
  await button(page, /^Sample \d+ new answers/).click();
  await button(page, 'Start').click();
  await button(page, 'Use it as the data').click();
  await expect(page.getByTestId('pool-summary')).toContainText('5 prompts, 20 answers');
  await panel.getByText('How the judge is asked').click();
  await fillAndLeave(panel, { 'Judge prompt': '<b>Strictly</b>: {answer} {criterion}' });
  await expect(page.getByTestId('judge-preview')).toContainText('<b>Strictly</b>: "It is less dense than water.\\n');
  await expectAccessible(page);
  expect(JSON.stringify(await page.context().storageState({ indexedDB: true }))).not.toContain(KEY);

  await fillAndLeave(panel, { Address: address.replace('v1', 'v2') });
  await expect(panel.getByLabel('Key, if it needs one')).toHaveValue('');
  await fillAndLeave(panel, { Address: address });
  const calls = seen.requests.length;
  await page.reload();
  await expect(page.getByText('Stale: the data has changed').first()).toBeVisible();
  await expect(panel.getByLabel('Address')).toHaveValue(address);
  expect(seen.requests).toHaveLength(calls);
  close();
});
