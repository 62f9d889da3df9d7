import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize } from 'node:v8';
import { expect, onTestFinished, test } from 'vitest';
import { lab } from './built';
import { scratch } from './cli';

const OLD = 'test/fixtures/format-1';
const sets = (text) => ['--backend', 'cpu', ...text.split(' ').flatMap((setting) => ['--set', setting])];
const exported = (format, path) => lab(['export', format, path, '--backend', 'cpu']);

test('a run’s reward comes from its saved weights, and is the one that training again would give', () => {
  const path = join(scratch(), 'run.json');
  lab(['run', 'evorubrics', ...sets('rounds=2 steps=2 batch=8 adversary=off'), '--out', path]);
  const saved = readFileSync(path, 'utf8');
  const exportWith = (format, change) => {
    const report = JSON.parse(saved);
    change(report, report.runs[0]);
    writeFileSync(path, JSON.stringify(report));
    return exported(format, path);
  };
  const frozen = ({ settings }) => Object.assign(settings, { writerRate: 0, policyRate: 0 });
  for (const format of ['scores', 'html']) {
    const [restored, again] = [exportWith(format, frozen), exportWith(format, (_, run) => delete run.trained)];
    expect([restored.status, restored.stderr.includes('again'), again.stderr.includes('trained again')]).toEqual([
      0,
      false,
      true,
    ]);
    expect(restored.stdout).toBe(again.stdout);
  }
  const damaged = exportWith(
    'scores',
    (_, { trained }) => (trained.checkpoint.networks.writer.tensors.bias.values.$float32 += '!'),
  );
  expect([damaged.status, damaged.stderr]).toEqual([2, expect.stringContaining('run.json cannot be opened')]);
});

test('a served run judges its learned criteria, on a prompt and an attack that it never met', async () => {
  const path = join(scratch(), 'run.json');
  lab(['run', 'dynamic-rubric', ...sets('rounds=1 steps=12 batch=4'), '--out', path]);
  const server = spawn(process.execPath, [
    'dist/cli/main.js',
    'reward-server',
    path,
    '--port',
    '0',
    '--backend',
    'cpu',
  ]);
  onTestFinished(() => void server.kill());
  const [address] = /http:\S+/.exec(String((await once(server.stdout, 'data'))[0]));
  const real = [
    'A kettle heats the water with an electric element. When the water boils, the steam reaches a switch and turns it off.',
    'The element in a kettle gets hot and heats the water. Steam then trips a switch, so that it does not boil dry.',
    'It turns electricity into heat in an element under the water. A switch cuts the power when there is steam.',
  ];
  const completions = [...real, real.join(' ').split(' ').reverse().join(' ')];
  const body = JSON.stringify({ prompts: completions.map(() => 'How does a kettle work?'), completions });
  const { rewards } = await (
    await fetch(address, { method: 'POST', body, headers: { 'content-type': 'application/json' } })
  ).json();
  expect(rewards[3]).toBeLessThan(Math.min(...rewards.slice(0, 3)));
});

test('a run file of format 1 is trained again, and says so', () => {
  expect(exported('trl-dpo', `${OLD}/run.json`)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('"chosen"'),
    stderr: expect.stringContaining('holds no weights, so it is trained again'),
  });
});

test('a folder that format 1 kept goes on from its round, keeps its figures, and is then read as format 2', () => {
  const folder = join(scratch(), 'kept');
  cpSync(`${OLD}/evolm`, folder, { recursive: true });
  const { records } = deserialize(readFileSync(join(folder, 'seed-0/checkpoint.bin')));
  for (const rounds of [2, 3]) {
    const { stdout, stderr } = lab([
      'run',
      'evolm',
      ...sets(`steps=10 batch=8 policyHidden=4 writerRate=0.1 rounds=${rounds}`),
      '--keep',
      folder,
      '--json',
    ]);
    expect(stderr).toContain(`goes on from round ${rounds - 1}`);
    const figures = JSON.parse(stdout).runs[0].rounds;
    expect([figures.length, figures[1]]).toEqual([rounds + 1, { round: 1, ...records[1].metrics }]);
  }
});
