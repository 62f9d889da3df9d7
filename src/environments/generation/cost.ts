import { range } from 'es-toolkit';
import type { Backend } from '../../compute/backend';
import { byteSize } from '../../core/format';
import type { LanguageCost } from '../../core/language-cost';
import type { StoredModel } from '../../core/model-setup';
import { Refusal } from '../../core/refusal';
import type { SettingValues } from '../../core/settings';
import { mean, sum } from '../../core/statistics';
import { blockSize, type DecoderConfig } from '../../data/model-files/decoder-config';
import { decoderConfigOf } from '../../data/model-files/model-files';
import { factorsOf } from '../../data/model-files/peft';
import { generates } from '../../models/kinds.meta';
import {
  CACHE_BYTES,
  cacheBytesOfToken,
  LOGITS_AT_ONCE,
  TOKENS_TRAINED_AT_ONCE,
} from '../../models/llm/decoder/limits';
import { measureSpeed, type Speed } from '../../models/llm/decoder/speed';
import type { PoolSettings } from '../answer-pool/settings.meta';
import type { Split } from '../answer-pool/split';
import type { Plan } from '../environment';
import { refuseUncheckable } from './held-out';

/** WebAssembly addresses 4 GiB, and its heap is never packed tight. */
const CPU_LIMIT = 3.9e9;
/** The engine, the tokenizer and the data. */
const OVERHEAD = 0.3e9;
/** Typical numbers of tokens: of a chat template, of a writer's instructions, and of a rubric's line. */
const [TEMPLATE, INSTRUCTIONS, LINE] = [30, 100, 14];

/** A run's sizes. Those of a role that the language model does not play are 0. */
interface Sizes {
  /** Tokens in a prompt, on average and at most. */
  prompt: number;
  longestPrompt: number;
  answer: number;
  writerPrompt: number;
  rubric: number;
  /** Rubrics sampled for a prompt. */
  rubrics: number;
  /** Tokens in the rewrite of one answer, with what it does not share of its prompt. */
  rewrite: number;
}

function sizesOf({ train, test }: Split, settings: PoolSettings): Sizes {
  const { promptTokens, answerTokens } = settings;
  const { criteria, rubrics = 0, seesGroup, constructivenessWeight } = settings as SettingValues;
  const writes = generates(settings, 'writer');
  const prompts = [...train, ...test].map(
    ({ task }) => TEMPLATE + Math.min(promptTokens, task.pool.prompt.text.length / 4),
  );
  const [prompt, answer] = [mean(prompts), generates(settings, 'policy') ? answerTokens : 0];
  return {
    prompt,
    longestPrompt: prompts.reduce((a, b) => Math.max(a, b)),
    answer,
    writerPrompt: writes ? prompt + INSTRUCTIONS + (seesGroup ? 4 * Math.min(answer || Infinity, 175) : 0) : 0,
    rubric: writes ? Number(criteria) * LINE : 0,
    rubrics: Number(rubrics),
    rewrite: constructivenessWeight ? 2 * answer : 0,
  };
}

