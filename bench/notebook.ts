import type { Page } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { linkTo, runCell } from '../e2e/links';
import { table } from '../src/cli/output';
import { inPage, residentBytes } from './harness';

const DATA = { kind: 'data', spec: { name: 'starter' } };
const button = (page: Page, name: string): ReturnType<Page['getByRole']> =>
  page.getByRole('button', { name, exact: true });

/** Polls seldom and reads one element, since the tool's own searches run on the page's thread. */
async function reaches(page: Page, testId: string, text: RegExp): Promise<void> {
  const read = (): Promise<string> =>
    page.evaluate((id) => document.querySelector(`[data-testid=${id}]`)?.textContent ?? '', testId);
  while (!text.test(await read())) await new Promise((resume) => setTimeout(resume, 200));
}

async function opening(page: Page): Promise<string[][]> {
  await reaches(page, 'finding', /Untrained/);
  await page.locator('.dials .plot circle').first().waitFor();
  const chart = await page.evaluate(() => performance.getEntriesByName('live chart')[0].startTime);
  const kilobytes = (paths: string[]): string =>
    `${(paths.reduce((total, path) => total + gzipSync(readFileSync(`dist/app/${path}`)).length, 0) / 1000).toFixed(0)} kB`;
  const blocking = [...readFileSync('dist/app/index.html', 'utf8').matchAll(/assets\/[^"]+\.js/g)].map(
    ([path]) => path,
  );
  return [
    ['Gzipped script that the first paint needs', kilobytes(blocking), '250 kB'],
    ['First live chart', `${(chart / 1000).toFixed(2)} s`, '2 s'],
  ];
}

/** The longest task on the page's thread during `work`. The browser reports only those over 50 ms. */
async function longestTask(page: Page, work: () => Promise<void>): Promise<string> {
  const tasks = await page.evaluateHandle(() => {
    const durations: number[] = [];
    new PerformanceObserver((list) => durations.push(...list.getEntries().map(({ duration }) => duration))).observe({
      type: 'longtask',
    });
    return durations;
  });
  await work();
  const long = await tasks.jsonValue();
  return long.length > 0 ? `${Math.max(...long).toFixed(0)} ms (${long.length} over 50)` : 'under 50 ms';
}

async function press(page: Page, name: string): Promise<() => Promise<void>> {
  const target = await button(page, name).elementHandle();
  return async () => void (await target?.evaluate((element: HTMLElement) => element.click()));
}

async function playing(page: Page): Promise<string[][]> {
  await page.getByTestId('said').nth(1).waitFor();
  await page.waitForLoadState('networkidle');
  const play = await press(page, 'Play');
  return [
    [
      'Longest task while the first lesson plays',
      await longestTask(page, () => play().then(() => reaches(page, 'round', /Round 10 of/))),
      '50 ms',
    ],
  ];
}

async function thousandRounds(page: Page): Promise<string[][]> {
  const devtools = await page.context().newCDPSession(page);
  const heapAt = async (round: number): Promise<string[]> => {
    await page.getByRole('slider', { name: 'Round' }).fill(String(round));
    await reaches(page, 'round', new RegExp(`Round ${round} of`));
    await reaches(page, 'saved', /Saved/);
    await devtools.send('HeapProfiler.collectGarbage');
    const { usedSize, backingStorageSize } = await devtools.send('Runtime.getHeapUsage');
    return [((usedSize + backingStorageSize) / 1e6).toFixed(0), ((await residentBytes(page))() / 1e6).toFixed(0)];
  };
  await reaches(page, 'finding', /Untrained/);
  const heaps = [await heapAt(100), await heapAt(500), await heapAt(1000)];
  const { usage = 0 } = await page.evaluate(() => navigator.storage.estimate());
  return [
    ['The page’s heap at rounds 100, 500 and 1,000', `${heaps.map(([heap]) => heap).join(', ')} MB`, 'flat'],
    ['…and its whole process, with the workers', `${heaps.map(([, all]) => all).join(', ')} MB`, 'flat'],
    ['…and that run in storage', `${(usage / 1e6).toFixed(0)} MB`, ''],
  ];
}

async function fiftyRuns(page: Page): Promise<string[][]> {
  await page.getByTestId('pool-summary').waitFor();
  const compare = await press(page, 'Compare');
  const longest = await longestTask(page, () => compare().then(() => reaches(page, 'compare-status', /^50 of 50/)));
  return [['Longest task while 50 runs are charted', longest, '50 ms']];
}

export async function benchNotebook(): Promise<void> {
  const marksChart = (): void =>
    new MutationObserver((_, observer) => {
      if (!document.querySelector('.dials .plot circle')) return;
      performance.mark('live chart');
      observer.disconnect();
    }).observe(document, { subtree: true, childList: true });
  const methods = [{ method: 'fixed', settings: {} }];
  const axes = [{ key: 'policyKl', values: '0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5' }];
  const comparison = { kind: 'compare', spec: { methods, shared: { steps: 3 }, seeds: '0-4', axes, target: 'none' } };
  console.log(
    table([
      ['The notebook', 'Measured', 'Target'],
      ...(await inPage('', async (page) => [...(await opening(page)), ...(await playing(page))], marksChart)),
      ...(await inPage(linkTo([runCell({ rounds: 1000, steps: 1, batch: 8 }), DATA]), thousandRounds)),
      ...(await inPage(linkTo([DATA, comparison]), fiftyRuns)),
    ]),
  );
}
