import { expect, test, vi } from 'vitest';
import { builtThreads, openCpu, openThreaded } from '../../../test/backends';
import { LORA, LOSS, movedAdapter, SEQUENCES } from '../../../test/decoder-cases';
import { modelOf, tinyFiles, WIDE_CONFIG } from '../../../test/tiny-model';
import { createJob } from '../../core/job';
import { Random } from '../../core/random';
import { loadDecoder } from '../../models/llm/decoder/base';
import { generate } from '../../models/llm/decoder/generate';
import { grpoGradient } from '../../models/llm/decoder/train';
import { freeText } from '../../models/policies/llm.kind';
import { contextTable, denseAttention, keyValueCache } from '../attention';
import * as tf from '../tf';
import { Team } from './team';

async function samplesAndGradient(backend, files) {
  const decoder = await loadDecoder(await modelOf(files), LORA.trainedBlocks, createJob());
  const { adapter } = await movedAdapter(backend, decoder.config);
  const requests = SEQUENCES.map(({ prompt }, i) => ({
    prompt,
    longest: 4,
    script: freeText([], 4, new Set()),
    random: new Random(i),
  }));
  const draws = await generate(backend, decoder, requests, { adapter, temperature: 1 });
  const advantages = draws.map((_, i) => i - 1.5);
  const gradient = await (
    await grpoGradient(backend, decoder, adapter, draws, advantages, { ...LOSS, lengthNorm: 'batch' })
  )();
  decoder.dispose();
  return { drawn: draws.flat().map(({ token, logProb }) => [token, logProb]), gradient: gradient.join() };
}

test('only a large model starts helpers, and its samples and gradient are the same to the bit on three threads', async () => {
  const wide = tinyFiles(WIDE_CONFIG);
  const alone = await samplesAndGradient(await openCpu(), wide);
  const threads = builtThreads(3);
  const started = vi.spyOn(threads, 'startHelper');
  const backend = await openThreaded(threads);
  await samplesAndGradient(backend, tinyFiles());
  expect(started).not.toHaveBeenCalled();

  const together = await samplesAndGradient(backend, wide);
  expect(started).toHaveBeenCalledTimes(2);
  expect(together.drawn).toEqual(alone.drawn);
  expect(together.gradient === alone.gradient).toBe(true);
});

test('a helper’s failure is reported, and the team goes on working', async () => {
  await openCpu();
  const team = new Team([await builtThreads(2).startHelper()]);
  const divide = (helperInputs: number) =>
    team.divide(2, 1, (first) => ({
      kind: 'product',
      values: Float32Array.of(first + 1, 10),
      transposed: true,
      inputs: first ? helperInputs : 2,
      first,
      outputs: 2,
    }));
  expect(() => divide(3)).toThrow('helper thread failed');
  const product = divide(2).apply([1, 2], tf.tensor2d([[3, 1]]));
  expect([...product.dataSync()]).toEqual([13, 16]);
});

test('fused attention agrees with dense attention on a tree of tokens, however sharp its scores', async () => {
  await openCpu();
  const shape = { heads: 6, keyHeads: 2, headSize: 12 };
  const contexts = [[0], [0, 1], [0, 1, 2], [0, 1, 2, 3], [0, 1, 2, 3, 4], [0, 1, 5], [0, 1, 5, 6], [7]];
  for (const spread of [1, 100]) {
    const [q, k, v] = [6, 2, 2].map((heads, i) =>
      tf.randomNormal([8, 12 * heads], 0, i ? 1 : spread, 'float32', i + 1),
    );
    const fused = keyValueCache(shape, 8).attention(contextTable(contexts))(q, k, v);
    const gap = tf.max(tf.abs(tf.sub(fused, denseAttention(shape, contexts)(q, k, v))));
    expect(gap.dataSync()[0]).toBeLessThan(1e-4);
  }
});
