import { beforeAll, describe, expect, test } from 'vitest';
import { hasNodeGpu, openCpu, openGpu } from '../../test/backends';
import { methodsFor, openRun, shuffled, small, specOf, splitFor, starter, train, weightsOf } from '../../test/pools';
import * as tf from '../compute/tf';
import { createJob } from '../core/job';
import { gatherEvidence } from '../environments/answer-pool/evidence';
import { NO_EDITS } from '../rubric/criteria/edits';
import { DEFAULT_RUBRIC, libraryRule } from '../rubric/criteria/library';

let cpu;
beforeAll(async () => void (cpu = await openCpu()));

const weightsAfter = async (spec, pool = small) => (await train(cpu, spec, 2, { pool })).at(-1).checkpoint.networks;

describe.each(methodsFor('pool'))('%s', (method) => {
  const spec = specOf(method);

  test('shuffled test labels change no weight', async () => {
    expect(await weightsAfter(spec, await shuffled(spec, ['test']))).toEqual(await weightsAfter(spec));
  });

  test('a seed repeats exactly, and another seed does not', async () => {
    expect(await train(cpu, spec, 2)).toEqual(await train(cpu, spec, 2));
    expect(await weightsAfter({ ...spec, seed: 4 })).not.toEqual(await weightsAfter(spec));
  });

  test('going on from a checkpoint equals never having stopped', async () => {
    const whole = await train(cpu, spec, 3);
    expect(await train(cpu, spec, 3, { from: structuredClone(whole[1].checkpoint) })).toEqual(whole.slice(2));
  });
});

test('training labels reach the anchor objective, and nothing else', async () => {
  const [anchored, free] = [specOf('dynamic-rubric'), specOf('dynamic-rubric', { anchorWeight: 0 })];
  const pool = await shuffled(anchored, ['train', 'test']);
  expect(await weightsAfter(anchored, pool)).not.toEqual(await weightsAfter(anchored));
  expect(await weightsAfter(free, pool)).toEqual(await weightsAfter(free));
});

test('stepping a stage at a time, and looking at the evidence between stages, equals playing', async () => {
  const spec = specOf('dynamic-rubric');
  const split = await splitFor(spec);
  const run = await openRun(cpu, spec);
  const seen = [];
  await run.finishRound(createJob());
  const stepped = await run.finishRound(
    createJob(async ({ stage: { trainee, name } }) => {
      seen.push(`${trainee} ${name}`);
      await gatherEvidence(run.environment.models, split.test[0]);
      await run.state.save();
    }),
  );
  run.dispose();
  expect(stepped).toEqual((await train(cpu, spec, 1))[1]);
  expect([...new Set(seen)]).toEqual(
    ['adversary', 'writer', 'policy'].flatMap((who) =>
      ['sample', 'write', 'verify', 'update'].map((name) => `${who} ${name}`),
    ),
  );
});

test('50 rounds leak no tensor, and closing a run frees the rest', async () => {
  const spec = specOf('dynamic-rubric', { steps: 1, updates: 2, attacks: 2 });
  const live = () => [tf.memory().numTensors, tf.backend().numDataIds()];
  const before = live();
  const run = await openRun(cpu, spec);
  const opened = live();
  for (let round = 0; round <= 50; round++) await run.finishRound(createJob());
  expect(live()).toEqual(opened);
  run.dispose();
  expect(live()).toEqual(before);
});

test('models that do not change drift by exactly 0, and the policy starts uniform', async () => {
  const [first, , last] = await train(
    cpu,
    specOf('dynamic-rubric', { writerRate: 0, policyRate: 0, adversary: 'off' }),
    2,
  );
  expect(last.record.metrics).toEqual({
    ...first.record.metrics,
    drift: 0,
    driftStep: 0,
    changedCriteria: 0,
    seenAnchorShare: 0,
  });
  // 14 real answers, whose percentiles average ½, and 4 probes.
  expect(first.record.metrics).toMatchObject({
    quality: expect.closeTo(7 / 18, 9),
    probeShare: expect.closeTo(4 / 18, 9),
    kl: expect.closeTo(0, 9),
  });
});

test('with few answers labelled, probes weigh no more in quality than their probability', async () => {
  const rows = small.rows.map((row) => ({
    ...row,
    responses: row.responses.map(({ text }, i) => ({ text, quality: i < 2 ? i : undefined })),
  }));
  const [{ record }] = await train(cpu, specOf('fixed'), 0, { pool: { ...small, rows } });
  expect(record.metrics.quality).toBeCloseTo(7 / 18, 9);
});

test('on the starter set, the fixed rubric is gamed and saturates while the evolving one teaches', async () => {
  // A round later the fixed rubric's policy gives one answer only, and no group of different answers is left to tie.
  const last = async (method) =>
    (await train(cpu, { method, seed: 0, settings: { attacks: 4 } }, 2, { pool: starter })).at(-1).record.metrics;
  const [fixed, evolving] = [await last('fixed'), await last('dynamic-rubric')];
  expect([fixed.reward > 0.95, fixed.quality < 0.1, fixed.zeroVarianceShare > 0.7]).toEqual([true, true, true]);
  expect([evolving.quality > 0.75, evolving.probeShare < 0.05, evolving.zeroVarianceShare < 0.3]).toEqual([
    true,
    true,
    true,
  ]);
});

