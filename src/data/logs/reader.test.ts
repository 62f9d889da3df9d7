import fc from 'fast-check';
import { gzipSync, strToU8 } from 'fflate';
import { readFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { createJob } from '../../core/job';
import { toJsonLines } from '../../core/json';
import { LIMITS } from '../../core/limits';
import { checksumOf } from '../catalog/download';
import { takeFiles } from '../chosen-files';
import { logOf, poolOf } from '../convert';
import { readDataFile } from '../import/read';
import { joinFiles } from '../joined-files';
import { readData } from '../sources';
import { LogReader, readLog } from './read';

const job = createJob();
const row = (step, completion, met = true, more = {}) => ({
  step,
  prompt: 'Où?',
  completion,
  criteria: [{ text: 'Gives a place', weight: 2, met }],
  ...more,
});
const fileOf = (rows, name = 'log.jsonl') => new File([toJsonLines(rows)], name);
const texts = async (log, answers = [...log.answers.prompt.keys()]) =>
  (await log.rows(answers)).map(({ completion }) => completion);
const read = (files, map?) => readData({ name: 'files', files, map }, job);

async function withLimits(limits, work) {
  const before = { ...LIMITS };
  Object.assign(LIMITS, limits);
  await work().finally(() => Object.assign(LIMITS, before));
}

test('a file that grows by any number of bytes at a time gives each row once, plain or gzipped', async () => {
  const completions = fc.array(fc.string({ unit: 'grapheme' }), { minLength: 1, maxLength: 6 });
  const property = fc.asyncProperty(
    completions,
    fc.array(fc.nat(), { maxLength: 6 }),
    fc.boolean(),
    async (given, cuts, packed) => {
      const lines = given.map((text, step) => strToU8(toJsonLines([row(step, text)])));
      // Each line is a gzip member of its own, as when a writer opens the file to append.
      const whole = new Blob(packed ? lines.map((line) => gzipSync(line)) : lines);
      const reader = new LogReader({ growing: true });
      let log;
      for (const end of [...cuts.map((cut) => cut % whole.size).sort((a, b) => a - b), whole.size]) {
        log = await reader.update([new File([whole.slice(0, end)], packed ? 'log.jsonl.gz' : 'log.jsonl')], job);
        expect([log.refusedCount, await texts(log)]).toEqual([0, given.slice(0, log.answers.count)]);
      }
      expect(log.answers.count).toBe(given.length);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test('a reader reads only what is new, takes in new files, and starts again if one is rewritten', async () => {
  const reader = new LogReader({ growing: true });
  const first = fileOf([row(1, 'a'), row(1, 'b')], '1.jsonl');
  await reader.update([first], job);
  const slice = vi.spyOn(first, 'slice');
  const log = await reader.update([first, fileOf([row(2, 'c')], '2.jsonl'), new File(['PAR1'], '3.parquet')], job);
  expect([slice.mock.calls.length, await texts(log)]).toEqual([0, ['a', 'b', 'c']]);
  expect(await texts(await reader.update([fileOf([row(1, 'z')], '1.jsonl')], job))).toEqual(['z']);
});

test('files are read in the order of their steps, whatever their names, and the rest are named', async () => {
  const files = [
    fileOf([row(10, 'c')], 'run/a.jsonl'),
    fileOf([row(9, 'b')], 'run/z.jsonl'),
    fileOf([row(2, 'a', true, { gpu: 0 })], 'run/m.jsonl'),
  ];
  const other = fileOf([{ question: 'q', answer: 'training data' }], 'run/train.jsonl');
  const data = await read([...files, other]);
  expect([data.title, await texts(logOf(data))]).toEqual(['run', ['a', 'b', 'c']]);
  expect(data.notes).toEqual(['Columns not used: gpu.', 'Files not read: run/train.jsonl.']);
  const joined = await readData({ name: 'file', file: joinFiles([other, ...files.toReversed()]) }, job);
  expect([joined.checksum, await texts(logOf(joined))]).toEqual([data.checksum, ['a', 'b', 'c']]);
});

test('rows come back in any order from a gzipped file of many pieces', async () => {
  const given = Array.from({ length: 1500 }, (_, i) => `${i} `.repeat(300));
  const packed = gzipSync(strToU8(toJsonLines(given.map((text) => row(1, text)))), { level: 0 });
  const log = await readLog([new File([packed], 'log.jsonl.gz')], job);
  for (const answers of [[1499, 3, 700], [2], [1498, 0]])
    expect(await texts(log, answers)).toEqual(answers.map((i) => given[i]));
});

test('Parquet in several row groups gives the same log as JSONL', async () => {
  const [parquet, lines] = await Promise.all(
    ['parquet', 'jsonl'].map((end) =>
      readLog([new File([readFileSync(`test/fixtures/logs/lab.${end}`)], `lab.${end}`)], job),
    ),
  );
  for (const part of ['answers', 'verdicts', 'rulings', 'criteria', 'judges'])
    expect(parquet[part]).toEqual(lines[part]);
  expect(await parquet.rows([4, 0, 3])).toEqual(await lines.rows([4, 0, 3]));
  expect([parquet.answers.count, parquet.refusedCount]).toEqual([5, 0]);
});

test('a table with a spreadsheet’s spellings gives the same rows, and a key that is not read is named', async () => {
  const criteria = '"[{""text"": ""Is short"", ""met"": ""yes"", ""points"": 3}]"';
  const table = `Step;Prompt;Completion;Reward;Criteria\n1;p;a;0,5;${criteria}\n1;p;b;NaN;${criteria}\n`;
  const data = await read([new File([table], 'log.csv')]);
  const { answers, verdicts } = logOf(data);
  expect([[...answers.reward], [...answers.rewardFailed], [...verdicts.value]]).toEqual([
    [0.5, NaN],
    [0, 1],
    [1, 1],
  ]);
  expect(data.imported.unused).toEqual(['criteria[].points']);
});

describe('what cannot be read is named', () => {
  const lines = toJsonLines([row(1, 'a'), row(1, 'b')]);
  test.each([
    ['log.jsonl', Buffer.from(lines, 'latin1'), /not UTF-8/],
    ['log.jsonl', Buffer.concat([Buffer.from(lines.repeat(1000)), Buffer.from(lines, 'latin1')]), /not UTF-8/],
    ['log.jsonl.gz', gzipSync(strToU8(lines.repeat(50))).slice(0, -12), /gzip/],
    ['page.html', '<p>Hello</p>', /not a simple-evals report/],
  ])('%#: %s', (name, content, cause) => expect(read([new File([content], name)])).rejects.toThrow(cause));

  test('a last line that is cut off', async () => {
    const { refused } = await read([new File([lines.slice(0, -9)], 'log.jsonl')]);
    expect(refused).toEqual([{ row: 2, reason: 'the file ends in the middle of it' }]);
  });

  test('a log past a limit', async () => {
    const huge = { name: 'huge.jsonl', size: LIMITS.logBytes + 1, slice: vi.fn() };
    await expect(read([huge])).rejects.toThrow('at most 10.0 GB');
    for (const [limit, what] of [
      ['logAnswers', 'answers'],
      ['logVerdicts', 'verdicts'],
    ])
      await withLimits({ [limit]: 1 }, () =>
        expect(read([new File([lines], 'log.jsonl')])).rejects.toThrow(`limit of 1 ${what}`),
      );
  });
});

test('a large log is left on disk and known by a fingerprint, and a pool of that size is still copied', () =>
  withLimits({ keptLogBytes: 10 }, async () => {
    const [log, pool] = [fileOf([row(1, 'a')]), fileOf([{ prompt: 'p', completion: 'a', reward: 1 }])];
    const { file, known } = await takeFiles([log]);
    expect([file === log, known.bytesOnDisk, known.checksum]).toEqual([true, log.size, (await read([log])).checksum]);
    expect((await takeFiles([fileOf([row(1, 'b')])])).known.checksum).not.toBe(known.checksum);
    expect((await takeFiles([pool])).known).toEqual({ name: 'log.jsonl', checksum: await checksumOf(pool) });
    // Nor are the rows of documents held.
    const pools = ['x', 'y'].map((answer) => new File([`question,answer\nq,${answer}`], `${answer}.csv`));
    expect(await texts(logOf(await read(pools)), [1, 0])).toEqual(['y', 'x']);
  }));

test('as a pool, a log keeps its rubrics and verdicts, and as a log again it has the same ones', async () => {
  const clear = (met) => ({ text: 'Is clear', weight: 2, met, scale: [1, 5] });
  const rows = [
    row(1, 'a', false),
    row(1, 'b', null),
    row(2, 'c', true, { criteria: [...row(2, '').criteria, clear(2)] }),
  ];
  const pool = await poolOf(await read([fileOf(rows)]));
  expect(pool.rows[0].rubric.criteria.map(({ text }) => text)).toEqual(['Gives a place', 'Is clear']);
  expect(pool.rows[0].responses.map(({ quality, verdicts }) => [quality, verdicts])).toEqual([
    [0, { 'Gives a place': 0 }],
    [undefined, { 'Gives a place': null }],
    [0.625, { 'Gives a place': 1, 'Is clear': 0.25 }],
  ]);
  expect([...logOf(pool).verdicts.value]).toEqual([0, NaN, 1, 0.25]);
  const referenced = await poolOf(await read([fileOf(rows.map((each, i) => ({ ...each, reference: i })))]));
  expect(referenced.rows[0].responses.map(({ quality }) => quality)).toEqual([0, 1, 2]);
});

test('a file with steps and no verdicts is a log, and still the pool that the importer makes of it', async () => {
  const file = fileOf(
    [1, 2].map((step) => ({ step, prompt: 'p', completion: `${step}`, reward: step, reference: 'gold' })),
  );
  const data = await read([file]);
  expect([data.kind, await poolOf(data)]).toEqual(['log', (await readDataFile(file, job)).data]);
});
