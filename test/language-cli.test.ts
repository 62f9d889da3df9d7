import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lab as built } from './built';
import { scratch } from './cli';
import { TINY_CONFIGS, tinyFiles, writeFolder } from './tiny-model';

const SETTINGS = ['policy=llm', 'steps=2', 'answerTokens=12', 'testPrompts=2'].flatMap((setting) => ['--set', setting]);
const lab = (...args: string[]) => built(['run', 'fixed', '--backend', 'cpu', ...SETTINGS, ...args]);

test('a kept run goes on to the same end as an unbroken one, leaves a PEFT adapter, and is not taken for another', async () => {
  const folder = scratch();
  const base = ['--base', await writeFolder(join(folder, 'tiny')), '--rubric', 'docs/examples/short-answers.json'];
  const kept = (name: string, ...args: string[]) => lab(...base, '--keep', join(folder, name), ...args);
  const adapter = (name: string) => readFileSync(join(folder, name, 'seed-0/policy/adapter_model.safetensors'));

  const first = kept('broken', '--set', 'rounds=1');
  expect(first.stderr).toMatch(/Training tiny takes about [\d.]+ MB of memory, [\d.]+ s a step/);
  expect(first.stdout).toMatch(/held-out check that the reward never sees: known key points.*round 0: ".*round 1: "/s);
  const early = adapter('broken');
  const [resumed, whole] = ['broken', 'whole'].map((name) => kept(name, '--set', 'rounds=2', '--json'));
  expect(resumed.stderr).toContain('goes on from round 1');
  expect(JSON.parse(resumed.stdout).runs).toEqual(JSON.parse(whole.stdout).runs);
  expect([adapter('broken').equals(adapter('whole')), adapter('broken').equals(early)]).toEqual([true, false]);
  expect(readdirSync(join(folder, 'whole/seed-0/policy'))).toEqual([
    'adapter_config.json',
    'adapter_model.safetensors',
  ]);

  expect(kept('whole', '--set', 'loraRank=4')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('another loraRank'),
  });
  writeFileSync(join(folder, 'whole/seed-0/checkpoint.bin'), 'damaged');
  expect(kept('whole')).toMatchObject({ status: 2, stderr: expect.stringContaining('is not a checkpoint') });
});

test('the estimate counts a judge’s calls on new text, and a model too large is refused from its configuration', async () => {
  const folder = scratch();
  const { stdout } = lab(
    '--base',
    await writeFolder(folder),
    '--set',
    'heldOut=server',
    '--set',
    'rounds=3',
    '--estimate',
    '--json',
  );
  // 4 measurements of 2 prompts with 8 answers each, and the 32 cases of the judge's test.
  expect(JSON.parse(stdout)).toMatchObject({ whole: { calls: 64 + 32 }, training: { downloadBytes: 0 } });

  const large = { ...TINY_CONFIGS.llama, num_hidden_layers: 32, hidden_size: 4096, intermediate_size: 14_336 };
  await writeFolder(folder, { ...tinyFiles(), 'config.json': new Blob([JSON.stringify(large)]) });
  expect(lab('--base', folder)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/needs about [\d.]+ GB of memory/),
  });
});