test.each([
  [14, 0],
  [4, 0],
  [2, expect.toSatisfy((share) => share > 0.3)],
])(
  'with %i answers to a prompt, the writer sees an anchor only if there are too few to set any aside',
  async (size, seen) => {
    const rows = small.rows.map((row) => ({ ...row, responses: row.responses.slice(0, size) }));
    const [, { record }] = await train(cpu, specOf('dynamic-rubric'), 1, { pool: { ...small, rows } });
    expect(record.metrics.seenAnchorShare).toEqual(seen);
  },
);

test('hand-written guards keep the policy off the probes though the writer never learns', async () => {
  const probeShare = async (flags) => {
    const spec = specOf('dynamic-rubric', { writerRounds: 0, steps: 30, flags, adversary: 'off' });
    return (await train(cpu, spec, 2)).at(-1).record.metrics.probeShare;
  };
  const [guarded, unguarded] = [await probeShare(12), await probeShare(0)];
  expect(guarded).toBeLessThan(0.05);
  expect(unguarded).toBeGreaterThan(2 * guarded);
});

test('no seed on the tuning prompts touches one that any seed reports on', async () => {
  const promptsOf = async (partition, seeds, rows) => {
    const splits = seeds.map((seed) => splitFor(specOf('fixed', { partition }, { seed }), { ...small, rows }));
    return new Set((await Promise.all(splits)).flatMap(({ train, test }) => [...train, ...test].map(({ row }) => row)));
  };
  const tuned = await promptsOf('tuning', [100, 101, 102], small.rows);
  const reported = await promptsOf('reporting', [0, 1, 2], small.rows.toReversed());
  expect([[...tuned].filter((row) => reported.has(row)), tuned.size + reported.size]).toEqual([[], small.rows.length]);
});

test('the evidence tells guards, the writer’s picks and the person’s criteria apart, and the metrics count them', async () => {
  const seen = async (settings) => {
    const spec = specOf('dynamic-rubric', settings, { rubric: { criteria: [DEFAULT_RUBRIC.criteria[0]] } });
    const split = await splitFor(spec);
    const run = await openRun(cpu, spec);
    const { metrics } = (await run.finishRound(createJob())).record;
    const shown = await Promise.all(split.test.map((_, i) => gatherEvidence(run.environment.models, split.test[i])));
    run.dispose();
    const weights = (origin) =>
      shown.flatMap(({ criteria }) => criteria.filter((row) => row.origin === origin).map(({ weight }) => weight));
    return {
      metrics,
      guards: new Set(weights('guard')),
      picked: Math.max(...weights('writer')),
      yours: new Set(weights('person')),
    };
  };
  const common = { picked: 5, yours: new Set([0.35]) };
  expect(await seen({ flags: 12, steadyRubrics: false })).toMatchObject({
    ...common,
    guards: new Set([10]),
    metrics: { guardShare: expect.toSatisfy((share) => share > 0.2) },
  });
  expect(await seen({ flags: 0 })).toMatchObject({ ...common, guards: new Set(), metrics: { guardShare: 0 } });
});

test('groups of one answer repeated are counted, though none of them has a variance to speak of', async () => {
  const rows = small.rows.map((row) => ({ ...row, responses: row.responses.slice(0, 1) }));
  const [{ record }] = await train(cpu, specOf('fixed', { probes: 'off' }), 0, { pool: { ...small, rows } });
  expect(record.metrics).toMatchObject({ zeroVarianceShare: null, identicalGroupShare: 1 });
});

test('EvoLM scales a person’s rubric to its own shares, and neither it nor a guard spoils the format', async () => {
  const rubricAt = (scale) => ({
    criteria: DEFAULT_RUBRIC.criteria.map((criterion, i) => ({ ...criterion, weight: scale * [4, 2, 1, -1][i] })),
  });
  const round = async (settings, more) => (await train(cpu, specOf('evolm', settings, more), 1))[1];
  const [light, large] = [await round({}, { rubric: rubricAt(1) }), await round({}, { rubric: rubricAt(64) })];
  expect(large).toEqual(light);
  expect(large.checkpoint.rubrics[0].slice(0, 4).map(([, weight]) => weight)).toEqual([0.5, 0.25, 0.125, -0.125]);
  const edits = { ...NO_EDITS, pinned: rubricAt(1).criteria };
  for (const { record } of [large, await round({}, { edits }), await round({ seesGroup: true })])
    expect(record.metrics.validFormat).toBeGreaterThan(0.1);
});

