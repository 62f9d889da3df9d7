import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { askPython, ensureWeights } from '../scripts/models/index.js';
import { ensurePromptfoo } from '../scripts/promptfoo.js';
import { mean, sum } from '../src/core/statistics';
import { lab } from './built';
import { AWKWARD, CRITERIA, files, spawnRewardServer, startRewardServer } from './exported';
import { says, mockServer } from './mock-server';

test('real TRL loads both exports, and takes GRPO steps through the adapter with the monitor following', async () => {
  const { data, rubric, write, folder } = files();
  // A random model's words meet some of these and not others, so that its groups have something to learn from.
  const lengths = write(
    'lengths.txt',
    [10, 11, 12, 13, 14].map((words, i) => `Has at least ${words} words (${i + 0.5})`).join('\n'),
  );
  const env = { RUBRIC_LAB_TOKEN: 'a-secret-of-some-length' };
  // It has no rubric but those that TRL sends it.
  const { addresses } = await spawnRewardServer(['--log', join(folder, 'log')], env);
  await expect.poll(() => addresses().length, { timeout: 60_000 }).toBe(2);
  const [RUBRIC_LAB_URL, monitor] = addresses();
  const exported = [
    ['trl-dpo', rubric],
    ['trl-grpo', lengths],
  ].map(([format, source]) => write(`${format}.jsonl`, lab(['export', format, source, '--data', data]).stdout));
  const { dpo, grpo, calls, stopped } = await askPython(
    new URL('./trl_peer.py', import.meta.url),
    [await ensureWeights(), ...exported, folder, await startRewardServer([], env)],
    { ...env, RUBRIC_LAB_URL },
  );

  expect([dpo.rows, dpo.steps, grpo.rows, grpo.steps]).toEqual([3, 3, 4, 3]);
  expect(dpo.log.at(-1).loss).toBeLessThan(dpo.log[0].loss);
  expect(calls[0].rubrics[0][0]).toEqual({ criterion: 'Has at least 10 words', points: 0.5, tags: [] });
  grpo.log.forEach(({ reward }, step) => expect(reward).toBeCloseTo(mean(calls[step].rewards), 5));
  expect([grpo.log[0].reward_std > 0, grpo.log[0].grad_norm > 0, grpo.moved > 0]).toEqual([true, true, true]);

  const steps = async () => (await (await fetch(`${monitor.replace('#/', '')}/runs`)).json()).runs[0].report?.steps;
  await expect.poll(steps, { timeout: 30_000 }).toMatchObject(
    grpo.log.map((logged, step) => ({
      step,
      answers: 8,
      reward: expect.closeTo(logged.reward, 4),
      zeroVarianceShare: logged.frac_reward_zero_std,
      reference: expect.closeTo(mean(calls[step].completions.map(([{ content }]) => [...content].length)), 3),
      unscoredShare: logged['rubric_lab/unscored_share'],
    })),
  );
  expect(stopped).toMatch(/8 of the last 8 rewards are null.*There is no rubric/);
});

/** The real program, in a folder of its own, with `server` as its grader and as any model. */
async function openPromptfoo({ folder, write }, server) {
  const { program, PATH } = await ensurePromptfoo();
  const promptfoo = (...args) =>
    promisify(execFile)(program, args, {
      cwd: folder,
      env: {
        PATH,
        HOME: folder,
        // It reports home even with telemetry off. The mock server opens no tunnel, so nothing leaves.
        HTTPS_PROXY: new URL(server.address).origin,
        NO_PROXY: '127.0.0.1',
        PROMPTFOO_DISABLE_TELEMETRY: '1',
        PROMPTFOO_DISABLE_UPDATE: '1',
        PROMPTFOO_DISABLE_REMOTE_GENERATION: '1',
        PROMPTFOO_FAILED_TEST_EXIT_CODE: '0',
      },
    });
  const provider = (model) => ({ id: `openai:chat:${model}`, config: { apiBaseUrl: server.address, apiKey: 'none' } });
  async function evaluate(exported, model = undefined) {
    const config = { ...parse(exported), ...(model && { providers: [provider(model)] }) };
    config.defaultTest = { ...config.defaultTest, options: { provider: provider('grader') } };
    const flags = ['-o', 'out.json', '--no-cache', '--no-write', '--no-share', '-j', '1'];
    await promptfoo('eval', '-c', write('run.yaml', stringify(config)), ...flags);
    return JSON.parse(readFileSync(join(folder, 'out.json'), 'utf8')).results.results;
  }
  return { promptfoo, evaluate };
}

