import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { askPython, ensureWeights, LANGUAGE_MODEL } from '../scripts/models/index.js';
import { obtainModel } from '../src/cli/model-host';
import { createJob } from '../src/core/job';
import { readDecoderConfig } from '../src/data/model-files/decoder-config';
import { decoderConfigOf } from '../src/data/model-files/model-files';
import { peftFiles } from '../src/data/model-files/peft';
import { loadDecoder, tokenizerOf } from '../src/models/llm/decoder/base';
import { hasNodeGpu, openCpu, openGpu, openThreaded } from './backends';
import { greedy, largestGap, lastLogits, LORA, LOSS, movedAdapter, SEQUENCES } from './decoder-cases';
import { TINY_CONFIGS, tinyFiles, writeFolder } from './tiny-model';

const folder = mkdtempSync(join(tmpdir(), 'rubric-lab-'));
afterAll(() => rmSync(folder, { recursive: true }));

function pytorch(cases) {
  writeFileSync(join(folder, 'cases.json'), JSON.stringify(cases));
  return askPython(new URL('./peers/decoder.py', import.meta.url), [join(folder, 'cases.json')]);
}

async function exported(name: string, config, shape = LORA, spread = undefined) {
  const { weights } = await movedAdapter(await openCpu(), config, shape, spread);
  return writeFolder(join(folder, `${name}-adapter`), peftFiles(name, config, shape, weights));
}

// With RUBRIC_LAB_RENEW set, it first stores them afresh.
test('the tiny models’ stored figures are PyTorch’s', async () => {
  const cases = {};
  for (const [i, [name, config]] of Object.entries(TINY_CONFIGS).entries()) {
    cases[name] = {
      folder: await writeFolder(join(folder, name), tinyFiles(config)),
      adapter: await exported(name, readDecoderConfig(config)),
      prompts: [SEQUENCES[0].prompt, SEQUENCES[3].prompt],
      tokens: 8,
      sequences: SEQUENCES,
      loss: LOSS,
      norm: ['batch', 'answer', 'constant'][i % 3],
    };
  }
  const figures = await pytorch(cases);
  const path = new URL('./fixtures/pytorch-figures.json', import.meta.url);
  if (process.env.RUBRIC_LAB_RENEW) writeFileSync(path, `${JSON.stringify(figures)}\n`);
  const stored = JSON.parse(readFileSync(path, 'utf8'));
  for (const [name, { greedy: text, norm, ...numbers }] of Object.entries(figures)) {
    expect(stored[name]).toMatchObject({ greedy: text, norm });
    for (const [key, values] of Object.entries(numbers))
      expect(largestGap(values.flat(), stored[name][key].flat())).toBeLessThan(3e-5);
  }
});

// A software adapter is slow, so it gets less to do.
const [ON_CPU, ON_GPU] = [
  ['cpu', openThreaded, 2, 24],
  ['webgpu', openGpu, 1, 8],
];

describe.each([
  [LANGUAGE_MODEL, [ON_CPU, ON_GPU]],
  ['HuggingFaceTB/SmolLM2-360M-Instruct', [ON_CPU]],
])('on %s', (id, backends) => {
  const shape = { trainedBlocks: 3, loraRank: 8, loraAlpha: 16 };
  const SPREAD = 0.05;
  const chats = [
    [{ role: 'user', content: 'Why is the sky blue?' }],
    [
      { role: 'system', content: 'Be brief.' },
      { role: 'user', content: 'Name a café drink ☕.' },
      { role: 'assistant', content: 'Espresso.' },
      { role: 'user', content: 'And 2 more?' },
    ],
  ];
  let model, expected;
  beforeAll(async () => {
    model = await obtainModel({ name: await ensureWeights(id), precision: 'safetensors' });
    const adapter = await exported(
      'real',
      await decoderConfigOf(model.name, model.files['config.json']),
      shape,
      SPREAD,
    );
    expected = (await pytorch({ real: { folder: await ensureWeights(id), adapter, chats, tokens: 24 } })).real;
  }, 900_000);

  test.each(backends)(
    '%s has transformers’ prompts, logits and greedy text, and PEFT’s logits under an exported adapter',
    async (name, open, count, tokens) => {
      if (name === 'webgpu' && !(await hasNodeGpu('the real decoder on WebGPU'))) return;
      const backend = await open();
      const [decoder, tokenizer] = [
        await loadDecoder(model, shape.trainedBlocks, createJob()),
        await tokenizerOf(model),
      ];
      expect(chats.map((chat) => tokenizer.chat(chat))).toEqual(expected.prompts);
      const prompts = expected.prompts.slice(0, count);
      const gaps = [];
      for (const [i, prompt] of prompts.entries())
        gaps.push(largestGap(await lastLogits(backend, decoder, prompt), expected.logits[i]));
      const { adapter } = await movedAdapter(backend, decoder.config, shape, SPREAD);
      gaps.push(largestGap(await lastLogits(backend, decoder, prompts[0], adapter), expected.adapted));
      console.log(
        `Largest gaps in logits on ${name}, the last with the adapter: ${gaps.map((gap) => gap.toExponential(1))}`,
      );
      expect(Math.max(...gaps)).toBeLessThan(1e-3);
      expect(largestGap(expected.adapted, expected.logits[0])).toBeGreaterThan(0.5);
      expect(await greedy(backend, decoder, prompts, tokens)).toEqual(
        expected.greedy.slice(0, count).map((answer) => answer.slice(0, tokens)),
      );
      decoder.dispose();
    },
    1_800_000,
  );
});
