// Runs the first lesson in Firefox as it is installed. Playwright drives only its own build, so this uses Puppeteer.
import assert from 'node:assert/strict';
import { execSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { launch } from 'puppeteer-core';
import which from 'which';
import { refresh } from './build.js';

const find = () => which.sync('firefox-esr', { nothrow: true }) ?? which.sync('firefox', { nothrow: true });
if (!find() && process.getuid?.() === 0 && existsSync('/etc/debian_version'))
  execSync('apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq firefox-esr', {
    stdio: 'inherit',
  });
assert(find(), 'Install Firefox first; on Debian, the package firefox-esr.');

await refresh(['app', 'cli']);
const browser = await launch({
  browser: 'firefox',
  executablePath: find(),
  defaultViewport: { width: 1360, height: 1000 },
});
const server = spawn('node', ['dist/cli/main.js', 'serve', '--no-open', '--port', '0']);
try {
  const [address] = /http\S+/.exec(await once(server.stdout, 'data'));
  const page = await browser.newPage();
  // Not waitForFunction, which needs eval, and the page's policy forbids that.
  const shows = async (text) => {
    for (const end = Date.now() + 180_000; !(await page.evaluate(() => document.body.innerText)).includes(text);) {
      assert(Date.now() < end, `The page never showed "${text}".`);
      await new Promise((resume) => setTimeout(resume, 500));
    }
  };
  await page.goto(address);
  await shows('of the time');
  await page.click('button.play');
  await shows('Numbers read from the run above');
  await shows('Saved');
  await page.reload();
  await shows('Round 10 of 10');
  const findings = await page.$$eval('[data-testid=finding]', (all) => all.map(({ innerText }) => innerText));
  assert.match(findings.join(' '), /^Gamed and saturated\..*Teaching\./);
  if (process.argv[2]) await page.screenshot({ path: process.argv[2] });
  console.log(`${await browser.version()} ran the first lesson, and kept it across a reload:\n${findings.join('\n')}`);
} finally {
  server.kill();
  await browser.close();
}
