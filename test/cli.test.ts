import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CATALOG } from '../src/data/catalog/catalog';
import { assertExpectedRuns, EXPECTED_SEEDS } from './alpaca-expected';
import { hasNodeGpu } from './backends';
import { lab } from './built';
import { scratch, startServer } from './cli';
import { hasData, hasShared } from './needs';

const serve = () => startServer('node', ['dist/cli/main.js']);

test.each([
  [['alpaca', '--seeds', '0-10000'], /at most 10,000 seeds/],
  [['alpaca', '--seeds', '4294967296'], /at most 4294967295/],
  [['alpaca', '--set', 'rounds=0'], /rounds must be a whole number from 1/],
  [['alpaca', '--set', 'rounds'], /key=value/],
  [['alpaca', '--backend', 'cuda'], /auto, webgpu, cpu/],
  [['alpaca', '--data', 'missing.json'], /no file missing.json/],
  [['alpaca', '--data', 'package.json'], /not the published Stanford Alpaca file/],
  [['run', 'ppo'], /dynamic-rubric, evorubrics, evolm, fixed/],
  [['run', 'fixed', '--data', 'alpaca'], /neither a file nor the name/],
  [['run', 'fixed', '--data', 'LICENSE'], /no row is in the pool format/],
  [['run', 'fixed', '--rubric', 'package.json'], /cannot be read as a rubric/],
  [['run', 'fixed', '--set', 'anchorWeight=1'], /no setting "anchorWeight"/],
  [['run', 'fixed', '--out', 'package.json'], /exists; add --force/],
  [['serve', '--port', 'x'], /--port takes a number/],
])('%j is refused with exit 2 and one line', (args, cause) => {
  const { status, stdout, stderr } = lab(args);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(cause);
  expect(stderr.trim().split('\n')).toHaveLength(1);
});

describe.runIf(hasShared('The reference counts on the command line'))('alpaca', async () => {
  const backends = (await hasNodeGpu('The command line on WebGPU')) ? ['cpu', 'webgpu'] : ['cpu'];
  test.each(backends)('gives the reference counts on %s', (backend) => {
    const result = JSON.parse(lab(['alpaca', '--seeds', EXPECTED_SEEDS, '--backend', backend, '--json']).stdout);
    expect(result.backend).toBe(backend);
    assertExpectedRuns(result.runs);
  });
});

test.runIf(hasData('Downloading on the command line'))(
  'a download is cached, and a damaged cache is fetched again',
  async () => {
    const home = scratch();
    const env = { RUBRIC_LAB_DATA: `${await serve()}data`, XDG_CACHE_HOME: home, HOME: home };
    const run = () => lab(['alpaca', '--backend', 'cpu'], env);
    expect(run().stderr).toMatch(/Downloading Stanford Alpaca \(22.8 MB, CC BY-NC 4.0\)/);
    expect(run().stderr).not.toMatch(/Downloading/);
    const cached = readdirSync(home, { recursive: true }).find((name) => name.includes(CATALOG.alpaca.files[0].sha256));
    writeFileSync(join(home, String(cached)), '[]');
    expect(run()).toMatchObject({
      stderr: expect.stringMatching(/Downloading/),
      stdout: expect.stringMatching(/158\/180/),
    });
  },
);

test('run prints one record a round for each seed, and writes the same to --out, with the weights', () => {
  const out = join(scratch(), 'run.json');
  const { stdout } = lab([
    'run',
    'longer-wins',
    '--seeds',
    '4-5',
    '--set',
    'rounds=2',
    '--backend',
    'cpu',
    '--json',
    '--out',
    out,
  ]);
  const rounds = [0, 1, 2].map((round) => ({ round, quality: expect.any(Number), drift: null }));
  expect(JSON.parse(stdout)).toMatchObject({
    backend: 'cpu',
    formatVersion: 2,
    runs: [4, 5].map((seed) => ({ seed, rounds })),
  });
  const saved = JSON.parse(readFileSync(out, 'utf8'));
  expect(saved.runs.map(({ trained }) => trained.checkpoint.round)).toEqual([2, 2]);
  expect(JSON.stringify(saved, (key, value) => (key === 'trained' ? undefined : value))).toBe(stdout.trim());
});

test('the server answers only its own host and origin, and only for its own files', async () => {
  const { port } = new URL(await serve());
  const status = (path, headers = {}) =>
    new Promise((done) =>
      request({ host: '127.0.0.1', port, path, headers }, (reply) => done(reply.resume().statusCode)).end(),
    );
  expect(await status('/')).toBe(200);
  expect(await status('/', { host: 'example.test' })).toBe(403);
  expect(await status('/', { origin: 'http://example.test' })).toBe(403);
  expect(existsSync('dist/cli/main.js')).toBe(true);
  expect(await status('/../cli/main.js')).toBe(404);
  expect(await status('/data/catalog.json')).toBe(404);
  expect(lab(['serve', '--port', port]).stderr).toMatch(/is in use/);
});
