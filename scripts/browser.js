// Finds a Chromium for the tests and the benchmark, and the software WebGPU driver that comes with it.
import { chromium } from '@playwright/test';
import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import which from 'which';

export function findBrowser() {
  const onPath = ['chromium', 'chromium-browser', 'google-chrome'].map((name) => which.sync(name, { nothrow: true }));
  return [process.env.RUBRIC_LAB_BROWSER, ...onPath, chromium.executablePath()].find(
    (path) => path && existsSync(path),
  );
}

/** As root on Debian, the system's package brings its libraries too. Elsewhere Playwright fetches its own build. */
export function ensureBrowser() {
  const run = (command) => spawnSync(command, { shell: true, stdio: 'inherit' });
  if (!findBrowser() && process.getuid?.() === 0 && existsSync('/etc/debian_version')) {
    run('apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium');
  }
  if (!findBrowser()) run('npx playwright install chromium');
  if (!findBrowser()) throw new Error('No Chromium could be found or installed. Set RUBRIC_LAB_BROWSER to one.');
}

export const QUIET_FLAGS = ['--disable-background-networking', '--disable-component-update', '--disable-quic'];

/** All four are needed: with the first alone there is an adapter, but read-backs can return zeros. */
export const SOFTWARE_WEBGPU_FLAGS = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-angle=swiftshader',
  '--use-vulkan=swiftshader',
];

/** The environment in which Dawn under Node uses Chromium's SwiftShader. Empty if that is not found or a driver is set. */
export function softwareVulkan() {
  const browser = findBrowser();
  const driver = (folder) => join(folder, 'vk_swiftshader_icd.json');
  const folder =
    browser && [dirname(realpathSync(browser)), '/usr/lib/chromium'].find((folder) => existsSync(driver(folder)));
  return folder && !process.env.VK_ICD_FILENAMES ? { VK_ICD_FILENAMES: driver(folder), LD_LIBRARY_PATH: folder } : {};
}

if (process.argv[1] === fileURLToPath(import.meta.url)) ensureBrowser();