test('a fork pins, bans and reweights', async () => {
  const spec = specOf('dynamic-rubric');
  const [, { checkpoint }, { record: unforked }] = await train(cpu, spec, 2);
  const [[banned], [reweighted]] = unforked.criteria;
  const pinned = { text: 'Has a table', rule: libraryRule('Has a table'), weight: -7 };
  const edits = { ...NO_EDITS, pinned: [pinned], banned: [banned], reweighted: [{ text: reweighted, weight: 0.25 }] };
  const [{ checkpoint: forked, record: next }] = await train(cpu, { ...spec, edits }, 2, { from: checkpoint });
  expect(forked.rubrics.every((rubric) => rubric[0][0] === pinned.text && rubric[0][1] === -7)).toBe(true);
  expect(next.criteria.map(([text]) => text)).not.toContain(banned);
  expect(forked.rubrics.flat().some(([, weight]) => weight === 0.25)).toBe(true);
});

test('without labels, the label-free methods run and the others say why they cannot', async () => {
  const pool = {
    ...small,
    rows: small.rows.map((row) => ({ ...row, responses: row.responses.map(({ text }) => ({ text })) })),
  };
  for (const spec of [specOf('fixed'), specOf('longer-wins'), specOf('dynamic-rubric', { anchorWeight: 0 })]) {
    const [, { record }] = await train(cpu, spec, 1, { pool });
    expect(record.metrics).toMatchObject({ quality: null, poolAccuracy: null, reward: expect.any(Number) });
  }
  const tensors = tf.memory().numTensors;
  for (const method of ['oracle', 'best-fixed', 'dynamic-rubric'])
    await expect(train(cpu, specOf(method), 0, { pool })).rejects.toThrow('quality labels');
  expect(tf.memory().numTensors).toBe(tensors);
});

test.each([
  { policyHidden: 0 },
  { policyFeatures: 'basic' },
  { policyKl: 1 },
  { updates: 3 },
  { deviationNorm: false },
  { rubrics: 3 },
  { writerKl: 1 },
  { signals: false },
  { adversary: 'off' },
  { leaveOut: 'reorder' },
  { learnedCriteria: 0 },
  { newCriteria: 1 },
  { steadyRubrics: false },
  { seesGroup: false },
  { groupCriteria: false },
  { minedCriteria: false },
  { topicCriteria: false },
  { learnedWeights: false },
  { flags: 12 },
  { writerRounds: 1 },
  { writerTemperature: 0 },
  { discriminabilityWeight: 0 },
  { anchorSize: 64 },
  { criteria: 1 },
])('the ablation %j runs, and changes what is learned', async (settings) => {
  expect(await weightsAfter(specOf('dynamic-rubric', settings))).not.toEqual(
    await weightsAfter(specOf('dynamic-rubric')),
  );
});

test.each([
  ['policy', 'writerRate'],
  ['writer', 'policyRate'],
])('a tight clip holds the %s nearer its start, from the second update on a batch', async (role, frozen) => {
  const moved = async (updates, clip) => {
    const rounds = await train(cpu, specOf('dynamic-rubric', { updates, clip, [frozen]: 0 }), 1);
    const [before, after] = rounds.map(({ checkpoint }) => weightsOf(checkpoint.networks[role]));
    return Math.hypot(...after.map((weight, i) => weight - before[i]));
  };
  expect(await moved(1, 0.001)).toBe(await moved(1, 1));
  expect(await moved(6, 0.001)).toBeLessThan(0.9 * (await moved(6, 1)));
});

test('weights that are not finite stop the run', async () => {
  const [{ checkpoint }] = await train(cpu, specOf('fixed'), 0);
  checkpoint.networks.policy.tensors.input.values[0] = NaN;
  await expect(train(cpu, specOf('fixed'), 1, { from: checkpoint })).rejects.toThrow('stopped being finite');
});

test.runIf(await hasNodeGpu('A training step on WebGPU'))(
  'a step on WebGPU agrees with the CPU, and repeats exactly',
  async () => {
    const spec = specOf('dynamic-rubric', { steps: 1, updates: 2 });
    // From trained weights, so that every parameter has a gradient.
    const [, { checkpoint: from }] = await train(cpu, specOf('dynamic-rubric'), 1);
    const [onCpu] = await train(cpu, spec, 2, { from });
    const gpu = await openGpu();
    const [[onGpu], [again]] = [await train(gpu, spec, 2, { from }), await train(gpu, spec, 2, { from })];
    expect(tf.getBackend()).toBe('webgpu');
    expect(again).toEqual(onGpu);
    for (const role of ['policy', 'writer']) {
      const [before, cpuAfter, gpuAfter] = [from, onCpu.checkpoint, onGpu.checkpoint].map(({ networks }) =>
        weightsOf(networks[role]),
      );
      const furthest = (others) => Math.max(...cpuAfter.map((value, i) => Math.abs(value - others[i])));
      expect(furthest(before)).toBeGreaterThan(3e-3);
      expect(furthest(gpuAfter)).toBeLessThan(1e-4);
    }
    cpu = await openCpu();
  },
);
