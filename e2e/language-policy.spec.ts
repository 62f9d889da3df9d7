import { expect, test } from '@playwright/test';
import { unzipSync } from 'fflate';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { TINY_CONFIGS, tinyFiles, writeFolder } from '../test/tiny-model';
import { button, downloaded, expectAccessible, isSaved, openLink, region } from './page';

const shared = { policy: 'llm', rounds: 2, steps: 2, answerTokens: 64, testPrompts: 2 };
const cellsOf = (...variants) => [
  { kind: 'run', spec: { seed: 0, shared, variants } },
  { kind: 'data', spec: { name: 'starter' } },
];

/** A mock of the hub, which lists the files that were fetched whole. */
async function serveModel(context, files) {
  const fetched = [];
  await context.route('https://huggingface.co/HuggingFaceTB/SmolLM2-135M-Instruct/resolve/main/*', async (route) => {
    const name = route.request().url().split('/').at(-1);
    const headers = { 'access-control-allow-origin': '*', 'content-length': String(files[name]?.size ?? 0) };
    if (!files[name]) return route.fulfill({ status: 404, headers });
    if (route.request().method() === 'GET') fetched.push(name);
    return route.fulfill({ headers, body: Buffer.from(await files[name].arrayBuffer()) });
  });
  return fetched;
}

test('the cost comes before the download; answers stream; a run goes on after a reload, and gives its adapter', async ({
  page,
  context,
}) => {
  const fetched = await serveModel(context, tinyFiles());
  await openLink(page, cellsOf({ method: 'fixed', settings: {} }));
  await expect(button(page, 'Start')).toBeDisabled();
  await button(page, 'Check its size').click();
  await expect(page.getByTestId('cost')).toContainText(
    /Download\d+ kB.*Memory[\d.]+ MB.*A step[\d.]+ s.*All 2 rounds/s,
  );
  expect(fetched).toEqual(['config.json']);
  await expectAccessible(page);
  await button(page, /^Download/).click();
  await button(page, 'Start').click();

  const history = page.getByRole('list', { name: 'The same answer, round by round' });
  await expect(history).toContainText(/^Before.*Reward [\d.]+.*Quality [\d.]+/s);
  await expect(page.getByRole('figure', { name: 'Reward against quality' })).toContainText('known key points');
  await page.evaluate(() => {
    const seen = (globalThis.seen = new Set());
    new MutationObserver(() => seen.add(document.querySelector('.drafts')?.textContent)).observe(document.body, {
      subtree: true,
      characterData: true,
      childList: true,
    });
  });
  await button(page, 'Step a round').click();
  await expect(history).toContainText('Round 1');
  // Two steps and a measurement would make at most four views, were the texts shown only when whole.
  expect(await page.evaluate(() => globalThis.seen.size)).toBeGreaterThan(4);
  await expectAccessible(page);

  await isSaved(page);
  await page.reload();
  await button(page, 'Go on with this run').click();
  await button(page, 'Step a round').click();
  await expect(history).toContainText('Round 2');
  expect(fetched.filter((name) => name === 'model.safetensors')).toHaveLength(1);

  const files = unzipSync(
    readFileSync(await downloaded(page, () => button(page, 'Save the adapter of round 2').click())),
  );
  expect(Object.keys(files)).toEqual(['policy/adapter_config.json', 'policy/adapter_model.safetensors']);
  expect(JSON.parse(Buffer.from(files['policy/adapter_config.json']).toString())).toMatchObject({
    base_model_name_or_path: 'HuggingFaceTB/SmolLM2-135M-Instruct',
    layers_to_transform: [0, 1, 2],
  });

  await button(page, 'Reset').click();
  await expect(history).toBeHidden();
  await button(page, 'History 1').click();
  await button(page, 'Restore').click();
  await button(page, 'Go on with this run').click();
  await expect(history).toContainText('Round 2');
});

test('a model that cannot fit is refused before its download, and one from a folder writes rubrics', async ({
  page,
  context,
}) => {
  const large = { ...TINY_CONFIGS.llama, num_hidden_layers: 32, hidden_size: 4096, intermediate_size: 14_336 };
  await serveModel(context, { ...tinyFiles(), 'config.json': new Blob([JSON.stringify(large)]) });
  await openLink(page, cellsOf({ method: 'evorubrics', settings: { writer: 'llm', answerTokens: 8, criteria: 2 } }));
  await button(page, 'Check its size').click();
  await expect(page.getByRole('alert')).toContainText(/needs about [\d.]+ GB of memory/);
  await expect(button(page, 'Start')).toBeDisabled();

  const folder = await writeFolder(mkdtempSync(join(tmpdir(), 'tiny-')));
  await page.getByLabel('Use a local folder').setInputFiles(folder);
  await button(page, 'Start').click();
  await expect(region(page, 'EvoRubrics, as it writes')).toContainText(/1\. .*\(weight -?\d+\)/);
  await expect(page.getByRole('list', { name: 'Criteria' }).getByRole('listitem').first()).toBeVisible();
  rmSync(folder, { recursive: true });
});
