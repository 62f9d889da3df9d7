import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { lab } from './built';

const folder = mkdtempSync(join(tmpdir(), 'replay-'));
const [data, out] = [join(folder, 'mine.jsonl'), join(folder, 'run.json')];

function replay(change = (report) => report) {
  const path = join(folder, 'changed.json');
  writeFileSync(path, JSON.stringify(change(JSON.parse(readFileSync(out, 'utf8')))));
  return lab(['replay', path, '--data', data, '--backend', 'cpu']);
}

beforeAll(() => {
  const row = (n) =>
    JSON.stringify({
      prompt: `Why ${n}?`,
      responses: [
        { text: 'No', quality: 0 },
        { text: `Because of ${n}.`, quality: 1 },
      ],
    });
  writeFileSync(data, [1, 2, 3, 4].map(row).join('\n'));
  lab(['run', 'fixed', '--data', data, '--set', 'rounds=1', '--set', 'steps=2', '--backend', 'cpu', '--out', out]);
});

test('a saved run is reproduced, given its data', () => {
  expect(replay()).toMatchObject({ status: 0, stdout: expect.stringContaining('Every figure is reproduced') });
  expect(lab(['replay', out])).toMatchObject({ status: 2, stderr: expect.stringContaining('made on mine.jsonl') });
});

test('a changed figure exits 1 and is named', () => {
  const { status, stdout } = replay((report) => ((report.runs[0].rounds[1].quality = 0.99), report));
  expect([status, stdout]).toEqual([1, expect.stringMatching(/1 of \d+ figures differ.*rounds\[1\]\.quality +0\.99/s)]);
});

test.each([{ backend: 'webgpu' }, { appVersion: '0.1.0' }])('a run from elsewhere exits 3 (%o)', (origin) => {
  expect(replay((report) => ({ ...report, ...origin }))).toMatchObject({
    status: 3,
    stdout: expect.stringContaining('Not comparable'),
  });
});
