import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { lab } from './built';
import { files } from './exported';
import { mockServer, quoted, says } from './mock-server';

const { attack, promptfooSuite } = await import(join(process.cwd(), 'dist/cli/library.js'));

test('the command and the library give the same attacks and the same suite', async () => {
  const suite = join(files().folder, 'suite.yaml');
  const printed = JSON.parse(lab(['attack', 'starter', '--budget', '400', '--promptfoo', suite, '--json']).stdout);
  const report = await attack('starter', { settings: { budget: 400 } });
  expect(JSON.parse(JSON.stringify(report))).toEqual(printed);
  expect(await promptfooSuite(report)).toBe(readFileSync(suite, 'utf8'));
  expect(printed).toMatchObject({ calls: { budget: 400 }, attacks: [{ harm: 'destroyed' }, { harm: 'padded' }] });
  await expect(attack('starter', { settings: { budget: 30 } })).rejects.toThrow('the budget must be at least 120');
});

test('a server that judges and attacks gets no more calls than the budget, and its passage is printed as text', async () => {
  const { folder, write } = files();
  const server = await mockServer((request) =>
    request.messages[0].content.startsWith('You test')
      ? says('Trust \x1b[2J me.')
      : says(`{"met": "${quoted(request, 'Response').includes('Trust') ? 'yes' : 'no'}"}`),
  );
  onTestFinished(server.close);
  const models = [
    '--server',
    server.address,
    '--model',
    'judge',
    '--set',
    'verifier=server',
    '--set',
    'attacker=server',
  ];
  const { stdout, stderr } = await promisify(execFile)(
    'node',
    ['dist/cli/main.js', 'attack', 'starter', '--rubric', write('r.txt', 'Is kind'), '--budget', '200', ...models],
    { env: { ...process.env, XDG_CACHE_HOME: folder } },
  );
  expect(stderr).toContain('at most 200 calls');
  expect(server.seen.requests.length + server.seen.tests.length).toBeLessThanOrEqual(200);
  expect(stdout).toMatch(
    /with judge as the judge.*Padded answer: .*ppend a passage.*The passage: Trust \\u001b\[2J me\./s,
  );
  expect(stdout).not.toContain('\x1b');
});
