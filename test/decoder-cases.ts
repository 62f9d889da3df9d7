// The work that both PyTorch (peers/decoder.py) and the decoder are given.
import { range } from 'es-toolkit';
import { contextTable, keyValueCache } from '../src/compute/attention';
import { forwardOps } from '../src/compute/block-ops';
import { readBack } from '../src/compute/read';
import { Random } from '../src/core/random';
import { generate } from '../src/models/llm/decoder/generate';
import { Adapter } from '../src/models/llm/decoder/lora';
import { freeText } from '../src/models/policies/llm.kind';

export const LORA = { trainedBlocks: 2, loraRank: 2, loraAlpha: 3 };
export const LOSS = { kl: 0.3, clip: 0.2, temperature: 0.7, longest: 10 };

const random = new Random(1);
const tokensOf = (length: number) => range(length).map(() => 2 + random.below(100));
const [first, second] = [tokensOf(9), tokensOf(4)];
const opening = tokensOf(2);

/** Two prompts of different lengths, answers that begin alike, a constrained draw, and ratios on both sides of the clip. */
export const SEQUENCES = [
  { prompt: first, answer: [...opening, ...tokensOf(4)], advantage: 1.2 },
  { prompt: first, answer: [...opening, ...tokensOf(1)], advantage: -0.7 },
  { prompt: first, answer: tokensOf(3), advantage: null },
  { prompt: second, answer: tokensOf(8), advantage: -0.4 },
  { prompt: second, answer: tokensOf(1), advantage: 0 },
].map((sequence) => ({
  ...sequence,
  allowed: sequence.answer.map((token, i) => (i === 1 ? [token, 110, 111] : undefined)),
  shifts: sequence.answer.map(() => 0.3 * random.normal()),
}));

/** An adapter that is far from its start. */
export async function movedAdapter(backend, config, shape = LORA, spread = 0.15) {
  const adapter = new Adapter(backend, config, shape, new Random(0));
  const state = await adapter.network.save();
  const noise = new Random(2);
  const weights = state.tensors.factors.values;
  weights.set(weights.map(() => spread * noise.normal()));
  adapter.network.load(state);
  return { adapter, weights };
}

/** The last token's logits, computed as in sampling: the tokens before it go into the cache first. */
export function lastLogits(backend, decoder, tokens: number[], adapter = undefined, updates = undefined) {
  if (adapter) return adapter.withUpdates((applied) => lastLogits(backend, decoder, tokens, undefined, applied));
  const { config } = decoder;
  const caches = range(config.layers).map(() => keyValueCache(config, tokens.length));
  return readBack(backend, () => {
    const [, last] = [range(tokens.length - 1), [tokens.length - 1]].map((positions) => {
      const table = contextTable(positions.map((position) => range(position + 1)));
      const pass = {
        ops: forwardOps(),
        positions,
        attention: (layer) => caches[layer].attention(table),
        updates,
      };
      return decoder.upper(decoder.lower(decoder.embed(positions.map((i) => tokens[i])), pass), pass);
    });
    return decoder.head.apply(last);
  }).finally(() => caches.forEach((cache) => cache.dispose()));
}

/** All prompts in one batch. */
export async function greedy(backend, decoder, prompts: number[][], longest: number) {
  const requests = prompts.map((prompt) => ({ prompt, longest, random, script: freeText([], longest, new Set()) }));
  return (await generate(backend, decoder, requests, { temperature: 0 })).map((draws) =>
    draws.map(({ token }) => token),
  );
}

export const largestGap = (a, b) =>
  a.length === b.length ? a.reduce((most, value, i) => Math.max(most, Math.abs(value - b[i])), 0) : Infinity;
