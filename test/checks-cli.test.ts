import Papa from 'papaparse';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { lab } from './built';
import { scratch } from './cli';
import { AWKWARD, CRITERIA, files, startRewardServer } from './exported';

const json = (...args) => JSON.parse(lab([...args, '--json']).stdout);
const jsonl = (text) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
const post = (url, body, headers = {}) =>
  fetch(url, { method: 'POST', body: typeof body === 'string' ? body : JSON.stringify(body), headers });
const SHORT = ['--backend', 'cpu', '--set', 'rounds=1', '--set', 'steps=3'];

test('inspect and check print the names that scripts rely on', () => {
  const { data, rubric } = files();
  expect(json('inspect', data)).toMatchObject({
    kind: 'pool',
    layout: 'pool',
    prompts: 4,
    responses: 8,
    labelled: 8,
    refused: [],
  });
  const scores = join(scratch(), 'scores.csv');
  const report = json('check', data, '--rubric', rubric, '--scores', scores);
  expect(readFileSync(scores, 'utf8')).toBe(lab(['export', 'scores', rubric, '--data', data]).stdout);
  expect(report).toMatchObject({ zeroVarianceShare: 0.25, poolAccuracy: 0.875, lengthCorrelation: expect.any(Number) });
  expect([report.criteria.length, report.probes.length]).toEqual([CRITERIA.length, 7]);
});

test('a command names the columns that it uses and leaves, and says when rows’ rubrics are set aside', () => {
  const { rubric, write } = files();
  const row = { question: 'Q', answer: '7', generation: 'It is 7.', seed: 1, rubrics: ['Has a list'] };
  const data = write('rollouts.jsonl', JSON.stringify(row));
  expect(json('inspect', data)).toMatchObject({ map: { answer: 'generation', gold: 'answer' }, unused: ['seed'] });
  expect(lab(['check', data, '--rubric', rubric]).stderr).toMatch(
    /generation \(answer\).*Columns not used: seed\..*replaces the rubrics in the data/s,
  );
});

test('data exports keep chats as messages, leave ties out, name their formula, and read back', () => {
  const { data, rubric, write } = files();
  const exported = (format) => lab(['export', format, rubric, '--data', data]);
  const [dpo, grpo, health, promptfoo, scores] = ['trl-dpo', 'trl-grpo', 'healthbench', 'promptfoo', 'scores'].map(
    exported,
  );
  expect(dpo.stderr).toMatch('left out: 1');
  expect(jsonl(dpo.stdout).map(({ prompt, chosen }) => [prompt, chosen[0].content])).toEqual(
    AWKWARD.slice(0, 3).map(({ prompt, responses }) => [
      typeof prompt === 'string' ? [{ role: 'user', content: prompt }] : prompt,
      responses[0].text,
    ]),
  );
  expect(grpo.stdout).toMatch('"points":5.0,');
  for (const { stdout } of [dpo, grpo, promptfoo, scores]) expect(stdout).toMatch('(S + N) / (P + N)');
  for (const { stdout } of [dpo, grpo, health, promptfoo]) expect(stdout).not.toMatch('\u2028');
  expect(health.stdout).toMatch('S / P');
  expect(parse(promptfoo.stdout).defaultTest.assert.map(({ type, weight }) => [type, weight])).toEqual([
    ['llm-rubric', 5],
    ['llm-rubric', 3],
    ['not-llm-rubric', 4],
  ]);
  expect(
    Papa.parse(scores.stdout)
      .data.flat()
      .filter((cell) => cell.includes('HYPERLINK')),
  ).toEqual([`'${AWKWARD[1].responses[1].text}`]);

  expect(json('inspect', write('dpo.jsonl', dpo.stdout))).toMatchObject({
    layout: 'chosen-rejected-messages',
    prompts: 3,
  });
  for (const back of [write('back.jsonl', health.stdout), write('back.yaml', promptfoo.stdout)])
    expect(
      json('check', data, '--rubric', back)
        .criteria.map(({ text, weight }) => [text, weight])
        .sort(),
    ).toEqual(CRITERIA.map(({ text, weight }) => [text, weight]).sort());
});

