import { omit } from 'es-toolkit';
import { beforeAll, expect, test } from 'vitest';
import { agentSpec, trainAgent } from '../../test/agents';
import { openCpu } from '../../test/backends';
import { openRun, specOf, train } from '../../test/pools';
import { createJob } from '../core/job';
import { placeOf, stepAt } from '../core/steps';
import { takePicture } from '../environments/answer-pool/steps';

let cpu;
beforeAll(async () => void (cpu = await openCpu()));

async function recorded(spec, rounds) {
  const run = await openRun(cpu, spec, { recordsSteps: true });
  const finished = [];
  while (finished.length <= rounds) {
    const stages = run.stages(createJob());
    let next = await stages.next();
    for (; !next.done; next = await stages.next())
      await takePicture(run.environment.models, run.environment.split.test[0]);
    finished.push(next.value);
  }
  run.dispose();
  return finished;
}

test.each(['dynamic-rubric', 'evorubrics', 'evolm'])(
  'measuring and picturing each step changes no figure and no weight of %s',
  async (method) => {
    const spec = specOf(method, { steps: 2 });
    const finished = await recorded(spec, 2);
    expect(finished[2].record.steps.metrics.quality).toHaveLength(finished[2].record.steps.at.length);
    expect(finished.map(({ record, checkpoint }) => ({ record: omit(record, ['steps']), checkpoint }))).toEqual(
      await train(cpu, spec, 2),
    );
  },
);

test('measuring each step changes no weight of an agent', async () => {
  const spec = agentSpec('arco', { sparseRounds: 0, outcomeWeight: 1 });
  const [plain, measured] = [await trainAgent(cpu, spec, 2), await trainAgent(cpu, spec, 2, { recordsSteps: true })];
  expect(measured[2].record.steps.at).not.toEqual([]);
  expect(measured[2].checkpoint).toEqual(plain[2].checkpoint);
});

test('a step’s figures are those of a round that ends there', async () => {
  const [, { record }] = await recorded(specOf('fixed', { steps: 3, adversary: 'off' }), 1);
  const [, shorter] = await train(cpu, specOf('fixed', { steps: 2, adversary: 'off' }), 1);
  expect(record.steps.at).toEqual([0.3333, 0.6667]);
  for (const name of ['quality', 'reward', 'discriminability'])
    expect(record.steps.metrics[name][1]).toBeCloseTo(shorter.record.metrics[name], 2.9);
  expect(record.steps.metrics.quality[1]).not.toBe(record.steps.metrics.quality[0]);
});

test('each step is found again at its place in the round', () => {
  const phases = [
    { trainee: 'adversary', steps: 3 },
    { trainee: 'writer', steps: 1000 },
    { trainee: 'policy', steps: 7 },
  ];
  const order = phases.map(({ trainee }) => trainee);
  for (const phase of phases)
    for (const step of [1, 2, phase.steps])
      expect(stepAt({ phases }, placeOf(order, { ...phase, step }))).toEqual({ ...phase, step });
});
