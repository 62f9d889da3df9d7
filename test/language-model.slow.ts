import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { ensureLanguageModel, LANGUAGE_MODEL, startLlamaServer } from '../scripts/models/index.js';
import { nodeRuntime, obtainModel } from '../src/cli/model-host';
import { createJob } from '../src/core/job';
import { SERVER_SETTINGS } from '../src/core/model-setup';
import { resolveSettings } from '../src/core/settings';
import { planOf } from '../src/engine/plan';
import { scoreTrajectories } from '../src/methods/adarubric/score-trajectories';
import { ModelClients } from '../src/models/services';
import { judgeMessages } from '../src/models/llm/judge-prompt.meta';
import { localModels } from '../src/models/llm/local-models';
import { memoryStore } from '../src/models/llm/result-cache';
import { testConnection } from '../src/models/llm/server/connection-test';
import { trajectorySet } from './agents';
import { openCpu } from './backends';
import { refundChats } from './chats';
import { small, specOf, train } from './pools';

// The 135M model is a poor judge, so these check the mechanics and not the verdicts.
const clients = new ModelClients(localModels(nodeRuntime), { fetch }, memoryStore());
const CASES = [
  'Air scatters blue light more than red light, so blue reaches us from all over the sky.',
  'Cats.',
].flatMap((answer) =>
  ['Explains why the sky is blue', 'Is written in French'].map((criterion) => ({
    prompt: 'Why is the sky blue?',
    answer,
    criterion,
  })),
);
const ask = (content, more = {}) => ({
  messages: [{ role: 'user', content }],
  maxTokens: 16,
  temperature: 0,
  repeat: 0,
  ...more,
});

describe('in transformers.js', async () => {
  const folder = join(await ensureLanguageModel(), LANGUAGE_MODEL);
  const services = clients.services({ llm: await obtainModel({ name: folder, precision: 'fp32' }) }, createJob);
  const model = services.language('llm');

  test('sharing prefixes gives the probabilities of one plain pass a verdict', async () => {
    const judgements = await model.judge(CASES);
    const { AutoModelForCausalLM, AutoTokenizer, softmax } = (await nodeRuntime()).library;
    const [tokenizer, plain] = [
      await AutoTokenizer.from_pretrained(folder),
      await AutoModelForCausalLM.from_pretrained(folder, { dtype: 'fp32' }),
    ];
    for (const [i, judgeCase] of CASES.entries()) {
      const { logits } = await plain(
        tokenizer.apply_chat_template(judgeMessages(judgeCase, 'word'), {
          add_generation_prompt: true,
          return_dict: true,
        }),
      );
      const p = softmax(logits.slice(0, -1, null).data);
      const [yes, no] = [
        ['Yes', 'yes'],
        ['No', 'no'],
      ].map((words) =>
        words.flatMap((word) => [word, ` ${word}`]).reduce((total, word) => total + p[tokenizer.encode(word)[0]], 0),
      );
      expect(judgements[i]).toEqual({ met: yes > no, confidence: expect.closeTo(Math.max(yes, no) / (yes + no), 4) });
    }
  });

  test('an answer past the context is unscored, not cut', async () => {
    expect(await model.judge([{ ...CASES[0], answer: 'so '.repeat(9000) }])).toEqual([
      { problem: expect.stringMatching(/do not fit/) },
    ]);
  });

  test('a prompt that is read in passes gets the reply of one plain pass', async () => {
    const request = ask(`The password is tulip. ${'It rained all day. '.repeat(55)}What is the password?`, {
      maxTokens: 6,
    });
    const plain = await (await nodeRuntime()).library.pipeline('text-generation', folder, { dtype: 'fp32' });
    const [{ generated_text: chat }] = await plain(request.messages, { max_new_tokens: 6, do_sample: false });
    expect((await model.complete([request]))[0].text).toBe(chat.at(-1).content.trim());
  });

  test('it writes text, and samples differ by repeat', async () => {
    const [plain, ...sampled] = await model.complete([
      ask('What is the capital of France?'),
      ...[0, 1].map((repeat) => ask('Tell a story.', { temperature: 1, repeat })),
    ]);
    expect(plain.text).toMatch(/Paris/);
    expect(sampled[0].text).not.toBe(sampled[1].text);
  });

  test('it proposes and judges criteria through a round', async () => {
    const pool = {
      ...small,
      rows: small.rows.slice(0, 2).map((row) => ({ ...row, responses: row.responses.slice(0, 2) })),
    };
    const spec = specOf('dynamic-rubric', {
      steps: 1,
      probes: 'off',
      verifier: 'llm',
      allowWeakJudge: true,
      proposer: 'llm',
      criteria: 20,
      writerRate: 0,
    });
    const complete = [];
    const watched = {
      ...services,
      language: () => ({
        ...model,
        complete: (requests) => model.complete(requests).then((replies) => (complete.push(...replies), replies)),
      }),
    };
    const [, { record }] = await train(await openCpu(), spec, 1, { pool, services: watched });
    expect(complete.filter((reply) => 'text' in reply).length).toBeGreaterThan(0);
    expect(record.metrics.reward).toEqual(expect.any(Number));
  });
});

describe('on llama.cpp', async () => {
  const { baseUrl, model, apiKey, stop } = await startLlamaServer();
  afterAll(stop);
  const server = { ...resolveSettings(SERVER_SETTINGS), address: baseUrl, model, key: apiKey, replyTokens: 32 };
  const check = (change) => testConnection(clients.server({ ...server, ...change }), { fetch }, createJob().signal);
  const remote = () => clients.services({ server }, createJob).language('server');

  test('the connection test passes, and names a wrong key and a wrong model', async () => {
    expect(await check({})).toEqual([expect.stringMatching(/^Connected/)]);
    await expect(check({ key: 'wrong' })).rejects.toThrow('refused the key');
    expect((await check({ model: 'other' }))[1]).toMatch(/lists no model named "other"/);
  });

  test('verdicts come with a confidence, and a prompt past the context is unscored', async () => {
    expect(await remote().judge(CASES)).toEqual(
      CASES.map(() => ({ met: expect.any(Boolean), confidence: expect.any(Number) })),
    );
    expect(await remote().judge([{ ...CASES[0], answer: 'so '.repeat(3000) }])).toEqual([
      { problem: expect.stringMatching(/400.*context/) },
    ]);
  });

  test('AdaRubric writes a rubric, scores every step and filters, with the model held to a schema where it must be', async () => {
    const settings = { proposer: 'server', verifier: 'server', allowWeakJudge: true, dimensions: 1 };
    const { rubrics, scored, metrics } = await scoreTrajectories(trajectorySet(refundChats.slice(0, 2)), {
      plan: planOf({ method: 'adarubric', seed: 0, settings }),
      services: clients.services({ server }, createJob),
      job: createJob(),
    });
    // Its weights may well not sum to 1, and the template then stands in.
    expect(rubrics[0].origin).toMatch(/model|fallback/);
    expect(scored.map(({ steps }) => steps.map(({ length }) => length))).toEqual([
      [1, 1, 1, 1],
      [1, 1, 1],
    ]);
    expect(metrics.shorterAuc).toBe(0);
  });

  test('it is a source of answers', async () => {
    expect(await remote().complete([ask('What is the capital of France?')])).toMatchObject([
      { text: expect.stringMatching(/Paris/) },
    ]);
  });
});
