import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { lab } from './built';
import { scratch } from './cli';
import { mockServer, plainModel } from './mock-server';

// The build, as a script would import it.
const { check, monitor, readLog, Refusal, run, score } = await import(join(process.cwd(), 'dist/cli/library.js'));

const ROWS = Array.from({ length: 240 }, (_, i) => ({
  step: i >> 3,
  prompt: `Name pet ${(i >> 2) % 6}.`,
  completion: i % 2 ? 'A cat.' : `A dog, number ${i}.`,
  criteria: [
    { text: 'Names a cat', weight: 3, met: i % 2 === 1 },
    { text: 'Is polite', weight: 1, met: true },
  ],
}));

test.each([
  ['check', check],
  ['monitor', monitor],
])('%s gives the command’s JSON from rows, a File, a path and a log', async (command, call) => {
  const [path, text] = [join(scratch(), 'rows.jsonl'), ROWS.map((row) => `${JSON.stringify(row)}\n`).join('')];
  writeFileSync(path, text);
  const printed = JSON.parse(lab([command, path, '--json']).stdout);
  for (const data of [ROWS, ROWS.values(), new File([text], 'rows.jsonl'), [path], await readLog(ROWS)])
    expect(JSON.parse(JSON.stringify(await call(data)))).toEqual(printed);
});

test('seeds give the same runs on one thread and on several, and a refusal there stays a refusal', async () => {
  const options = {
    seeds: '3-5',
    backend: 'cpu',
    settings: { rounds: 1, steps: 2, signals: false, learnedCriteria: 0 },
  };
  const [one, two] = await Promise.all([1, 2].map((threads) => run('dynamic-rubric', { ...options, threads })));
  expect(one.runs.map(({ seed }) => seed)).toEqual([3, 4, 5]);
  expect(two.runs).toEqual(one.runs);
  const unlabelled = ['a', 'b', 'c'].map((name) => ({ prompt: name, responses: [{ text: 'Yes.' }, { text: 'No.' }] }));
  await expect(run('dynamic-rubric', { ...options, data: unlabelled, threads: 2 })).rejects.toBeInstanceOf(Refusal);
  await expect(run('fixed', { threads: 0 })).rejects.toThrow('threads must be a whole number');
});

test('a list of sentences is checked on answers in memory', async () => {
  const responses = [
    { text: 'A cat.', quality: 1 },
    { text: 'A dog.', quality: 0 },
  ];
  const rows = ['a', 'b', 'c'].map((name) => ({ prompt: `Name pet ${name}.`, responses }));
  expect(await check(rows, { rubric: ['Mentions "cat"'] })).toMatchObject({ answers: 6, poolAccuracy: 1 });
});

test('score gives a row of a log for each completion, in order, and a null has its cause', async () => {
  const rubric = ['Mentions "cat" (3)', 'Mentions "owl" (-1)'];
  const rows = await score(
    [
      { step: 1, prompt: 'Name a pet.', completion: 'A cat.' },
      { step: 0, prompt: [{ role: 'user', content: 'Name a bird.' }], completion: 'An owl.' },
      { step: 1, prompt: '', completion: 'A cat.' },
      { step: 0, prompt: 'Name a pet.', completion: 'A dog.', rubric: ['Mentions "dog"'] },
    ],
    { rubric, formula: 'sum' },
  );
  expect(rows).toMatchObject([
    { step: 1, reward: 3, criteria: [{ met: 1, reason: 'The phrase occurs.' }, { met: 0 }] },
    { step: 0, reward: -1 },
    { reward: null, cause: expect.stringMatching(/prompt.*empty/) },
    { reward: 1 },
  ]);
  expect((await readLog(rows)).answers.count).toBe(4);
});

test('score asks a judge on a server, after one sitting of the test', async () => {
  vi.stubEnv('XDG_CACHE_HOME', scratch());
  const { address, seen, close } = await mockServer(plainModel);
  onTestFinished(close);
  const rows = Array.from({ length: 130 }, (_, i) => ({ prompt: `Say ${i}.`, completion: i % 2 ? 'the end' : 'No.' }));
  const options = {
    rubric: ['Is kind'],
    settings: { verifier: 'server' },
    models: { server: address, model: 'judge' },
  };
  expect((await score(rows, options)).map(({ reward }) => reward)).toEqual(rows.map((_, i) => i % 2));
  expect([seen.tests.length, seen.requests.length]).toEqual([32, 130]);
});

test('bad input is refused by its cause', async () => {
  const circular = {};
  circular.self = circular;
  for (const [call, cause] of [
    [() => check([]), /empty list/],
    [() => check({ prompt: 'a' }), /a list of rows/],
    [() => check([ROWS[0], circular]), /Row 2 cannot be written/],
    [() => check(ROWS, { models: { sever: 'x' } }), /no option "sever"/],
    [() => score(ROWS), /needs a rubric/],
    [() => score(ROWS, { rubric: ['Is kind'] }), /“Is kind” has no rule/],
    [() => score(['A cat.']), /each with a prompt/],
    [() => monitor(ROWS, { formula: 'mean' }), /no formula "mean"/],
  ])
    await expect(call()).rejects.toSatisfy((error) => error instanceof Refusal && cause.test(error.message));
});

test('a timer aborts a run that is training, and another that waits for its turn', async () => {
  const [training, waiting] = [new AbortController(), new AbortController()];
  const options = { backend: 'cpu', settings: { rounds: 100 } };
  const first = run('fixed', {
    ...options,
    signal: training.signal,
    onProgress: ({ done }, task) => task === 'Training' && done > 0 && setTimeout(() => waiting.abort()),
  });
  await expect(run('fixed', { ...options, signal: waiting.signal })).rejects.toMatchObject({ name: 'AbortError' });
  setTimeout(() => training.abort());
  await expect(first).rejects.toMatchObject({ name: 'AbortError' });
});
