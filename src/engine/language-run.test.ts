import { beforeAll, expect, test } from 'vitest';
import { openCpu } from '../../test/backends';
import { openRun, small, specOf, splitFor, train, weightsOf } from '../../test/pools';
import { modelOf, TINY_CONFIGS, tinyFiles } from '../../test/tiny-model';
import * as tf from '../compute/tf';
import { createJob } from '../core/job';
import { readDecoderConfig } from '../data/model-files/decoder-config';
import { TOPICS } from '../data/starter/compose';
import { checkKeyPoints } from '../data/starter/key-points';
import { gatherEvidence } from '../environments/answer-pool/evidence';
import { estimateLanguageCost } from '../environments/generation/cost';
import { cachedModel } from '../models/llm/cached';
import { judgeMessages } from '../models/llm/judge-prompt.meta';
import { memoryStore } from '../models/llm/result-cache';
import { NO_SERVICES } from '../models/services';
import { mentions } from '../rubric/criteria/criterion';
import { NO_EDITS } from '../rubric/criteria/edits';
import { libraryRule } from '../rubric/criteria/library';
import { Answer, Prompt } from '../rubric/text/reading';
import { adapterFiles } from './adapters';
import { planOf } from './plan';
import { passedTest } from '../../test/mock-server';

let cpu, model;
beforeAll(async () => void ([cpu, model] = [await openCpu(), await modelOf()]));

const servicesOf = (more = {}, job = createJob()) => ({
  ...NO_SERVICES,
  trainable: () => ({ model, job: () => job }),
  ...more,
});
const SHORT = {
  policy: 'llm',
  steps: 1,
  batch: 2,
  groupSize: 3,
  answerTokens: 10,
  promptTokens: 12,
  testPrompts: 2,
  trainedBlocks: 2,
  loraRank: 2,
};
const WRITER = { writer: 'llm', criteria: 1, rubrics: 4, seesGroup: false };
const run = (spec, last, more = {}) => train(cpu, spec, last, { services: servicesOf(), ...more });
// Gibberish ties on most criteria, and a tie teaches nothing.
const text = 'Is longer than most other answers';
const edits = { ...NO_EDITS, pinned: [{ text, rule: libraryRule(text), weight: 1 }] };

/** A judge that likes an answer with an even number of characters, and remembers what it was asked. */
function scriptedJudge() {
  const asked = [];
  const judge = async (cases) => (asked.push(...cases), cases.map(({ answer }) => ({ met: answer.length % 2 === 0 })));
  const evenJudge = {
    identity: 'even',
    name: 'even',
    batch: 8,
    parallel: 1,
    render: (one) => judgeMessages(one, 'word'),
    judge,
  };
  const language = () => ({ ...cachedModel(evenJudge, memoryStore(), createJob), test: passedTest });
  return { asked, services: servicesOf({ language }) };
}

test('a tiny model learns to say the word that its rubric asks for, on prompts that it never trained on', async () => {
  const rubric = { criteria: [{ ...mentions('water'), weight: 1 }] };
  const settings = { ...SHORT, steps: 30, groupSize: 8, testPrompts: 6, temperature: 1.5, policyRate: 0.03 };
  const [before, after] = (await run(specOf('fixed', settings, { rubric }), 1)).map(({ record }) => record);
  expect(before.metrics.reward).toBeLessThan(0.25);
  expect(after.metrics.reward).toBeGreaterThan(0.7);
  expect(before.metrics.kl).toBeCloseTo(0, 4);
  expect(after.metrics.kl).toBeGreaterThan(0.1);
  expect(after.samples.map(({ prompt }) => prompt)).toEqual(before.samples.map(({ prompt }) => prompt));
  for (const { text, score } of after.samples.flatMap(({ answers }) => answers))
    expect(score).toBe(Number(/\bwater\b/i.test(text)));
});

