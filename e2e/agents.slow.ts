import { expect, test } from '@playwright/test';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ensureReader, READER } from '../scripts/models/index.js';
import { button, MODELS, openLink, region, runCell } from './page';

/** Few and short, since the model reads slowly in WebAssembly. */
const QUESTIONS = ['Pellam', 'Orrby', 'Kestow', 'Yarrow', 'Fenby', 'Aldby', 'Dorrow', 'Eskby', 'Iskow', 'Lunby'].map(
  (town) => ({
    _id: town,
    question: `What does ${town} export?`,
    answer: 'salted herring',
    supporting_facts: [[town, 0]],
    context: [[town, [`${town} exports salted herring.`]]],
  }),
);

test('an agent answers with a pretrained reader in the production build', async ({ page }) => {
  const folder = mkdtempSync(join(tmpdir(), 'reader-'));
  cpSync(join(await ensureReader(), READER), folder, {
    recursive: true,
    filter: (path) => !/model\.(onnx|safetensors)$/.test(path),
  });
  const settings = { reader: 'pretrained', rounds: 1, steps: 1, batch: 8, warmUpSteps: 20 };
  await openLink(page, [
    { kind: 'data', spec: { name: 'starter-questions' } },
    runCell(settings, 'outcome-only'),
    MODELS,
  ]);
  const panel = region(page, 'Reader');
  await panel.getByLabel('Use a local folder').setInputFiles(folder);
  await expect(panel).toContainText(/Ready: .* on wasm/);
  await page.getByRole('radio', { name: 'Your file' }).check();
  const buffer = Buffer.from(JSON.stringify(QUESTIONS));
  await page.getByLabel('Choose a file').setInputFiles({ name: 'towns.json', mimeType: 'application/json', buffer });
  await expect(page.getByText('10 questions').first()).toBeVisible();
  await button(page, 'Play').click();
  await expect(page.getByTestId('round')).toContainText('Round 1 of');
  await expect(region(page, 'Evidence').getByRole('list', { name: 'Steps' })).toContainText('Finish salted herring');
  await expect(page.getByRole('alert')).toHaveCount(0);
  rmSync(folder, { recursive: true });
});
