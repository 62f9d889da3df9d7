import { expect, test } from '@playwright/test';
import { dataPaths, hasData } from '../test/needs';
import { button, openAlpaca } from './page';

const FILE = '**/alpaca_data.json';

test('a web page in place of the data is refused, with what to do', async ({ page, context }) => {
  await context.route(FILE, (route) =>
    route.fulfill({ body: '<!doctype html>', headers: { 'access-control-allow-origin': '*' } }),
  );
  await page.goto('#/alpaca');
  await button(page, 'Download 22.8 MB').click();
  await expect(page.getByRole('alert')).toContainText(/ended after 15 of 22,773,992 bytes.*drop it here/);
  await expect(button(page, 'Play')).toBeDisabled();
});

test('a download can be cancelled, and a wrong file is refused when dropped', async ({ page, context }) => {
  await context.route(FILE, () => {});
  await page.goto('#/alpaca');
  await button(page, 'Download 22.8 MB').click();
  await button(page, 'Cancel').click();
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(['[]'], 'mine.json'));
    return transfer;
  });
  await page.getByText('Offline? Drop').dispatchEvent('drop', { dataTransfer });
  await expect(page.getByRole('alert')).toContainText('mine.json is not the published Stanford Alpaca file');
});

test('a worker that cannot be loaded is shown', async ({ page, context }) => {
  await context.route('**/lab.worker*.js', (route) => route.abort());
  await page.goto('');
  await expect(page.getByRole('alert').first()).toContainText('The worker could not be loaded.');
});

test.describe(() => {
  test.skip(!hasData('Loading Alpaca in the page'));

  test('a download is cached for the next visit', async ({ page, context }) => {
    await openAlpaca(page);
    await context.route(FILE, (route) => route.abort());
    await page.reload();
    await expect(page.getByText('Loaded, checksum verified')).toBeVisible();
  });

  test('offline, the file can be supplied by hand', async ({ page, context }) => {
    await context.route(FILE, (route) => route.abort());
    await page.goto('#/alpaca');
    await button(page, 'Download 22.8 MB').click();
    await expect(page.getByRole('alert')).toContainText('Could not fetch alpaca_data.json');
    await page.getByLabel('Choose the file').setInputFiles(dataPaths('alpaca'));
    await expect(button(page, 'Play')).toBeEnabled();
  });
});
