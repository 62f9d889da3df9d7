import { beforeAll, expect, test } from 'vitest';
import { hasNodeGpu, openCpu, openGpu } from '../../test/backends';
import { openRun, shuffled, small, specOf, splitFor, starter, train } from '../../test/pools';
import * as tf from '../compute/tf';
import { createJob } from '../core/job';
import { NO_SERVICES } from '../models/services';
import { libraryRule } from '../rubric/criteria/library';
import { planOf } from './plan';
import { runSeed } from './run-seeds';

let cpu;
beforeAll(async () => void (cpu = await openCpu()));
const weightsAfter = async (spec, pool = small) => (await train(cpu, spec, 2, { pool })).at(-1).checkpoint.networks;

test.each([
  ['evorubrics', { supervised: false }],
  ...['temporal', 'inferred', 'conditioned', 'combined'].map((pairs) => ['evolm', { pairs }]),
  ['evolm', { twoModels: true }],
])('%s with %j gives identical weights when all labels are shuffled', async (method, settings) => {
  const spec = specOf(method, settings);
  expect(await weightsAfter(spec, await shuffled(spec, ['train', 'test']))).toEqual(await weightsAfter(spec));
});

test('supervised EvoRubrics reads training labels, unless it is given a reference', async () => {
  const spec = specOf('evorubrics');
  const pool = await shuffled(spec, ['train']);
  const given = {
    ...spec,
    rubric: { criteria: [{ text: 'Has a table', rule: libraryRule('Has a table'), weight: 77 }] },
  };
  expect(await weightsAfter(spec, pool)).not.toEqual(await weightsAfter(spec));
  expect(await weightsAfter(given, pool)).toEqual(await weightsAfter(given));
  const [{ checkpoint }] = await train(cpu, given, 0);
  expect(checkpoint.rubrics.flat().every(([, weight]) => Math.abs(weight) <= 10)).toBe(true);
});

test.each([
  ...['discrimination', 'diversity', 'alignment', 'constructiveness'].map((name) => [
    'evorubrics',
    { [`${name}Weight`]: 0 },
  ]),
  ['evorubrics', { seesGroup: true }],
  ['evorubrics', { policyHidden: 0 }],
  ['evorubrics', { faultPrior: 3 }],
  ...[
    { marginReward: 'binary' },
    { formatWeight: 0 },
    { pairs: 'inferred' },
    { pairs: 'conditioned' },
    { minAge: 0, maxAge: 1 },
    { bufferSize: 9 },
    { seesGroup: true },
  ].map((settings) => ['evolm', settings]),
])('%s with %j changes what is learned', async (method, settings) => {
  expect(await weightsAfter(specOf(method, settings))).not.toEqual(await weightsAfter(specOf(method)));
});

test('EvoRubrics moves both adapters in one step, with signed points, and shows its matrix', async () => {
  const [start, { checkpoint, record }] = await train(cpu, specOf('evorubrics', { steps: 1 }), 1);
  expect(Object.values(checkpoint.networks).map(({ steps }) => steps)).toEqual([1, 1]);
  expect(new Set(start.checkpoint.rubrics.flat().map(([, weight]) => Math.sign(weight)))).toEqual(new Set([1, -1]));
  expect(record.matrix.rubrics.map(({ scores }) => scores.length)).toEqual([8, 8, 8, 8]);
  expect(record.metrics.constructiveness).toBeGreaterThan(0);
});

test.each([
  [false, true],
  [true, false],
])('in EvoLM with twoModels %s, the writer’s phase moves the policy: %s', async (twoModels, moves) => {
  const spec = specOf('evolm', { twoModels });
  const split = await splitFor(spec);
  const tensors = tf.memory().numTensors;
  const run = await openRun(cpu, spec);
  const [seen, tasks, { policy, random }] = [{}, split.test.map(({ task }) => task), run.environment.models];
  await run.finishRound(createJob());
  const { record } = await run.finishRound(
    createJob(async ({ stage }) => void (seen[stage.trainee] = (await policy.sample(tasks, 1, random)).distributions)),
  );
  run.dispose();
  expect(String(seen.writer) !== String(seen.policy)).toBe(moves);
  expect(record.metrics).toMatchObject({ preferredWasBetter: expect.any(Number), validFormat: expect.any(Number) });
  expect(tf.memory().numTensors).toBe(tensors);
});

test('a transferred writer stays frozen, and teaches a fresh policy on the other data', async () => {
  const target = { ...starter, title: 'Other', rows: starter.rows.slice(60, 90) };
  const run = (settings) =>
    runSeed(
      { backend: cpu, services: NO_SERVICES },
      { data: { ...small, kind: 'pool' }, targets: [target] },
      planOf(specOf('dynamic-rubric', { rounds: 2, steps: 15, ...settings })),
      createJob(),
    );
  const [{ data, rounds }] = (await run({})).transfers;
  expect([data, rounds[0].kl]).toEqual(['Other', expect.closeTo(0, 9)]);
  expect(rounds[2].poolAccuracy).toBe(rounds[0].poolAccuracy);
  expect(rounds[2].quality).toBeGreaterThan(rounds[0].quality + 0.1);
  expect(rounds[0].poolAccuracy).toBeGreaterThan((await run({ writerRounds: 0 })).transfers[0].rounds[0].poolAccuracy);
});

test.runIf(await hasNodeGpu('EvoRubrics and EvoLM on WebGPU'))(
  'a step of each on WebGPU agrees with the CPU',
  async () => {
    const specs = ['evorubrics', 'evolm'].map((method) => specOf(method, { steps: 1 }));
    const onCpu = [];
    for (const spec of specs) onCpu.push(await train(cpu, spec, 3));
    const gpu = await openGpu();
    for (const [i, spec] of specs.entries()) {
      const [{ record }] = await train(gpu, spec, 3, { from: onCpu[i][2].checkpoint });
      for (const name of ['quality', 'entropy', 'reward'])
        expect(record.metrics[name]).toBeCloseTo(onCpu[i][3].record.metrics[name], 4);
    }
    cpu = await openCpu();
  },
);

test('EvoRubrics refuses a row’s reference rubric that rules cannot judge its rewrites by', async () => {
  const rubric = { criteria: [{ text: 'Is witty', weight: 1 }] };
  const pool = { ...small, rows: small.rows.map((row) => ({ ...row, rubric })) };
  await expect(train(cpu, specOf('evorubrics'), 0, { pool })).rejects.toThrow('“Is witty” has no rule');
  expect(await train(cpu, specOf('evorubrics', { supervised: false }), 0, { pool })).toHaveLength(1);
});
