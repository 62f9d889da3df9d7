// Release 0.2.0 wrote each file in test/fixtures/format-1, so the figures in them are the truth about their weights.
import { omit } from 'es-toolkit';
import { readFileSync } from 'node:fs';
import { deserialize } from 'node:v8';
import { beforeAll, expect, test } from 'vitest';
import { questions } from '../../../test/agents';
import { openCpu } from '../../../test/backends';
import { openRun, starter, train } from '../../../test/pools';
import { computationsOf } from '../../core/notebook';
import { resolveSettings } from '../../core/settings';
import { meanDrift } from '../../environments/answer-pool/metrics';
import { METHODS } from '../../methods/list.meta';
import { unpackNotebook } from '../file';
import { decodeLink } from '../link';
import { nameTensors } from './name-tensors.meta';
import { withFormerDefaults } from './pin-defaults.meta';

let cpu;
beforeAll(async () => void (cpu = await openCpu()));
const read = (name) => readFileSync(`test/fixtures/format-1/${name}`);
const notebook = () => unpackNotebook(new File([read('half-way.rubriclab')], 'half-way.rubriclab'));

function kept(name) {
  const { run, records, checkpoint } = deserialize(read(`${name}/seed-0/checkpoint.bin`));
  const settings = resolveSettings(
    METHODS[name].settings,
    withFormerDefaults(name, omit(run, ['method', 'rounds', 'rubric', 'data', 'back end', 'model'])),
  );
  return { spec: { method: name, seed: 0, settings }, records, checkpoint };
}

/** Rules have changed a little since, so a figure need only be far nearer to the trained one than to the untrained. */
async function expectTrained(spec, from, records, data, names) {
  const run = await openRun(cpu, spec, { data, from });
  const { metrics, rubrics } = await run.use(() => run.environment.evaluate(from));
  for (const name of names) {
    const [untrained, trained] = [records[0], records.at(-1)].map((record) => record.metrics[name]);
    expect(Math.abs(metrics[name] - trained), name).toBeLessThan(0.2 * Math.abs(untrained - trained));
  }
  expect(meanDrift(from.rubrics, rubrics)).toBeLessThan(0.4 * meanDrift(from.firstRubrics, rubrics));
}

test.each([
  ['evolm', { kind: 'pool', ...starter }, ['quality', 'kl']],
  ['evorubrics', { kind: 'pool', ...starter }, ['quality', 'kl']],
  ['arco', questions, ['reward', 'decompositionLoss']],
])('a kept checkpoint of %s measures as it did', async (method, data, names) => {
  const { spec, records, checkpoint } = kept(method);
  await expectTrained(spec, nameTensors(checkpoint, method, spec.settings), records, data, names);
});

test('a notebook’s run that was stopped half-way measures as it did, and goes on with its optimiser’s state', async () => {
  const { results, attachments } = await notebook();
  const [{ recipe, figures }] = computationsOf(results);
  const [{ spec }] = recipe.segments;
  const from = attachments.find(({ value }) => value.round === 2).value;
  await expectTrained(spec, from, figures, { kind: 'pool', ...starter }, ['quality', 'kl']);
  const [, last] = await train(cpu, spec, 4, { pool: starter, from });
  expect(last.checkpoint.networks.writer.steps).toBe(40);
  expect(last.record.metrics.quality).toBeGreaterThan(figures[2].metrics.quality);
});

test('its link opens as the same cells', async () => {
  expect(decodeLink(String(read('link.txt')))).toEqual((await notebook()).doc);
});

test('a network of another size than its settings give is kept, and refused when it is loaded', async () => {
  const { spec, checkpoint } = kept('evolm');
  const from = nameTensors(checkpoint, 'evolm', { ...spec.settings, policyHidden: 3 });
  expect(from.networks.policy.tensors.unreadable.values).toEqual(checkpoint.networks[0].values);
  await expect(openRun(cpu, spec, { from })).rejects.toThrow('does not fit this run');
});
