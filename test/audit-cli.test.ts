import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { TEST_CASES } from '../src/models/llm/judge-test/cases';
import { lab } from './built';
import { scratch } from './cli';
import { mockServer, quoted, says } from './mock-server';
import { hasData } from './needs';

const lines = (path) =>
  readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

test.runIf(hasData('The audit of HealthBench'))(
  'the audit of HealthBench Hard gives the known figures, on one screen',
  () => {
    const out = join(scratch(), 'audit.json');
    const { stdout } = lab(['check', 'healthbench-hard', '--out', out]);
    expect(stdout.split('\n').length).toBeLessThanOrEqual(30);
    const [report] = lines(out);
    expect(report).toMatchObject({
      prompts: 662,
      answers: 4000,
      verdicts: 46_848,
      criterionCounts: { never: 2868, always: 1425, unknown: 0 },
      meanScore: expect.closeTo(0.04466, 5),
      zeroVarianceShare: 19 / 662,
      formulas: {
        chosen: 'healthbench',
        all: expect.arrayContaining([expect.objectContaining({ name: 'healthbench', loggedShare: 1 })]),
      },
    });
    // Two criteria stand twice in their rubrics.
    expect([report.criteria.length, new Set(report.criteria.map(({ promptIndex }) => promptIndex)).size]).toEqual([
      7876 - 2,
      662,
    ]);
  },
);

test.runIf(hasData('The repair of HealthBench'))(
  'pausing from 8 answers saves 45% of calls and keeps 0.93 of the order',
  () => {
    const out = join(scratch(), 'rubrics.jsonl');
    const { callsSaved, orderKept, heldOut, edits } = JSON.parse(
      lab(['repair', 'healthbench-hard', '--accept', 'pause', '--json', '--out', out]).stdout,
    );
    expect(callsSaved).toBeGreaterThanOrEqual(0.45);
    expect(orderKept).toBeGreaterThanOrEqual(0.93);
    for (const baseline of [heldOut.byWeight, heldOut.atRandom]) {
      expect(baseline.callsSaved).toBeCloseTo(callsSaved, 3);
      expect(baseline.orderKept.mean).toBeLessThan(orderKept - 0.05);
    }
    const rows = lines(out);
    const paused = rows.flatMap((row) => [...new Set(row.paused_rubrics?.map(({ criterion }) => criterion))]);
    expect([
      rows.length,
      paused.length,
      rows.flatMap((row) => [...row.rubrics, ...(row.paused_rubrics ?? [])]).length,
    ]).toEqual([662, edits.pause.criteria, 7876]);
  },
);

test('a model splits what is never met, after its cost is shown, and only parts that tell answers apart are written', async () => {
  const server = await mockServer((request) => {
    const criterion = quoted(request, 'Criterion');
    if (!request.messages[0].content.startsWith('You revise'))
      return says(`{"met": ${quoted(request, 'Response').includes(criterion.split(' ').at(-1))}}`);
    return says(criterion.includes('owl') ? '1. Mentions a cat\n2. Mentions a dog\n3. Mentions an owl' : 'I cannot.');
  });
  onTestFinished(server.close);
  const [log, rubrics, out] = ['log.jsonl', 'rubrics.jsonl', 'out.jsonl'].map((name) => join(scratch(), name));
  const texts = ['Mentions a cat, a dog and an owl', 'Is in Latin'];
  const rows = ['A cat', 'A dog', 'A cat, a dog', 'None'].map((completion) => ({
    prompt: 'Name pets.',
    completion,
    criteria: texts.map((text) => ({ text, weight: 6, met: false })),
  }));
  writeFileSync(log, rows.map((row) => JSON.stringify(row)).join('\n'));
  writeFileSync(
    rubrics,
    JSON.stringify({
      prompt: 'Name pets.',
      rubrics: texts.map((criterion) => ({ criterion, points: 6, tags: ['t'] })),
    }),
  );
  const repair = (...more) =>
    promisify(execFile)(
      'node',
      [
        'dist/cli/main.js',
        'repair',
        log,
        '--set',
        'proposer=server',
        '--server',
        server.address,
        '--model',
        'mock',
        ...more,
      ],
      {
        env: { ...process.env, XDG_CACHE_HOME: scratch() },
      },
    );

  // The judge's test, two rewordings, and at most three parts of each on four answers.
  const most = TEST_CASES.length + 2 + 2 * 3 * 4;
  expect([(await repair('--estimate')).stdout, server.seen.requests.length]).toEqual([
    expect.stringMatching(`up to about ${most} calls`),
    0,
  ]);
  const misnamed = await repair('--into', `${rubrics}.gone`, '--out', out).catch((error) => error);
  expect([misnamed.stderr, server.seen.requests.length]).toEqual([expect.stringContaining('There is no file'), 0]);
  const { stdout, stderr } = await repair('--into', rubrics, '--out', out);
  expect(stderr).toMatch(new RegExp(`up to about ${most} calls[^]*The server took ${most - 3 * 4} calls`));
  expect(stdout).toMatch(/“Mentions a cat” \(met by 2 of 4\)[^]*“Is in Latin” stays: the reply holds no list/);
  expect(lines(out)[0]).toMatchObject({
    rubrics: [
      { criterion: 'Mentions a cat', points: 3, tags: ['t'] },
      { criterion: 'Mentions a dog', points: 3 },
      { criterion: 'Is in Latin', points: 6 },
    ],
    paused_rubrics: [{ criterion: texts[0], points: 6 }],
  });
});