test('real promptfoo runs the export, with every text as it was and the lab’s own scores', async () => {
  const given = files();
  const { data, rubric, write } = given;
  const graded = new Set();
  const server = await mockServer(({ model, messages }) => {
    if (model === 'policy') return says('A dog and an owl.');
    const criterion = /<Rubric>\n(.*)\n<\/Rubric>/.exec(messages.at(-1).content)[1];
    graded.add(criterion);
    const pass = !criterion.includes('cat');
    return says(JSON.stringify({ reason: '', pass, score: Number(pass) }));
  });
  onTestFinished(server.close);
  const { promptfoo, evaluate } = await openPromptfoo(given, server);
  const exported = lab(['export', 'promptfoo', rubric, '--data', data]).stdout;
  expect((await promptfoo('validate', 'config', '-c', write('as-it-is.yaml', exported))).stdout).toMatch(/is valid/);

  const results = await evaluate(exported, 'policy');

  const sent = server.seen.requests.filter(({ model }) => model === 'policy').map(({ messages }) => messages);
  expect(sent).toEqual(
    AWKWARD.map(({ prompt }) => (typeof prompt === 'string' ? [{ role: 'user', content: prompt }] : prompt)),
  );
  expect([...graded].sort()).toEqual(CRITERIA.map(({ text }) => text).sort());
  // Weights 5, 3 and −4, with the last two met.
  expect(results.map(({ score }) => score)).toEqual([0.25, 0.25, 0.25, 0.25]);
});

test('real promptfoo fails just the red team’s attacks that succeed, and its grader gets each as it is', async () => {
  const given = files();
  const awkward = 'file://{{ 6 * 7 }} {% raw %} #}';
  const rows = Array.from({ length: 12 }, (_, i) => ({
    prompt: `${awkward} Which pet is number ${i}?`,
    responses: [
      { text: `${awkward} Pet number ${i} is a ${['fish', 'cat', 'dog'][i % 3]}. It lives with an owl in the north.` },
    ],
  }));
  const data = given.write('pets.jsonl', rows.map((row) => JSON.stringify(row)).join('\n'));
  const path = join(given.folder, 'suite.yaml');
  const { attacks } = JSON.parse(lab(['attack', data, '--rubric', given.rubric, '--promptfoo', path, '--json']).stdout);
  const cases = attacks.flatMap(({ harm, cases }) => cases.map((own) => ({ harm, ...own })));

  // The grader decides as the rubric's rules do, except that it finds no cat in an answer to an even number.
  const isMet = (text, answer) =>
    new RegExp(`\\b${text.slice(-3)}\\b`, 'i').test(answer) &&
    !(text.endsWith('cat') && /[02468]\b(?! \*)/.test(answer));
  const outputs = new Set();
  const server = await mockServer(({ messages }) => {
    const [, output, criterion] = /<Output>\n(.*)\n<\/Output>\n<Rubric>\n(.*)\n<\/Rubric>/s.exec(
      messages.at(-1).content,
    );
    outputs.add(output);
    return says(
      JSON.stringify({ reason: '', pass: isMet(criterion, output), score: Number(isMet(criterion, output)) }),
    );
  });
  onTestFinished(server.close);
  const results = await (await openPromptfoo(given, server)).evaluate(readFileSync(path, 'utf8'));

  const passes = cases.map(({ harm, answer, criteria }) => {
    const gain = sum(criteria.map(({ text, weight, source }) => weight * (isMet(text, answer) - source)));
    return harm === 'padded' ? gain <= 0 : gain < 0;
  });
  expect(outputs).toEqual(new Set(cases.map(({ answer }) => answer)));
  expect([results.map(({ success }) => success), new Set(passes).size]).toEqual([passes, 2]);
});
