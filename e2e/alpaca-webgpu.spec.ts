import { expect, test } from '@playwright/test';
import { assertExpectedRuns, EXPECTED_SEEDS } from '../test/alpaca-expected';
import { hasData, hasShared } from '../test/needs';
import { beforeWorker, button, expectPublishedCounts, labWorker, openAlpaca, sweep, WITH_WEBGPU } from './page';

test.use(WITH_WEBGPU);

// Watches the browser's own API, so that the proof does not rest on anything that the app says.
const SPY = `
  self.dispatches = 0;
  const dispatch = GPUComputePassEncoder.prototype.dispatchWorkgroups;
  GPUComputePassEncoder.prototype.dispatchWorkgroups = function (...sizes) {
    self.dispatches++;
    if (!self.dropWork) dispatch.apply(this, sizes);
  };
  const request = GPUAdapter.prototype.requestDevice;
  GPUAdapter.prototype.requestDevice = async function (options) { return (self.device = await request.call(this, options)); }`;
const dispatches = (page) => labWorker(page)?.evaluate('self.dispatches') as Promise<number>;

test('automatic passes over a software adapter, and says so', async ({ page }) => {
  await page.goto('');
  await button(page, 'Running on CPU').click();
  await expect(page.getByText(/adapter \(google swiftshader\) is software/)).toBeVisible();
});

const HARDWARE = `Object.defineProperty(GPUAdapterInfo.prototype, 'isFallbackAdapter', { value: false })`;

test('automatic times a hardware adapter once, and takes the faster back end', async ({ page }) => {
  // SwiftShader passes for hardware here, and loses.
  await beforeWorker(page, `${SPY}; ${HARDWARE}`);
  await page.goto('#/notebooks');
  await button(page, 'Running on CPU').click();
  await expect(page.getByText(/Timed on this device.* ms on the CPU and .* ms on WebGPU/)).toBeVisible();
  expect(await dispatches(page)).toBeGreaterThan(0);
  await page.reload();
  await button(page, 'Running on CPU').waitFor();
  expect(await dispatches(page)).toBe(0);
});

test('an adapter that gets the known gradient wrong is passed over', async ({ page }) => {
  await beforeWorker(page, `${SPY}; ${HARDWARE}; self.dropWork = true`);
  await page.goto('#/notebooks');
  await button(page, 'Running on CPU').click();
  await expect(page.getByText(/self-test expected the gradient/)).toBeVisible();
});

test.describe(() => {
  test.skip(!hasData('The Alpaca page on WebGPU'));
  test.beforeEach(async ({ page }) => {
    await beforeWorker(page, SPY);
    await openAlpaca(page, 'webgpu');
  });

  test('stepping on WebGPU ends at 151/180 and 158/180', async ({ page }) => {
    const before = await dispatches(page);
    await button(page, 'Step').click();
    await expect(page.getByTestId('round')).toHaveText('Round 1 of 80');
    await button(page, 'Play').click();
    await expectPublishedCounts(page);
    await expect(page.getByText('Computed here on WebGPU').first()).toBeVisible();
    expect((await dispatches(page)) - before).toBeGreaterThanOrEqual(2 * 80);
  });

  test('all 21 reference seeds train in one dispatch and give the reference counts', async ({ page }) => {
    test.skip(!hasShared('The reference counts in the page'));
    const before = await dispatches(page);
    const result = await sweep(page, EXPECTED_SEEDS);
    assertExpectedRuns(result.runs);
    // One to train, one to assess.
    expect((await dispatches(page)) - before).toBe(2);
  });

  for (const [fault, script, message] of [
    ['a lost device', 'self.device.destroy()', /device was lost/],
    [
      'a validation error',
      'self.device.createBuffer({ size: 4, usage: 0 }), self.device.queue.submit([])',
      /WebGPU reported an error/,
    ],
  ] as const) {
    test(`${fault} is shown, and the run goes on after a restart`, async ({ page }) => {
      await page.getByRole('slider', { name: 'Round' }).fill('40');
      await expect(page.getByTestId('round')).toHaveText('Round 40 of 80');
      await labWorker(page)?.evaluate(`void setTimeout(() => { ${script} }, 500)`);
      await expect(page.getByRole('alert').first()).toContainText(message);
      await button(page, 'Restart').click();
      await button(page, 'Go to the last round').click();
      await expectPublishedCounts(page);
    });
  }

  test('a run keeps its back end when another is chosen', async ({ page }) => {
    await button(page, 'Step').click();
    await expect(page.getByTestId('round')).toHaveText('Round 1 of 80');
    await page.getByTestId('backend').click();
    await page.getByRole('radio', { name: 'CPU' }).check();
    await expect(page.getByText('This run stays on WebGPU')).toBeVisible();
    await button(page, 'Reset').click();
    await expect(page.getByText('Computed here on CPU').first()).toBeVisible();
  });
});
