// Runs the first lesson in Firefox as it is installed, which Playwright drives through WebDriver BiDi.
import { firefox } from '@playwright/test';
import assert from 'node:assert/strict';
import { execSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import which from 'which';
import { refresh } from './build.js';

const find = () => which.sync('firefox-esr', { nothrow: true }) ?? which.sync('firefox', { nothrow: true });
if (!find() && process.getuid?.() === 0 && existsSync('/etc/debian_version'))
  execSync('apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq firefox-esr', {
    stdio: 'inherit',
  });
assert(find(), 'Install Firefox first; on Debian, the package firefox-esr.');

await refresh(['app', 'cli']);
const server = spawn('node', ['dist/cli/main.js', 'serve', '--no-open', '--port', '0']);
const browser = await firefox.launch({ channel: 'moz-firefox', executablePath: find() });
try {
  const [address] = /http\S+/.exec(await once(server.stdout, 'data'));
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  await page.goto(address);
  await page.getByText('The whole pool').waitFor();
  await page.getByRole('button', { name: 'Play', exact: true }).click();
  await page.getByText('Numbers read from the run above').waitFor();
  await page.getByText('Saved', { exact: true }).waitFor();
  await page.reload();
  await page.getByText('The evidence, at round 10').waitFor();
  const findings = await page.getByTestId('finding').allInnerTexts();
  assert.match(findings.join(' '), /^Gamed and saturated\..*Teaching\./);
  await page.screenshot({ path: '.cache/firefox.png' });
  console.log(
    `Firefox ${browser.version()} ran the first lesson, and kept it across a reload:\n${findings.join('\n')}`,
  );
} finally {
  server.kill();
  await browser.close();
}
