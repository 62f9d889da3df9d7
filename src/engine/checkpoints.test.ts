import { beforeAll, describe, expect, test, vi } from 'vitest';
import { agentSpec, trainAgent } from '../../test/agents';
import { openCpu } from '../../test/backends';
import { specOf, train } from '../../test/pools';
import * as gather from '../compute/gather';
import * as tf from '../compute/tf';
import { LIBRARY } from '../rubric/criteria/library';

let cpu;
beforeAll(async () => void (cpu = await openCpu()));

describe('after a release that reverses the criteria and the measures, and adds one of each', () => {
  const METHODS = ['dynamic-rubric', 'evorubrics', 'evolm', 'best-fixed', 'arco'];
  const specFor = (method) => (method === 'arco' ? agentSpec : specOf)(method);
  const stored = {};
  let later;
  beforeAll(async () => {
    for (const method of METHODS)
      stored[method] = await (method === 'arco' ? trainAgent : train)(cpu, specFor(method), 2);
    vi.resetModules();
    // Both copies of the code compute on one back end.
    vi.doMock('../compute/tf', () => tf);
    vi.doMock('../compute/gather', () => gather);
    vi.doMock('../rubric/rules/measures', async (original) => {
      const today = await original();
      const commas = { label: 'commas', scale: 9, value: ({ text }) => text.split(',').length };
      const names = ['commas', ...today.ANSWER_FEATURE_NAMES.toReversed()];
      const FEATURE_NAMES = [...names, ...today.GROUP_MEASURE_NAMES];
      return {
        ...today,
        MEASURES: { ...today.MEASURES, commas },
        ANSWER_FEATURE_NAMES: names,
        ANSWER_MEASURE_NAMES: names,
        FEATURE_NAMES,
      };
    });
    vi.doMock('../rubric/criteria/library', async (original) => {
      const today = await original();
      const rule = { kind: 'atLeast', measure: 'commas', value: 3 };
      const added = { id: 'commas', text: 'Has commas', rule, family: 'Form', guard: true };
      return { ...today, LIBRARY: [added, ...today.LIBRARY.toReversed()] };
    });
    vi.doMock('../methods/arco/step-signs', async (original) => {
      const today = await original();
      return { ...today, SIGNS: ['added', ...today.SIGNS.toReversed()] };
    });
    later = { ...(await import('../../test/pools')), ...(await import('../../test/agents')) };
  });

  test.each(METHODS)('a stored run of %s goes on, and repeats, to the last bit', async (method) => {
    const [spec, whole, then] = [specFor(method), stored[method], method === 'arco' ? later.trainAgent : later.train];
    expect(await then(cpu, spec, 2, { from: structuredClone(whole[1].checkpoint) })).toEqual([whole[2]]);
    expect(await then(cpu, { ...spec, ids: whole[0].record.ids }, 1)).toEqual(whole.slice(0, 2));
    const [{ checkpoint }] = await then(cpu, spec, 0);
    // A new run does take them up.
    const { criteria, policyMeasures, stepFeatures } = checkpoint.ids;
    expect(stepFeatures?.[0] ?? [criteria[0], policyMeasures[0]]).toEqual(
      stepFeatures ? 'added' : ['commas', 'commas'],
    );
  });
});

test.each([
  ['it lacks writer', ({ networks }) => delete networks.writer],
  ['it holds adversary', ({ networks }) => (networks.adversary = networks.policy)],
  ['it lacks writer.cues', ({ networks }) => delete networks.writer.tensors.cues],
  [
    'policy.output has the shape [1,16], and the run needs [16,1]',
    ({ networks }) => networks.policy.tensors.output.shape.reverse(),
  ],
  [
    'policy.output holds 2 numbers, not 16',
    ({ networks }) => (networks.policy.tensors.output.values = new Float32Array(2)),
  ],
  ['criteria include “rhymes”, which this version does not have', ({ ids }) => (ids.criteria[3] = 'rhymes')],
])('a checkpoint is refused, and no tensor is left, if %s', async (message, damage) => {
  const spec = specOf('dynamic-rubric');
  const from = structuredClone((await train(cpu, spec, 0))[0].checkpoint);
  damage(from);
  const tensors = tf.memory().numTensors;
  await expect(train(cpu, spec, 1, { from })).rejects.toThrow(message);
  expect(tf.memory().numTensors).toBe(tensors);
});

test('no two of the library’s criteria share an id', () => {
  expect(new Set(LIBRARY.map(({ id }) => id)).size).toBe(LIBRARY.length);
});