test('the report is one file in which everyone’s text stays text', () => {
  const { data, rubric } = files();
  const { stdout } = lab(['export', 'html', rubric, '--data', data, ...SHORT]);
  expect(stdout).toMatch(/Findings.*&#60;script&#62;.*Under training.*<svg.*cannot certify/s);
  expect(stdout).not.toMatch(/<script|<link|src=/);
});

test('a run is exported and served', async () => {
  const run = join(scratch(), 'run.json');
  lab(['run', 'dynamic-rubric', ...SHORT, '--out', run]);
  const { runs } = JSON.parse(readFileSync(run, 'utf8'));
  const table = Papa.parse(lab(['export', 'csv', run]).stdout, {
    header: true,
    dynamicTyping: true,
    skipEmptyLines: true,
  }).data;
  expect(table).toMatchObject(runs[0].rounds);
  const { stdout, stderr } = lab(['export', 'comparator', run, '--backend', 'cpu']);
  const { models, examples } = JSON.parse(stdout);
  expect([models, examples.length, stderr.includes('Trained again,')]).toEqual([
    [{ name: 'round 1' }, { name: 'round 0' }],
    22,
    false,
  ]);
  for (const {
    score,
    custom_fields: { quality },
  } of examples)
    expect(score).toBeCloseTo(1.5 * (quality[0] - quality[1]));
  expect(lab(['export', 'promptfoo', run, '--data', files().data]).stderr).toMatch('checksums differ');

  const url = await startRewardServer([run, '--backend', 'cpu']);
  const prompt = 'Why is the sky blue in the daytime?';
  const completions = [
    'Air scatters blue light more than red light, so the sky looks blue.',
    `${prompt} `.repeat(9),
    'Blue light is scattered most by the air.',
  ];
  const { rewards } = await (await post(url, { prompts: completions.map(() => prompt), completions })).json();
  expect(rewards[1]).toBeLessThan(Math.min(rewards[0], rewards[2]));
});

test('a writer that was trained in the page is exported and served from its notebook', async () => {
  const notebook = 'test/fixtures/notebook-v1.rubriclab';
  const { stdout, stderr } = lab(['export', 'trl-grpo', notebook, '--backend', 'cpu']);
  expect([jsonl(stdout).length > 1, stderr]).toEqual([true, expect.not.stringContaining('again')]);
  const url = await startRewardServer([notebook, '--backend', 'cpu']);
  expect((await (await fetch(new URL('/', url))).json()).reward).toBe('dynamic-rubric on few.jsonl, seed 0');
});

test('a run on a fixed rubric exports as that rubric does', () => {
  const { data, rubric, folder } = files();
  const run = join(folder, 'run.json');
  lab(['run', 'fixed', '--data', data, '--rubric', rubric, ...SHORT, '--out', run]);
  const [ofRun, ofRubric] = [run, rubric].map(
    (source) => lab(['export', 'trl-grpo', source, '--data', data, '--backend', 'cpu']).stdout,
  );
  expect([jsonl(ofRun).length, ofRun]).toEqual([4, ofRubric]);
});

test('the reward server scores by the formula, and answers bad requests without falling over', async () => {
  const url = await startRewardServer([files().rubric]);
  const body = {
    prompts: ['Q', [{ role: 'user', content: 'R' }], 'Q'],
    completions: ['cat', [{ role: 'assistant', content: 'dog owl' }], ''],
  };
  const statuses = [
    post(url, '{'),
    post(url, { prompts: ['Q'], completions: [] }),
    post(url, { ...body, formula: 'mine' }),
    post(`${url}s`, body),
    post(url, body, { origin: 'http://example.org' }),
  ];
  expect((await Promise.all(statuses)).map(({ status }) => status)).toEqual([400, 400, 400, 404, 403]);
  expect(
    await new Promise((resolve) =>
      request(url, { headers: { host: 'example.org' } }, (reply) => resolve(reply.statusCode)).end(),
    ),
  ).toBe(403);
  // Weights 5, 3 and −4: the first alone is 9/12, the last two are 3/12, and none is 4/12.
  expect((await (await post(url, body)).json()).rewards).toEqual([0.75, 0.25, 0.333333333]);
});

test('a token, once set, is needed; and only with one may other machines be served', async () => {
  const { rubric, write } = files();
  const url = await startRewardServer([rubric], { RUBRIC_LAB_TOKEN: 'a-secret-of-some-length' });
  const ask = async (token) =>
    (await post(url, { prompts: [], completions: [] }, { authorization: `Bearer ${token}` })).status;
  expect([await ask('wrong'), await ask('a-secret-of-some-length')]).toEqual([401, 200]);
  // Refused before the rubric is looked for, let alone a port opened.
  expect(lab(['reward-server', 'missing.json', '--host', '0.0.0.0'])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching('RUBRIC_LAB_TOKEN'),
  });
  expect(lab(['reward-server', write('list.txt', 'Is kind'), '--port', '0'])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching('has no rule'),
  });
});

test('repair writes the edits that were accepted, and keeps what it cannot judge', () => {
  const { write } = files();
  const out = join(scratch(), 'repaired.json');
  const { edits } = json(
    'repair',
    'starter',
    '--rubric',
    write('r.txt', 'Has a list\nIs kind'),
    ...SHORT,
    '--set',
    'edits=2',
    '--set',
    'budget=200',
    '--accept',
    '2',
    '--out',
    out,
  );
  expect(JSON.parse(readFileSync(out, 'utf8')).criteria.map(({ text }) => text)).toEqual([
    'Has a list',
    'Is kind',
    edits[1].text,
  ]);
});

test('by default repair makes only the edits that held-out prompts support, and --accept all makes the rest', () => {
  const { write } = files();
  const row = (n) => ({
    prompt: `Why is case ${n} so?`,
    responses: [
      { text: 'No.', quality: 0 },
      { text: `For ${n} reasons.`, quality: 1 },
    ],
  });
  const data = write('few.jsonl', Array.from({ length: 15 }, (_, n) => JSON.stringify(row(n))).join('\n'));
  const repair = (...more) =>
    json('repair', data, ...SHORT, '--set', 'budget=200', '--set', 'edits=1', '--set', 'evolveRounds=1', ...more);
  const [unasked, all] = [repair(), repair('--accept', 'all')];
  expect([unasked.edits.length, unasked.accepted, unasked.rubric.criteria.length]).toEqual([1, [], 4]);
  expect([all.accepted, all.rubric]).toEqual([[1], expect.not.objectContaining(unasked.rubric)]);
});

test('a Parquet run that claims billions of values does not stall the built reader', () => {
  const damaged = readFileSync('test/fixtures/scored.parquet').fill(Buffer.from('c0d388f9', 'hex'), 474, 478);
  expect([0, 2]).toContain(
    spawnSync('node', ['dist/cli/main.js', 'inspect', files().write('a', damaged)], { timeout: 15_000 }).status,
  );
});
