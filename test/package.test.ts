import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch, startServer } from './cli';
import { hasData } from './needs';

test('the packed package works in an empty folder', async () => {
  const cwd = scratch();
  // `npm test` has just built it; building again would pull dist/ from under the other tests.
  const [{ filename }] = JSON.parse(
    execFileSync('npm', ['pack', '--json', '--ignore-scripts', '--pack-destination', cwd], { encoding: 'utf8' }),
  );
  execFileSync('npm', ['install', '--prefix', cwd, join(cwd, filename)], { cwd });
  const command = join(cwd, 'node_modules/.bin/rubric-lab');

  const url = await startServer(command, [], { cwd });
  const script = /src="\.\/(assets\/[^"]+\.js)"/.exec(await (await fetch(url)).text())?.[1];
  expect((await fetch(url + script)).headers.get('content-type')).toMatch(/javascript/);

  if (hasData('The installed alpaca command')) {
    expect(execFileSync(command, ['alpaca'], { cwd, encoding: 'utf8', stdio: 'pipe' })).toMatch(
      /151\/180 = 83.89% +158\/180 = 87.78%/,
    );
  }
});
