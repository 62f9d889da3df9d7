import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'vitest';
import { scratch } from './cli';
import { expectInstallWorks } from './install';

test('the packed package works in an empty folder', async () => {
  const cwd = scratch();
  const [{ filename }] = JSON.parse(
    execFileSync('npm', ['pack', '--json', '--pack-destination', cwd], { encoding: 'utf8' }),
  );
  await expectInstallWorks(join(cwd, filename), cwd);
});
