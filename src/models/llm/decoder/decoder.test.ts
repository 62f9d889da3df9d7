import { range } from 'es-toolkit';
import { beforeAll, describe, expect, test } from 'vitest';
import { hasNodeGpu, openCpu, openGpu } from '../../../../test/backends';
import { greedy, largestGap, lastLogits, LORA, LOSS, movedAdapter, SEQUENCES } from '../../../../test/decoder-cases';
import figures from '../../../../test/fixtures/pytorch-figures.json';
import { modelOf, shardedFiles, TINY_CONFIGS, tinyFiles } from '../../../../test/tiny-model';
import * as tf from '../../../compute/tf';
import { createJob } from '../../../core/job';
import { Random } from '../../../core/random';
import { freeText } from '../../policies/llm.kind';
import { loadDecoder, unloadIdleDecoders, withDecoder } from './base';
import { generate } from './generate';
import { baseLogProbs, grpoGradient } from './train';

const load = async (config = TINY_CONFIGS.llama) =>
  loadDecoder(await modelOf(tinyFiles(config)), LORA.trainedBlocks, createJob());
const prompts = [SEQUENCES[0].prompt, SEQUENCES[3].prompt];

/** The draws that would have made the cases' answers, with their odds shifted as if the adapter had moved since. */
async function drawsOf(backend, decoder, adapter) {
  const requests = SEQUENCES.map(({ prompt, answer, allowed }) => ({
    prompt,
    longest: answer.length,
    random: ((left) => ({ categorical: () => left.shift() }))([...answer]),
    script: (function* () {
      for (const i of answer.keys()) yield { feed: answer.slice(Math.max(0, i - 1), i), allowed: allowed[i] };
    })(),
  }));
  const sequences = await generate(backend, decoder, requests, { adapter, temperature: LOSS.temperature });
  return sequences.map((draws, s) =>
    draws.map((draw, i) => ({ ...draw, logProb: draw.logProb + SEQUENCES[s].shifts[i] })),
  );
}

const backends = [['cpu', openCpu], ...((await hasNodeGpu('the decoder on WebGPU')) ? [['webgpu', openGpu]] : [])];

// `npm run test:models` checks that these figures are what PyTorch gives.
describe.each(backends)('on %s', (name, open) => {
  let backend;
  beforeAll(async () => void (backend = await open()));

  // Every shape is another shader to compile. These two have all of the arithmetic that differs on the GPU.
  const kinds = name === 'cpu' ? Object.keys(TINY_CONFIGS) : ['llama', 'qwen3'];
  test.each(kinds)(
    'a tiny %s has PyTorch’s logits, greedy text and LoRA gradient, and frees its tensors',
    async (kind) => {
      const before = tf.memory().numTensors;
      const expected = figures[kind];
      const decoder = await load(TINY_CONFIGS[kind]);
      const { adapter } = await movedAdapter(backend, decoder.config);
      for (const [i, prompt] of prompts.entries())
        expect(largestGap(await lastLogits(backend, decoder, prompt), expected.logits[i])).toBeLessThan(1e-4);
      expect(await greedy(backend, decoder, prompts, 8)).toEqual(expected.greedy);
      expect(largestGap(await lastLogits(backend, decoder, prompts[0], adapter), expected.adapted)).toBeLessThan(1e-4);

      const advantages = SEQUENCES.map(({ advantage }) => advantage);
      const gradient = await grpoGradient(
        backend,
        decoder,
        adapter,
        await drawsOf(backend, decoder, adapter),
        advantages,
        { ...LOSS, lengthNorm: expected.norm },
      );
      const size = Math.max(...expected.gradient.map(Math.abs));
      expect(largestGap(await gradient(), expected.gradient) / size).toBeLessThan(1e-4);
      adapter.network.dispose();
      decoder.dispose();
      expect(tf.memory().numTensors).toBe(before);
    },
  );
});

describe('in batches', () => {
  let backend, decoder;
  beforeAll(async () => {
    backend = await openCpu();
    decoder = await load();
  });
  const sample = (members: number[]) =>
    generate(
      backend,
      decoder,
      members.map((i) => ({
        prompt: range(3 + ((i * 37) % 150)).map((at) => 2 + ((at * (1 + (i % 3))) % 100)),
        longest: 12,
        random: new Random(i),
        script: freeText([], 12, new Set(range(12))),
      })),
      { temperature: 1 },
    );
  const plain = (draws) => draws.map(({ token, logProb }) => [token, logProb.toFixed(3)]);

  test('a text is the same alone as among more than one pass, wave or pack can hold', async () => {
    const together = await sample(range(140));
    for (const i of [0, 4, 77, 139]) expect(plain((await sample([i]))[0])).toEqual(plain(together[i]));
    const sampled = together.flat().map(({ logProb }) => logProb);
    expect(largestGap(await baseLogProbs(backend, decoder, together, 1), sampled)).toBeLessThan(1e-4);
  });

  test('a gradient over several packs is the mean of its sequences’ own', async () => {
    const { adapter } = await movedAdapter(backend, decoder.config);
    const sequences = await sample([4, 8, 12, 2]);
    const of = async (sequence) =>
      (
        await grpoGradient(
          backend,
          decoder,
          adapter,
          sequence,
          sequence.map(() => 1),
          { ...LOSS, temperature: 1, lengthNorm: 'answer' },
        )
      )();
    const alone = [];
    for (const draws of sequences) alone.push(await of([draws]));
    const mean = alone[0].map((_, i) => alone.reduce((total, gradient) => total + gradient[i], 0) / alone.length);
    expect(largestGap(await of(sequences), mean) / Math.max(...mean)).toBeLessThan(1e-4);
  });

  test('a decoder is shared while in use, and gives way to another only when it is idle', async () => {
    const [model, before] = [await modelOf(), tf.memory().numTensors];
    const using = (blocks: number, use = async (decoder) => decoder) => withDecoder(model, blocks, createJob(), use);
    const [first, same] = await Promise.all([using(1), using(1)]);
    expect(same).toBe(first);
    await using(1, () => using(2));
    expect(first.finalNorm.isDisposed).toBe(false);
    await using(3);
    expect(first.finalNorm.isDisposed).toBe(true);
    await unloadIdleDecoders();
    expect(tf.memory().numTensors).toBe(before);
  });

  test('weights in shards give the same logits', async () => {
    const sharded = await loadDecoder(await modelOf(shardedFiles()), 1, createJob());
    expect(await lastLogits(backend, sharded, prompts[0])).toEqual(await lastLogits(backend, decoder, prompts[0]));
  });

  test('a weight that is not a number is named', async () => {
    const files = tinyFiles();
    const damaged = new Blob([files['model.safetensors'].slice(0, -4), Float32Array.of(NaN)]);
    await expect(
      loadDecoder(await modelOf({ ...files, 'model.safetensors': damaged }), 1, createJob()),
    ).rejects.toThrow('model.norm.weight holds a number that is not finite');
  });

  test('a prompt that leaves no room for its reply is refused', async () => {
    await expect(greedy(backend, decoder, [range(4090).fill(5)], 8)).rejects.toThrow('pass the model’s 4096 tokens');
  });
});
