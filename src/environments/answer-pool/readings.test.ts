import { range } from 'es-toolkit';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { openCpu } from '../../../test/backends';
import { specOf, starter } from '../../../test/pools';
import { createJob } from '../../core/job';
import { planOf } from '../../engine/plan';
import { runSeed } from '../../engine/run-seeds';
import { NO_SERVICES } from '../../models/services';
import { joinArrays, readInParallel, readRows, splitArrays, textsOf } from './readings';
import { FEWEST_CHARACTERS, textsToReadAhead } from './split';

let backend;
beforeAll(async () => void (backend = await openCpu()));

test('arrays come back from being joined', () => {
  fc.assert(
    fc.property(fc.array(fc.int32Array()), (arrays) => void expect(splitArrays(joinArrays(arrays))).toEqual(arrays)),
  );
});

test('blocks do not depend on the number of readers', async () => {
  const texts = textsOf(starter.rows.slice(0, 40), false);
  expect(await readInParallel([readRows, readRows, readRows], texts, createJob())).toEqual(await readRows(texts));
});

const ODD = ['', '<think>A plan.</think> An answer.', '这是一个答案。它有两句话。', '| a | b |\n|---|---|\n| 1 | 2 |'];

/** Enough text to be read ahead, most of it in blank space, which is quickly read. Rows are new, so nothing has read them. */
const poolOf = () => ({
  ...starter,
  kind: 'pool',
  rows: starter.rows.slice(0, 20).map((row, i) => ({
    ...row,
    responses: [...row.responses, { text: ODD[i % ODD.length], quality: 0 }].map((response, j) => ({
      ...response,
      text: response.text + (j === 1 ? ' '.repeat(FEWEST_CHARACTERS / 20) : ''),
    })),
  })),
});

test.each([
  ['dynamic-rubric', {}],
  ['evorubrics', { gradeReasoning: 'on' }],
])('%s trains alike on texts, on stored blocks, and on blocks that come after round 0', async (method, settings) => {
  const plan = planOf(specOf(method, { rounds: 2, ...settings }));
  const blocks = await readRows(textsToReadAhead(poolOf(), plan));
  const used = [];
  const give = (way) => async () => (used.push(way), blocks);
  const ways = [undefined, { stored: give('stored'), read: give('again') }, { stored() {}, read: give('read') }];
  const runs = [];
  for (const readings of ways)
    runs.push(
      await runSeed({ backend, services: NO_SERVICES, readings }, { data: poolOf(), weights: true }, plan, createJob()),
    );
  expect(used).toEqual(['stored', 'read']);
  expect(runs).toEqual(range(3).map(() => runs[0]));
});

test('a run that will not meet every prompt does not read them all', () => {
  expect(textsToReadAhead(poolOf(), planOf(specOf('fixed', { rounds: 1, steps: 2 })))).toBeUndefined();
});