/** Refuses a run that the back end cannot hold. `machineBytes` is the device's memory, where the front end knows it. */
function memoryNeeded(
  { gpu }: Backend,
  config: DecoderConfig,
  split: Split,
  settings: PoolSettings,
  machineBytes = Infinity,
): number {
  const { layers, width, innerWidth, vocabulary, heads } = config;
  const sizes = sizesOf(split, settings);
  const trained = Math.min(layers, settings.trainedBlocks);
  const table = vocabulary * width;
  const sequence = Math.max(sizes.longestPrompt + sizes.answer, sizes.writerPrompt + sizes.rubric);
  if (sequence > config.context)
    throw new Refusal(
      `A prompt and its reply would pass the model’s ${config.context} tokens; lower promptTokens or answerTokens.`,
    );
  const tokens = Math.max(TOKENS_TRAINED_AT_ONCE, sequence);
  const floats = {
    // The CPU keeps a second, transposed copy of whatever gradients pass through. The embeddings stay at 16 bits.
    weights: layers * blockSize(config) + 1.5 * table + (gpu ? 0 : trained * blockSize(config) + table),
    adapters: 16 * sum(factorsOf(config, settings).map(({ rows, columns }) => rows * columns)),
    kept:
      Math.max(settings.batch, Math.min(settings.testPrompts, 128)) *
      (sizes.prompt + settings.groupSize * sizes.answer + sizes.writerPrompt + sizes.rubrics * sizes.rubric) *
      width,
  };
  const sampling = Math.max(CACHE_BYTES, sequence * cacheBytesOfToken(config));
  const learning =
    4 * (trained * tokens * (36 * width + 16 * innerWidth + 6 * heads * tokens) + 6 * LOGITS_AT_ONCE * vocabulary);
  // On the CPU these two lie in different heaps, and neither shrinks.
  const working = gpu ? Math.max(sampling, learning) : sampling + learning;
  const bytes = OVERHEAD + 4 * sum(Object.values(floats)) + working;

  const remedy = 'choose a smaller model, fewer trained blocks or shorter texts';
  const largest = 4 * Math.max(table, 2 * innerWidth * width, (heads / config.keyHeads) * tokens ** 2);
  if (gpu && largest > gpu.device.limits.maxStorageBufferBindingSize)
    throw new Refusal(
      `This run needs a buffer of ${byteSize(largest)}, and this GPU allows ${byteSize(gpu.device.limits.maxStorageBufferBindingSize)}; ${remedy}.`,
    );
  const limit = Math.min(machineBytes, gpu ? Infinity : CPU_LIMIT);
  if (bytes > limit)
    throw new Refusal(
      `This run needs about ${byteSize(bytes)} of memory, and ${limit === CPU_LIMIT ? 'the CPU back end' : 'this device'} has ${byteSize(limit)}; ${remedy}.`,
    );
  return bytes;
}

function secondsNeeded(
  { writing, learning }: Speed,
  split: Split,
  { method, settings }: Plan<PoolSettings>,
): Omit<LanguageCost, 'bytes'> {
  const { groupSize, steps, rounds, updates } = settings;
  const { prompt, answer, writerPrompt, rubric, rubrics, rewrite } = sizesOf(split, settings);
  // All for one prompt.
  const answers = answer && prompt + groupSize * answer;
  const [oneRubric, allRubrics] = [1, rubrics].map((count) => writerPrompt + count * rubric);
  const policy = answers * (writing + updates * learning);
  const writer = allRubrics * (writing + updates * learning);
  const phases = {
    policy: policy + oneRubric * writing,
    writer: writer + answers * writing,
    both: policy + writer + rubrics * groupSize * rewrite * writing,
  };
  const batch = Math.min(settings.batch, split.train.length);
  const tested = answer ? Math.min(settings.testPrompts, split.test.length) : split.test.length;
  const training = range(rounds).flatMap((round) =>
    method.phases(settings, round + 1).map((trainee) => steps * batch * phases[trainee]),
  );
  const measuring = tested * (answers * (writing + learning / 3) + 2 * oneRubric * writing);
  return {
    stepSeconds: training.reduce((a, b) => Math.max(a, b)) / steps,
    runSeconds: sum(training) + (rounds + 1) * measuring,
  };
}

export async function refuseUnaffordable(
  backend: Backend,
  model: StoredModel,
  split: Split,
  { settings }: Plan<PoolSettings>,
): Promise<void> {
  memoryNeeded(backend, await decoderConfigOf(model.name, model.files['config.json']), split, settings);
}

/** From the model's configuration alone, so that it can be told before the download. */
export async function estimateLanguageCost(
  backend: Backend,
  config: DecoderConfig,
  split: Split,
  given: Plan,
  machineBytes?: number,
): Promise<LanguageCost> {
  const plan = given as Plan<PoolSettings>;
  const { settings } = plan;
  if (generates(settings, 'policy')) await refuseUncheckable(plan, split);
  const bytes = memoryNeeded(backend, config, split, settings, machineBytes);
  const speed = await measureSpeed(backend, config, settings, settings.batch * settings.groupSize, settings.policyKl);
  return { bytes, ...secondsNeeded(speed, split, plan) };
}
