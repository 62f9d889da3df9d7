import { expect, test } from '@playwright/test';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ensureLanguageModel, LANGUAGE_MODEL, startLlamaServer } from '../scripts/models/index.js';
import { encoderFolder } from '../test/models';
import { button, fillAndLeave, region, setForAllRuns, usePrompts, WITH_WEBGPU, view } from './page';

test.use(WITH_WEBGPU);
test.setTimeout(900_000);

async function expectReport(page) {
  await fillAndLeave(page, { Pairs: '2' });
  await button(page, 'Test it against the labels').click();
  await button(page, 'Start').click();
  await expect(page.getByTestId('judge-report')).toContainText(/on 2 pairs.*Repeatability100%.*Unscored0%/s, {
    timeout: 300_000,
  });
}

/** Hands the page one export of the test model, without the other large files. */
async function useExport(page, precision: string) {
  const folder = mkdtempSync(join(tmpdir(), 'smol-'));
  cpSync(join(await ensureLanguageModel(), LANGUAGE_MODEL), folder, {
    recursive: true,
    filter: (path) => !/\.(onnx|safetensors)$/.test(path) || path.endsWith(`model_${precision}.onnx`),
  });
  await page.goto('');
  await usePrompts(page, 2);
  const panel = region(page, 'Language model in this browser');
  await fillAndLeave(panel, { Precision: precision });
  await panel.getByLabel('Use a local folder').setInputFiles(folder);
  await expect(panel).toContainText(/Ready: .* on wasm/, { timeout: 300_000 });
  return folder;
}

test('a real model in the default’s four-bit format sits the test and judges in the production build', async ({
  page,
}) => {
  const folder = await useExport(page, 'q4f16');
  await expectReport(page);
  await expect(page.getByTestId('judge-report')).toContainText(/cannot be told from a coin on the built-in test/);
  await expect(page.getByTestId('judge-report')).not.toContainText('gave no verdict');
  rmSync(folder, { recursive: true });
});

test('a four-bit export with 32-bit floats loads too', async ({ page }) => {
  rmSync(await useExport(page, 'q4'), { recursive: true });
});

test('llama.cpp judges answers from the page', async ({ page }) => {
  const { baseUrl, model, apiKey, stop } = await startLlamaServer();
  await page.goto('');
  await usePrompts(page, 2);
  await fillAndLeave(region(page, 'Model server'), { Address: baseUrl, Model: model, 'Key, if it needs one': apiKey });
  await button(page, 'Test the connection').click();
  await expect(region(page, 'Model server')).toContainText('Connected.');
  await expectReport(page);
  await stop();
});

test('the encoder runs a round on WebGPU', async ({ page }) => {
  await page.goto('?backend=webgpu');
  await usePrompts(page, 2);
  const panel = region(page, 'Sentence encoder');
  await panel.getByLabel('Use a local folder').setInputFiles(await encoderFolder('The encoder on WebGPU'));
  await expect(panel).toContainText(/Ready: .* on webgpu\./);
  await button(page, 'Remove Fixed rubric').click();
  await setForAllRuns(page, { 'Steps per phase': '1', Verifier: 'encoder' });
  await view(page, 'Criteria');
  await expect(region(page, 'DynamicRubric')).toContainText('Criteria by meaning', { timeout: 300_000 });
});
