import { chromium, type Page } from '@playwright/test';
import { execFileSync } from 'node:child_process';
import type { AddressInfo } from 'node:net';
import { findBrowser, QUIET_FLAGS } from '../scripts/browser.js';
import { serveApp } from '../src/cli/server';

/** Runs a program that prints one JSON object. */
export function runJson<Result>(command: string, args: string[], env: NodeJS.ProcessEnv = process.env): Result {
  return JSON.parse(execFileSync(command, args, { encoding: 'utf8', stdio: 'pipe', maxBuffer: 1e9, env })) as Result;
}

export function lab<Result>(...args: string[]): Result {
  return runJson('node', ['dist/cli/main.js', ...args, '--json']);
}

/** So that the next run reads its data for itself. */
export const forgetReadings = (): void => void execFileSync('node', ['dist/cli/main.js', 'remove', 'readings']);

/** Opens the production build in a fresh browser, so that nothing is warm. `first` runs in the page before the app does. */
export async function inPage<Result>(
  address: string,
  use: (page: Page) => Promise<Result>,
  first?: () => void,
  folder = 'dist/app',
): Promise<Result> {
  const server = await serveApp(folder, 0);
  const browser = await chromium.launch({ executablePath: findBrowser(), args: QUIET_FLAGS });
  try {
    const page = await browser.newPage({ baseURL: `http://127.0.0.1:${(server.address() as AddressInfo).port}/` });
    page.setDefaultTimeout(600_000);
    if (first) await page.addInitScript(first);
    await page.goto(address);
    return await use(page);
  } finally {
    await browser.close();
    server.close();
  }
}

/** Gives a reader of the resident memory of the page's process, which holds its workers too. */
export async function residentBytes(page: Page): Promise<() => number> {
  const session = await page.context().browser()?.newBrowserCDPSession();
  const { processInfo = [] } = (await session?.send('SystemInfo.getProcessInfo')) ?? {};
  const ids = processInfo.filter(({ type }) => type === 'renderer').map(({ id }) => id);
  return () =>
    1024 *
    Math.max(
      ...execFileSync('ps', ['-o', 'rss=', '-p', ids.join()], { encoding: 'utf8' }).trim().split(/\s+/).map(Number),
    );
}

/** Gives what stops watching, and tells the peak. */
export async function watchMemory(page: Page): Promise<() => number> {
  const resident = await residentBytes(page);
  let peak = 0;
  const look = (): void => void (peak = Math.max(peak, resident()));
  const timer = setInterval(look, 250);
  return () => (clearInterval(timer), look(), peak);
}
