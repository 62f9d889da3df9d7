// Every server here is a function in place of fetch, so a provider's address is never contacted.
import { vi } from 'vitest';
import { says } from './mock-server';
import { createJob } from '../src/core/job';
import { SERVER_SETTINGS } from '../src/core/model-setup';
import { resolveSettings } from '../src/core/settings';
import { ModelClients } from '../src/models/services';
import { memoryStore } from '../src/models/llm/result-cache';
import { testJudges } from '../src/models/llm/server/connection-test';

export const KEY = 'sk-test-0123456789';
export const CASE = { prompt: 'Why?', answer: 'Because.', criterion: 'Gives a reason' };
export const about = (answer, ...criteria) => criteria.map((criterion) => ({ ...CASE, answer, criterion }));
export const criteriaIn = ({ messages }) =>
  [...messages[1].content.matchAll(/^Criterion(?: \d+)?: (".*")$/gm)].map(([, text]) => JSON.parse(text));
/** A criterion is met if it starts with "y". */
export function byFirstLetter(request, skip?) {
  const verdicts = criteriaIn(request).map((text) =>
    text === skip ? undefined : { met: /^y/.test(text) ? 'yes' : 'no' },
  );
  return says(
    JSON.stringify(verdicts.length > 1 ? Object.fromEntries(verdicts.map((v, i) => [i + 1, v])) : verdicts[0]) ?? '?',
  );
}
export function connect(script, changes = {}, { origin = undefined, store = memoryStore() } = {}) {
  const requests = [];
  const fetch = async (url, { body, headers, signal }) => {
    if (!body) return new Response('{"data": []}');
    const request = { ...JSON.parse(body), url, headers };
    const aborted = new Promise((_, reject) => signal.addEventListener('abort', reject));
    const reply = await Promise.race([script(request, requests.push(request)), aborted]);
    return new Response(typeof reply.body === 'string' ? reply.body : JSON.stringify(reply.body), reply);
  };
  const clients = new ModelClients(undefined, { fetch, origin }, store);
  const server = {
    ...resolveSettings(SERVER_SETTINGS),
    address: 'http://judge.test/v1',
    model: 'judge',
    key: KEY,
    ...changes,
  };
  const judge = (cases = [CASE], signal = undefined) =>
    clients
      .services({ server }, () => createJob(undefined, signal))
      .language('server')
      .judge(cases);
  const check = () => testJudges(clients.judges(server), clients.network, createJob().signal);
  return { requests, server, judge, check, notes: () => clients.usageOf(server).notes.join(' ') };
}

/** Waits pass at once, on a clock of their own. */
export async function onFakeClock(work) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] });
  const start = Date.now();
  let ended = false;
  const result = work().finally(() => (ended = true));
  while (!ended) await vi.advanceTimersByTimeAsync(20);
  return { result: await result, seconds: (Date.now() - start) / 1000 };
}