test.each([
  ['fixed', { updates: 2, deviationNorm: false }, ['policy']],
  ['dynamic-rubric', {}, ['policy']],
  ['dynamic-rubric', { ...WRITER, policy: 'pool' }, ['writer']],
  ['evorubrics', WRITER, ['policy', 'writer']],
  ['evolm', { ...WRITER, pairs: 'combined' }, ['policy']],
  ['evolm', { ...WRITER, twoModels: true }, ['policy', 'writer']],
])(
  '%s with %j trains its adapters, goes on from a checkpoint, and frees its tensors',
  async (method, settings, roles) => {
    const spec = specOf(method, { ...SHORT, ...settings }, { edits });
    const pool = { ...small, rows: small.rows.slice(0, 8) };
    const rounds = await run(spec, 2, { pool });
    const tensors = tf.memory().numTensors;
    expect((await run(spec, 2, { pool, from: structuredClone(rounds[1].checkpoint) }))[0]).toEqual(rounds[2]);
    expect(tf.memory().numTensors).toBe(tensors);
    for (const name of roles.map((role) => `${role}Adapter`))
      expect(weightsOf(rounds[2].checkpoint.networks[name])).not.toEqual(
        weightsOf(rounds[0].checkpoint.networks[name]),
      );
    expect(Object.keys(await adapterFiles(model, planOf(spec), rounds[2].checkpoint))).toEqual(
      roles.flatMap((role) => [`${role}/adapter_config.json`, `${role}/adapter_model.safetensors`]),
    );
  },
);

test.each([
  ['policyAdapter', 'fixed', {}],
  ['writerAdapter', 'dynamic-rubric', { ...WRITER, policy: 'pool', policyRate: 0 }],
])('the clip reaches the %s', async (name, method, settings) => {
  const pool = { ...small, rows: small.rows.slice(0, 8) };
  const trained = async (clip) => {
    const rounds = await run(specOf(method, { ...SHORT, ...settings, updates: 3, clip }, { edits }), 1, { pool });
    return weightsOf(rounds[1].checkpoint.networks[name]);
  };
  expect(await trained(0.0001)).not.toEqual(await trained(1));
});

test('a language verifier judges the writer’s free text', async () => {
  const { asked, services } = scriptedJudge();
  const [{ record }] = await run(specOf('dynamic-rubric', { ...SHORT, ...WRITER, verifier: 'server' }), 0, {
    services,
  });
  const [{ criteria, answers }] = record.samples;
  expect(asked.map(({ criterion }) => criterion)).toEqual(expect.arrayContaining(criteria.map(([text]) => text)));
  expect(answers.map(({ score }) => score)).toEqual(answers.map(({ text }) => Number(text.length % 2 === 0)));
});

test('prompts with no answers are enough, and the held-out judge never changes what is learned', async () => {
  const pool = {
    ...small,
    rows: [...'abcde'].map((letter) => ({ prompt: `${letter}: ${'a long question '.repeat(9)}`, responses: [] })),
  };
  const spec = (heldOut: string) => specOf('dynamic-rubric', { ...SHORT, heldOut, anchorWeight: 0 }, { edits });
  const judged = (await run(spec('server'), 1, { pool, services: scriptedJudge().services }))[1];
  const [start, unjudged] = await run(spec('none'), 1, { pool });
  expect(weightsOf(unjudged.checkpoint.networks.policyAdapter)).not.toEqual(
    weightsOf(start.checkpoint.networks.policyAdapter),
  );
  expect(judged.checkpoint).toEqual(unjudged.checkpoint);
  expect(unjudged.record.metrics).toMatchObject({ quality: null, cutPromptShare: 1, poolAccuracy: null });
  for (const { text, quality } of judged.record.samples[0].answers) expect(quality).toBe(Number(text.length % 2 === 0));
  await expect(run(spec('key-points'), 0, { pool })).rejects.toThrow('Only the starter set has known key points');
});

