import { range } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import { hasNodeGpu, openGpu } from '../../../test/backends';
import { dataFiles, hasData } from '../../../test/needs';
import { createJob } from '../../core/job';
import { resolveSettings } from '../../core/settings';
import { readAlpaca } from './data';
import { ALPACA_SETTINGS } from './description.meta';
import { AlpacaRun } from './run';
import { sweepAlpaca } from './sweep';

const cpu = { name: 'cpu', reason: '' } as const;
const WORDS = 'a the sun wind river stone turns lifts under over slowly north seven green'.split(' ');
const phrase = (seed, length) =>
  range(length)
    .map((i) => WORDS[(seed * (i + 3) + i * i) % WORDS.length])
    .join(' ');
const generated = range(90).map((i) => ({
  instruction: phrase(i, 5),
  input: '',
  output: phrase(i + 7, 2 + (i % 30)) + (i % 3 ? '.' : ''),
}));
const small = (changes = {}) =>
  resolveSettings(ALPACA_SETTINGS, { trainExamples: 40, testExamples: 25, rounds: 6, ...changes });
const sweep = async (settings, seeds = [1], backend = cpu) =>
  (await sweepAlpaca(backend, generated, settings, seeds, createJob())).runs;

async function play(run, rounds) {
  const records = [await run.next()];
  while (records.length <= rounds) records.push(await run.next(records.at(-1)));
  return records;
}

test('stepping gives what a sweep gives, whatever else is in the batch', async () => {
  const settings = small({ rounds: 100 });
  const last = (await play(new AlpacaRun(cpu, generated, { seed: 5, settings }), 100)).at(-1);
  const [, swept] = await sweep(settings, [9, 5, 2]);
  expect([last.static.meanMargin, last.dynamic.meanMargin]).toEqual([
    swept.static.meanMargin,
    swept.dynamic.meanMargin,
  ]);
});

test('with matched arms and a writer that stays on the anchor, the arms are the same', async () => {
  const uniform = { anchorCoverage: 1, anchorLength: 1, anchorVariety: 1, anchorStructure: 1 };
  const still = { ...uniform, wordPairs: true, writerRate: 0, initialSpread: 0 };
  const [matched] = await sweep(small({ ...still, matchedArms: true }));
  const [unmatched] = await sweep(small(still));
  expect(matched.dynamic).toMatchObject(matched.static);
  expect(unmatched.dynamic.policyNorm).not.toBe(unmatched.static.policyNorm);
});

test.each(Object.keys(ALPACA_SETTINGS))('the setting %s changes the result', async (key) => {
  const base = small({ staticFloor: 0.9, dynamicFloor: 0.4, writerRate: 5 });
  const other = typeof base[key] === 'boolean' ? true : key === 'logitLimit' ? 1 : base[key] / 2;
  const changed = { ...base, [key]: ALPACA_SETTINGS[key].type === 'integer' ? Math.floor(other) : other };
  expect(await sweep(changed)).not.toEqual(await sweep(base));
});

test('an anchor of zeros is refused', async () => {
  const zeros = small({ anchorCoverage: 0, anchorLength: 0, anchorVariety: 0, anchorStructure: 0 });
  await expect(sweep(zeros)).rejects.toThrow('At least one anchor weight');
});

test.runIf(await hasNodeGpu('The repaired experiment on WebGPU'))(
  'WebGPU agrees with the CPU with both repairs on',
  async () => {
    const settings = small({ wordPairs: true, matchedArms: true });
    const [onGpu, onCpu] = [await sweep(settings, range(5), await openGpu()), await sweep(settings, range(5))];
    onCpu.forEach((run, i) => {
      for (const arm of ['static', 'dynamic']) {
        for (const [key, value] of Object.entries(run[arm])) expect(onGpu[i][arm][key]).toBeCloseTo(value, 4);
      }
    });
  },
);

describe.runIf(hasData('The published run, round by round'))('seed 42', () => {
  test('has the reference gaps and losses in its first and last rounds', async () => {
    const run = new AlpacaRun(cpu, await readAlpaca(dataFiles('alpaca')), {
      seed: 42,
      settings: resolveSettings(ALPACA_SETTINGS),
    });
    const rounds = await play(run, 80);
    expect(rounds[1].dynamic.training).toEqual({ gap: expect.closeTo(0.27461, 5), loss: expect.closeTo(0.56748, 5) });
    expect(rounds[80].dynamic.training).toEqual({ gap: expect.closeTo(0.359197, 5), loss: expect.closeTo(0.53151, 5) });
    expect(rounds[80].static.drift).toBeCloseTo(0, 6);
  });
});
