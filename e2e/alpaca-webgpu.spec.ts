import { expect, test } from '@playwright/test';
import { assertExpectedRuns, EXPECTED_SEEDS } from '../test/alpaca-expected';
import { hasData, hasShared } from '../test/needs';
import {
  atRound,
  beforeWorker,
  button,
  fromMenu,
  NO_DATA,
  openLink,
  region,
  runCell,
  step,
  usePrompts,
  expectPublishedCounts,
  labWorker,
  openAlpaca,
  sweep,
  WITH_WEBGPU,
} from './page';

test.use(WITH_WEBGPU);

// Watches the browser's own API, so that the proof does not rest on anything that the app says.
const SPY = `
  self.dispatches = 0;
  const dispatch = GPUComputePassEncoder.prototype.dispatchWorkgroups;
  GPUComputePassEncoder.prototype.dispatchWorkgroups = function (...sizes) {
    self.dispatches++;
    if (!self.dropWork) dispatch.apply(this, sizes);
  };
  self.readBacks = [];
  const map = GPUBuffer.prototype.mapAsync;
  GPUBuffer.prototype.mapAsync = function (...range) { self.readBacks.push(this.size); return map.apply(this, range); };
  const request = GPUAdapter.prototype.requestDevice;
  GPUAdapter.prototype.requestDevice = async function (options) { return (self.device = await request.call(this, options)); }`;
const dispatches = (page) => labWorker(page)?.evaluate('self.dispatches') as Promise<number>;

test('automatic passes over a software adapter, and says so', async ({ page }) => {
  await page.goto('#/notebooks');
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

test('Alpaca on WebGPU ends at 151/180 and 158/180 across two faults, sweeps its seeds side by side, and stays there', async ({
  page,
}) => {
  test.skip(!hasData('The Alpaca page on WebGPU'));
  await beforeWorker(page, SPY);
  await openAlpaca(page, 'webgpu');
  let before = await dispatches(page);
  await button(page, 'Step').click();
  await atRound(page, 1);
  for (const [from, round, script, message] of [
    [0, 30, 'self.device.destroy()', /device was lost/],
    [
      30,
      60,
      'self.device.createBuffer({ size: 4, usage: 0 }), self.device.queue.submit([])',
      /WebGPU reported an error/,
    ],
  ] as const) {
    await page.getByRole('slider', { name: 'Round' }).fill(String(round));
    await atRound(page, round);
    expect((await dispatches(page)) - before).toBeGreaterThanOrEqual(2 * (round - from));
    await labWorker(page)?.evaluate(`void setTimeout(() => { ${script} }, 100)`);
    await expect(page.getByRole('alert').first()).toContainText(message);
    await button(page, 'Restart').click();
    await button(page, 'Running on WebGPU').waitFor();
    before = await dispatches(page);
  }
  await button(page, 'Skip to the end').click();
  await expectPublishedCounts(page);
  await expect(page.getByText('Computed here on WebGPU').first()).toBeVisible();
  expect((await dispatches(page)) - before).toBeGreaterThanOrEqual(2 * 20);

  if (hasShared('The reference counts in the page')) {
    await expect(region(page, 'Example')).not.toHaveAttribute('aria-busy', 'true');
    before = await dispatches(page);
    await labWorker(page)?.evaluate('self.readBacks = []');
    assertExpectedRuns((await sweep(page, EXPECTED_SEEDS)).runs);
    // Dispatches grow at most fourfold from one step, so 1,600 steps take seven or more, and assessing takes one.
    expect((await dispatches(page)) - before).toBeGreaterThanOrEqual(8);
    // For all 21 seeds: the weights and the sums of training, and the assessments. The example on show reads 88 bytes.
    const sizes = (await labWorker(page)?.evaluate('self.readBacks')) as number[];
    expect(sizes.filter((bytes) => bytes > 88)).toHaveLength(3);
  }

  await page.getByTestId('backend').click();
  await page.getByRole('radio', { name: 'CPU' }).check();
  await expect(page.getByText('This run stays on WebGPU')).toBeVisible();
  await button(page, 'Reset').click();
  await expect(page.getByText('Computed here on CPU').first()).toBeVisible();
});

test('after a lost GPU device a run goes on, on WebGPU, to figures that a replay reproduces', async ({ page }) => {
  await beforeWorker(page, SPY);
  await openLink(page, [NO_DATA, runCell({ rounds: 2, steps: 1, batch: 2 }, 'fixed')], '?backend=webgpu');
  await usePrompts(page, 5);
  await step(page, 1);
  await labWorker(page)?.evaluate('self.device.destroy()');
  await expect(page.getByRole('alert').first()).toContainText('device was lost');
  await button(page, 'Restart').click();
  await step(page, 2);
  await expect(page.getByText('Computed here on WebGPU')).toBeVisible();
  await fromMenu(page, 'Replay');
  await button(page, 'Replay 1 result').click();
  await expect(page.getByRole('dialog')).toContainText('Every figure is reproduced');
});
