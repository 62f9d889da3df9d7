import { pathToFileURL } from 'node:url';
import { test } from 'vitest';
import { scratch } from './cli';
import { expectInstallWorks } from './install';

test('the last commit installs from a git URL into an empty folder', () =>
  expectInstallWorks(`git+${pathToFileURL('.')}`, scratch()));
