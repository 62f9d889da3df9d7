import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FEWEST_CHARACTERS } from '../src/environments/answer-pool/split';
import { lab } from './built';
import { scratch } from './cli';
import { starter } from './pools';

test('a run is the same on one thread, on three and from its cached reading, which can be removed', () => {
  const [data, caches] = [join(scratch(), 'pool.jsonl'), [scratch(), scratch(), scratch()]];
  const rows = starter.rows.slice(0, 20).map(({ prompt, responses }) => ({
    prompt,
    responses: [...responses, { text: `Far${' '.repeat(FEWEST_CHARACTERS / 20)}apart.`, quality: 0 }],
  }));
  writeFileSync(data, rows.map((row) => JSON.stringify(row)).join('\n'));
  const train = (XDG_CACHE_HOME, threads, seeds = '0,1') => {
    const sets = ['rounds=1', 'steps=3', 'batch=8'].flatMap((setting) => ['--set', setting]);
    const more = ['--seeds', seeds, '--threads', threads, '--backend', 'cpu', '--json'];
    const { stdout, stderr, status } = lab(['run', 'dynamic-rubric', '--data', data, ...sets, ...more], {
      XDG_CACHE_HOME,
    });
    expect(status, stderr).toBe(0);
    return JSON.parse(stdout).runs;
  };
  const runs = train(caches[0], '1');
  expect(train(caches[1], '3')).toEqual(runs);
  expect(train(caches[2], '2', '1')).toEqual([runs[1]]);
  const folder = join(caches[1], 'rubric-lab/readings-v1');
  expect(readdirSync(folder)).toHaveLength(1);
  expect(train(caches[1], '2')).toEqual(runs);

  expect(lab(['remove', 'readings'], { XDG_CACHE_HOME: caches[1] }).status).toBe(0);
  expect(existsSync(folder)).toBe(false);
});
