import { defineConfig } from '@playwright/test';
import { findBrowser, QUIET_FLAGS } from './scripts/browser.js';

const port = Number(process.env.RUBRIC_LAB_PORT ?? 4179);

export default defineConfig({
  testDir: 'e2e',
  testMatch: process.env.RUBRIC_LAB_SLOW ? '*.slow.ts' : '*.spec.ts',
  timeout: 180_000,
  expect: { timeout: 45_000 },
  workers: process.env.RUBRIC_LAB_SLOW ? 1 : 2,
  fullyParallel: true,
  forbidOnly: true,
  reporter: 'list',
  use: {
    // Requests that a service worker answers cannot be routed. The offline tests allow it.
    serviceWorkers: 'block',
    actionTimeout: 40_000,
    baseURL: `http://127.0.0.1:${port}/`,
    launchOptions: { executablePath: findBrowser(), args: QUIET_FLAGS },
  },
  webServer: { command: `node scripts/lab.js serve --no-open --port ${port}`, port },
});
