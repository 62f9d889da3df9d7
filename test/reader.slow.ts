import { join } from 'node:path';
import { expect, test } from 'vitest';
import { askPython, ensureReader, READER } from '../scripts/models/index.js';
import { nodeRuntime, obtainModel } from '../src/cli/model-host';
import { createJob } from '../src/core/job';
import { localModels } from '../src/models/llm/local-models';
import { memoryStore } from '../src/models/llm/result-cache';
import { ModelClients } from '../src/models/services';
import { agentSpec, trainAgent } from './agents';
import { openCpu } from './backends';

const folder = join(await ensureReader(), READER);
const clients = new ModelClients(localModels(nodeRuntime), { fetch }, memoryStore());
const servicesAt = async (precision) =>
  clients.services({ reader: await obtainModel({ name: folder, precision }) }, createJob);

const context = 'Pellam (Zoë O’Neill’s "home") lies on the Gwyre River. It had 12,480 people in 1990, and 14 churches.';
const CASES = ['Which river is Pellam on?', 'How many people lived in Pellam?', 'Whose home is it?'].map(
  (question) => ({ question, context }),
);

test('the best span and its score are PyTorch’s, and q8’s starts at the same word', async () => {
  const expected = await askPython(new URL('peers/reader.py', import.meta.url), [folder, JSON.stringify(CASES)]);
  const best = async (precision) => (await (await servicesAt(precision)).reader().read(CASES)).map(([span]) => span);
  expect(await best('fp32')).toEqual(expected.map(([from, to, score]) => [from, to, expect.closeTo(score, 1)]));
  expect((await best('q8')).map(([from]) => from)).toEqual(expected.map(([from]) => from));
});

test('a paragraph past the model’s length is read as far as it fits, and an empty one has no span', async () => {
  const [long, empty] = await (
    await servicesAt('q8')
  )
    .reader()
    .read([`${context} ${'It rained. '.repeat(400)}`, ''].map((text) => ({ ...CASES[0], context: text })));
  expect([context.slice(...long[0].slice(0, 2)), empty]).toEqual([expect.stringContaining('Gwyre'), []]);
});

test('an agent trains with it', async () => {
  const spec = agentSpec('arco', { reader: 'pretrained', warmUpSteps: 20 });
  const [, { record }] = await trainAgent(await openCpu(), spec, 1, { services: await servicesAt('q8') });
  expect(record.metrics.exactMatch).toBeGreaterThan(0.3);
});