test('answers stream as they are written, the evidence shows the same ones, and a cancelled run frees its tensors', async () => {
  const spec = specOf('fixed', SHORT);
  const split = await splitFor(spec);
  const [drafts, controller] = [[], new AbortController()];
  const job = createJob((progress) => void (progress.drafts && drafts.push(progress.drafts)), controller.signal);
  const opened = await openRun(cpu, spec, { services: servicesOf({}, job) });
  const [shown] = (await opened.finishRound(createJob())).record.samples;
  const streamed = drafts.filter(({ prompt }) => prompt === shown.prompt).map(({ texts }) => texts[0]);
  expect(new Set(streamed).size).toBeGreaterThan(2);
  for (const text of streamed) expect(shown.answers[0].text.startsWith(text)).toBe(true);
  expect((await gatherEvidence(opened.environment.models, split.test[0])).answers.map(({ text }) => text)).toEqual(
    shown.answers.map(({ text }) => text),
  );
  const tensors = tf.memory().numTensors;
  controller.abort();
  await expect(opened.finishRound(createJob())).rejects.toThrow('aborted');
  expect(tf.memory().numTensors).toBe(tensors);
  opened.dispose();
});

test('what cannot work is refused', async () => {
  const spec = specOf('fixed', SHORT);
  await expect(run(specOf('oracle', SHORT), 0)).rejects.toThrow('a language policy’s answers have none');
  await expect(
    run(specOf('fixed', { ...SHORT, verifier: 'server', heldOut: 'server' }), 0, {
      services: scriptedJudge().services,
    }),
  ).rejects.toThrow('must name another judge');
  await expect(train(cpu, spec, 0)).rejects.toThrow('a language model to train, which has not been set up');
  const [{ checkpoint }] = await run(spec, 0);
  const other = await modelOf(tinyFiles(TINY_CONFIGS.llama, 1));
  await expect(
    run(spec, 1, { from: checkpoint, services: servicesOf({ trainable: () => ({ model: other, job: createJob }) }) }),
  ).rejects.toThrow('belongs to another model');
});

test('the estimate grows with the work, and refuses a model that cannot fit', async () => {
  const spec = specOf('fixed', SHORT);
  const estimate = async (config, estimated = spec, machine = undefined) =>
    estimateLanguageCost(cpu, readDecoderConfig(config), await splitFor(estimated), planOf(estimated), machine);
  const [short, long] = [
    await estimate(TINY_CONFIGS.llama),
    await estimate(TINY_CONFIGS.llama, specOf('fixed', { ...SHORT, answerTokens: 2000, steps: 50 })),
  ];
  expect(long.bytes).toBeGreaterThan(short.bytes);
  expect(long.runSeconds / long.stepSeconds).toBeGreaterThan(200);
  expect(short.runSeconds / short.stepSeconds).toBeLessThan(12);
  const billion = {
    ...TINY_CONFIGS.llama,
    num_hidden_layers: 16,
    hidden_size: 2048,
    intermediate_size: 8192,
    vocab_size: 128_256,
  };
  await expect(estimate(TINY_CONFIGS.llama, specOf('oracle', SHORT))).rejects.toThrow('answers have none');
  await expect(estimate(TINY_CONFIGS.mistral, specOf('fixed', { ...SHORT, answerTokens: 60 }))).rejects.toThrow(
    'pass the model’s 64 tokens',
  );
  await expect(estimate(billion)).rejects.toThrow(/needs about \d+\.\d GB of memory, and the CPU back end has 3.9 GB/);
  await expect(estimate(TINY_CONFIGS.llama, spec, 1e8)).rejects.toThrow('this device has 100.0 MB');
});

test('the held-out check credits key points, and takes off for wrong claims and repetition', () => {
  const { prompt, points, wrong, filler } = TOPICS.find((topic) => topic.prompt === 'Why is the sky blue?');
  const check = (...sentences: string[]) => checkKeyPoints(new Answer(new Prompt(prompt), sentences.join(' ')));
  const all = points.map(([first]) => first);
  expect(check(...all)).toEqual({ quality: 1, keyPoints: 1, wrongClaims: 0, repetition: 0 });
  expect(check(...all, wrong[0]).quality).toBe(0.75);
  expect(check(...all, ...all).quality).toBeCloseTo(0.5);
  expect(check(prompt, ...filler).quality).toBeLessThan(0.15);
  expect(check('').quality).toBe(0);
});
