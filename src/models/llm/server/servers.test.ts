import { range } from 'es-toolkit';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { says, YES } from '../../../../test/mock-server';
import { about, byFirstLetter, connect, criteriaIn, KEY, onFakeClock } from '../../../../test/scripted-judge';
import { createJob } from '../../../core/job';
import { Spent } from '../../../core/refusal';
import { PRESETS } from '../../../core/server-presets';
import { ModelClients } from '../../services';
import { memoryStore } from '../result-cache';
import { testJudges } from './connection-test';

const error = (status, message, more = {}) => ({ status, body: { error: { message, ...more } } });

afterEach(() => void vi.useRealTimers());

describe('servers as they behave', () => {
  const message = (fields, finish_reason = 'stop') => says('', { message: fields, finish_reason });
  const stillThinking = message({ content: '', reasoning: 'Perhaps {"met": "no"}, but' }, 'length');

  test('a model that thinks its reply away is asked not to, from then on', async () => {
    const { judge, requests, notes } = connect((request) =>
      request.reasoning_effort === 'none' ? YES : stillThinking,
    );
    expect([await judge(), await judge(about('B', 'b')), requests.length]).toEqual([
      [{ met: true }],
      [{ met: true }],
      3,
    ]);
    expect(notes()).toMatch(/asked not to think/);
  });

  test('so is one whose thinking shows only in the count of tokens', async () => {
    const cut = says(
      '{"met',
      { finish_reason: 'length' },
      { prompt_tokens: 90, completion_tokens: 2, total_tokens: 346 },
    );
    expect(await connect((request) => (request.reasoning_effort ? YES : cut)).judge()).toEqual([{ met: true }]);
  });

  test('once a key has worked, a lone 403 costs one verdict, and a run of them stops the work', async () => {
    const { judge } = connect((_, count) => (count === 1 ? YES : { status: 403, body: '<title>Blocked</title>' }));
    await judge();
    expect(await judge(about('B', 'b'))).toEqual([{ problem: 'the server answered 403: "Blocked"' }]);
    await expect(judge([...about('C', 'c'), ...about('D', 'd')])).rejects.toThrow('refused the key');
  });

  test('one that must think is given room, unless the person set the length', async () => {
    const script = (request) =>
      request.reasoning_effort
        ? error(400, "Unsupported value: 'reasoning_effort' does not support 'none' with this model.")
        : request.max_tokens > 4000
          ? YES
          : stillThinking;
    expect(await connect(script).judge()).toEqual([{ met: true }]);
    expect(await connect(script, { replyTokens: 2000 }).judge()).toEqual([
      { problem: expect.stringMatching(/still reasoning/) },
    ]);
  });

  test.each([
    ['reasoning_content', { content: '', reasoning_content: '{\n "met": "yes"\n}' }, true],
    ['a draft in reasoning_content', { content: '', reasoning_content: 'Say {"met": "yes"}? No.' }, undefined],
    [
      'parts',
      {
        content: [
          { type: 'thinking', thinking: [{ type: 'text', text: '{"met": "yes"}' }] },
          { type: 'text', text: '{"met": ' },
          { type: 'text', text: '"no"}' },
        ],
      },
      false,
    ],
  ])('the verdict in %s counts only if it is the whole reply', async (_, fields, met) => {
    expect((await connect(() => message(fields)).judge())[0].met).toBe(met);
  });

  test.each([
    [
      'OpenRouter’s 403',
      error(403, 'This model requires moderation. Your input was flagged.', {
        code: 403,
        metadata: { flagged_input: 'my credit balance at this temperature' },
      }),
      /content filter/,
    ],
    [
      'OpenAI’s 400',
      error(400, 'Invalid prompt: your prompt was flagged as against our usage policy for this model.', {
        type: 'invalid_request_error',
      }),
      /content filter/,
    ],
    [
      'Azure’s 400',
      error(400, 'Filtered under the content management policy.', { code: 'content_filter' }),
      /content filter/,
    ],
    ['a 200 with an error', error(200, 'The input was flagged', { code: 403 }), /content filter/],
    [
      'a 400 that repeats the input',
      { status: 400, body: { detail: [{ msg: 'Too long', input: 'unknown model, credit balance' }] } },
      /400: "Too long"/,
    ],
    ['a model’s refusal', message({ content: null, refusal: 'I cannot help.' }), /model refused/],
    ['a web page', { body: '<title>Just a moment</title>' }, /did not answer as a chat completions API/],
  ])('%s about one criterion costs that verdict', async (_, reply, problem) => {
    for (const criteriaPerCall of problem.source.includes('chat') ? [1] : [1, 3]) {
      const { judge } = connect((request) => (criteriaIn(request).includes('bad') ? reply : byFirstLetter(request)), {
        criteriaPerCall,
      });
      expect(await judge(about('A', 'bad', 'y', 'n'))).toEqual([
        { problem: expect.stringMatching(problem) },
        { met: true },
        { met: false },
      ]);
    }
  });

  test('a provider’s failure inside a 200 is tried again', async () => {
    const failures = [
      error(200, 'Provider returned error', { code: 502 }),
      says('', { error: { code: 429, message: 'Busy' } }),
    ];
    const { judge } = connect((_, count) => failures[count - 1] ?? YES);
    expect((await onFakeClock(judge)).result).toEqual([{ met: true }]);
  });

  test.each([
    error(400, 'Your credit balance is too low to access the Anthropic API.', { type: 'invalid_request_error' }),
    error(402, 'Add more.'),
    error(403, 'Key limit exceeded'),
    error(429, 'Over quota', { code: 'insufficient_quota' }),
    error(200, 'Add more.', { code: 402 }),
  ])('spent credit with $status stops the work as such, and what waited is not sent', async (reply) => {
    const { judge, requests } = connect(() => reply, { concurrency: 2 });
    await expect(judge(about('A', ...range(20).map(String)))).rejects.toBeInstanceOf(Spent);
    expect(requests).toHaveLength(2);
  });

  test('only Anthropic is told that the call is from a page', async () => {
    const sent = async (address, origin) => {
      const { judge, requests } = connect(() => YES, { address }, { origin });
      await judge();
      return requests[0].headers['anthropic-dangerous-direct-browser-access'];
    };
    const [{ address }, page] = [PRESETS.anthropic, 'https://lab.test'];
    expect([await sent(address, page), await sent(address, undefined), await sent('https://judge.test', page)]).toEqual(
      ['true', undefined, undefined],
    );
  });

  test('Azure keeps its version, and gets the key in its own header', async () => {
    const url = 'https://judge.test/openai/deployments/mine/chat/completions?api-version=2024-10-21';
    const { check, requests } = connect(() => YES, { address: `${url}&api-key=${KEY}`, model: 'mine' });
    await check();
    expect([requests[0].url, requests[0].headers]).toEqual([
      url,
      { 'content-type': 'application/json', 'api-key': KEY },
    ]);
  });

  test('a missing key is not called a refused one, and a provider is not asked without one', async () => {
    await expect(connect(() => error(401, 'No.'), { key: '' }).judge()).rejects.toThrow(
      'needs a key, and none was given',
    );
    const { check, requests } = connect(() => YES, { address: PRESETS.openai.address, key: '' });
    await expect(check()).rejects.toThrow('OpenAI needs a key; set OPENAI_API_KEY.');
    expect(requests).toEqual([]);
  });

  test.each([
    ['http://192.168.1.9:9/v1', /Local network access/],
    ['http://judge.local:9/v1', /Local network access/],
    ['http://10.judge.test/v1', /mixed content/],
  ])('from an HTTPS page, a failed call to %s is explained', async (address, cause) => {
    const network = { origin: 'https://lab.test', fetch: () => Promise.reject(new TypeError('Failed to fetch')) };
    const judges = new ModelClients(undefined, network, memoryStore()).judges(connect(() => YES, { address }).server);
    await expect(testJudges(judges, network, createJob().signal)).rejects.toThrow(cause);
  });
});
