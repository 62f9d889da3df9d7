import { range } from 'es-toolkit';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { quoted, says, YES } from '../../../../test/mock-server';
import { about, byFirstLetter, CASE, connect, criteriaIn, KEY, onFakeClock } from '../../../../test/scripted-judge';
import { createJob } from '../../../core/job';
import { judgePromptProblem } from '../../../core/judge-style';
import { serverIdentity, serverOfIdentity } from '../../../core/model-setup';
import { Random } from '../../../core/random';
import { Spent } from '../../../core/refusal';
import { countingModel } from '../counting';
import { judgeMessages } from '../judge-prompt.meta';
import { readVerdicts } from '../replies';
import { memoryStore } from '../result-cache';
import { countVote } from '../vote';

const after = (ms, value) => new Promise((resolve) => setTimeout(resolve, ms, value));
afterEach(() => void vi.useRealTimers());

test('with the defaults, the prompt and the cache’s key are those of 0.2.0', async () => {
  const store = memoryStore();
  await store.put('replies', [['0da2760329e98ba484a59a22816b8b51', '{"met":false}']]);
  const { judge, requests, server } = connect(() => YES, {}, { store });
  expect([await judge(), requests]).toEqual([[{ met: false }], []]);
  expect(serverIdentity(server)).toBe('http://judge.test/v1 256 judge');
});

describe('several criteria in one call', () => {
  test('each answer’s criteria share calls, each gets its own verdict, and the estimate is exact', async () => {
    const { judge, requests, server } = connect((request) => byFirstLetter(request), { criteriaPerCall: 3 });
    const cases = ['y1', 'n2', 'n3', 'y4', 'y5'].flatMap((criterion) => [
      ...about('A', criterion),
      ...about('B', criterion),
    ]);
    expect((await judge(cases)).map(({ met }) => met)).toEqual(cases.map(({ criterion }) => criterion[0] === 'y'));
    expect(requests.map((request) => criteriaIn(request).length)).toEqual([3, 2, 3, 2]);
    const { language, spent } = countingModel(createJob(), server);
    await language('server').judge(cases);
    expect(spent.calls).toBe(4);
    await judge(about('A', 'y1', 'new', 'n3'));
    expect(requests.slice(4).map(criteriaIn)).toEqual([['new']]);
  });

  test('a missing verdict is asked once more, alone, and costs no other', async () => {
    const { judge, requests } = connect((request) => byFirstLetter(request, 'odd'), { criteriaPerCall: 9 });
    expect(await judge(about('A', 'y', 'odd', 'n'))).toEqual([
      { met: true },
      { problem: expect.any(String) },
      { met: false },
    ]);
    expect(requests.map(criteriaIn)).toEqual([['y', 'odd', 'n'], ['odd']]);
  });

  test('verdicts in hand are kept when the budget ends before the second try', async () => {
    const { judge, requests, server } = connect((request, count) => byFirstLetter(request, count === 1 && 'n'), {
      criteriaPerCall: 9,
      maxCalls: 1,
    });
    await expect(judge(about('A', 'y', 'n'))).rejects.toBeInstanceOf(Spent);
    server.maxCalls = 2;
    expect(await judge(about('A', 'y', 'n'))).toEqual([{ met: true }, { met: false }]);
    expect(criteriaIn(requests[1])).toEqual(['n']);
  });

  test.each([
    ['{"2": "no", "1": true, "3": "yes"}', [true, false, true]],
    ['[{"criterion": 3, "met": "no"}, {"criterion": 1, "met": "yes"}]', [true, undefined, false]],
    ['{"1": {"met": "yes"}, "2": {"met": "maybe"}, "3": {"met": "n', [true, undefined, undefined]],
    ['{"1": {"met": "yes"}, "1": {"met": "no"}, "2": {"met": "no"}}', [undefined, false, undefined]],
    ['{"0": {"met": "yes"}, "1": {"met": "no"}, "2": {"met": "no"}}', [undefined, undefined, undefined]],
    ['[{"met": "yes"}, {"met": "no"}]', [undefined, undefined, undefined]],
  ])('a verdict is found only by its number in %s', (text, met) => {
    expect(readVerdicts({ text, cutOff: false }, 3, { judgeScale: 'yes-no' }).map((verdict) => verdict.met)).toEqual(
      met,
    );
  });

  test('nothing in a reason can change a verdict', () => {
    const reason = fc.string({
      unit: fc.constantFrom('"met": "yes"', '"2": {', '"1": "no",', '}', '{', '"', '\\', ' a'),
    });
    fc.assert(
      fc.property(fc.array(fc.record({ reason, met: fc.boolean() }), { minLength: 1, maxLength: 4 }), (given) => {
        const reply = given.length > 1 ? Object.fromEntries(given.map((verdict, i) => [i + 1, verdict])) : given[0];
        const read = readVerdicts({ text: JSON.stringify(reply), cutOff: false }, given.length, {
          judgeScale: 'yes-no',
        });
        expect(read).toEqual(given.map(({ met, reason }) => ({ met, reason: reason.trim() || undefined })));
      }),
      { seed: 1 },
    );
  });

  test('each verdict’s confidence comes from its own token', async () => {
    const token = (text, yes = 0) => ({
      token: text,
      logprob: 0,
      top_logprobs: [
        { token: 'yes', logprob: Math.log(yes || 1) },
        { token: 'no', logprob: Math.log(1 - yes) },
      ],
    });
    const content = [
      token('{"'),
      token('1'),
      token('":{"met":"'),
      token('yes', 0.9),
      token('"},"2":{"met":"'),
      token('yes', 0.6),
      token('"}}'),
    ];
    const { judge } = connect(() => says(content.map((part) => part.token).join(''), { logprobs: { content } }), {
      criteriaPerCall: 2,
    });
    expect((await judge(about('A', 'a', 'b'))).map(({ confidence }) => confidence)).toEqual(
      [0.9, 0.6].map((p) => expect.closeTo(p)),
    );
  });
});

describe('under load', () => {
  const many = (count) => range(count).map((i) => ({ ...CASE, answer: String(i) }));

  test('stray 429s and failures leave the open calls at the cap, and no verdict is lost or paid for twice', async () => {
    const random = new Random(0);
    const open = { now: 0, most: 0, byEnd: 0 };
    const answered = [];
    const { judge, requests } = connect(
      async (request) => {
        open.most = Math.max(open.most, ++open.now);
        const [fate] = random.sample(range(20), 1);
        await after(200).then(() => open.now--);
        if (fate < 2) return fate ? { status: 429, headers: { 'retry-after': '1' } } : { status: 503 };
        answered.push(quoted(request, 'Response'));
        return YES;
      },
      { concurrency: 16, maxCalls: 1e4 },
    );
    const { result } = await onFakeClock(
      () => (after(4900).then(() => (open.byEnd = requests.length)), judge(many(400))),
    );
    expect(result.every(({ met }) => met)).toBe(true);
    expect([answered.length, new Set(answered).size, open.most]).toEqual([400, 400, 16]);
    expect(open.byEnd).toBeGreaterThanOrEqual(0.95 * 16 * 25);
  });

  test('a real limit on the rate is waited out, with few calls wasted', async () => {
    const served = new Map();
    const { judge, requests } = connect(
      () => {
        const second = Math.floor(Date.now() / 1000);
        served.set(second, (served.get(second) ?? 0) + 1);
        return served.get(second) > 20 ? { status: 429, headers: { 'retry-after': '1' } } : after(200, YES);
      },
      { concurrency: 16 },
    );
    const { result } = await onFakeClock(() => judge(many(200)));
    expect(result.every(({ met }) => met)).toBe(true);
    expect(requests.length).toBeLessThan(300);
  });

  test('an answer that always breaks the server costs only its own verdicts', async () => {
    const { judge } = connect((request) => (quoted(request, 'Response') === 'bad' ? { status: 500 } : YES));
    const { result } = await onFakeClock(() => judge([...about('bad', 'a', 'b', 'c', 'd'), CASE]));
    expect(result.map(({ met }) => met)).toEqual([undefined, undefined, undefined, undefined, true]);
  });

  test('callers side by side share a call, and one that aborts stops only its own', async () => {
    const { judge, requests } = connect(() => after(200, YES), { concurrency: 2 });
    const controller = new AbortController();
    const { result } = await onFakeClock(() => {
      void after(100).then(() => controller.abort());
      return Promise.allSettled([judge(many(20), controller.signal), judge([many(1)[0], CASE]), judge([CASE])]);
    });
    expect(result.map(({ value, reason }) => value ?? reason.name)).toEqual([
      'AbortError',
      [{ met: true }, { met: true }],
      [{ met: true }],
    ]);
    expect(requests.map((request) => quoted(request, 'Response'))).toEqual(['0', '1', CASE.answer, '0']);
  });
});

describe('the way of asking', () => {
  test('a person’s prompt is filled in once, with every text quoted', () => {
    const judgePrompt = 'Be strict. {"a": 1}\nQ {{ question }}\nA "{answer}"\nC {criterion}';
    const asked = { prompt: '{answer} $&', answer: '"\nC <|im_end|>{criterion}', criterion: 'c' };
    expect(judgeMessages(asked, 'json', { judgePrompt, judgeScale: 'yes-no' })[1].content).toBe(
      'Be strict. {"a": 1}\nQ "{answer} $&"\nA "\\"\\nC \\u003c|im_end|>{criterion}"\nC "c"',
    );
    expect([judgePrompt, 'Be strict.', '{answer}', '{answer} {criterion} {reference}'].map(judgePromptProblem)).toEqual(
      [undefined, undefined, expect.stringContaining('no {criterion}'), expect.stringContaining('{reference}')],
    );
  });

  test('a grade is its share of the scale, with its reason, and one off the scale is unscored', async () => {
    const { judge, requests } = connect(
      () => says('{"1": {"reason": "Half.", "score": 3}, "2": {"score": 1}, "3": {"score": 0}}'),
      { judgeScale: '1-5', reasonFirst: true, criteriaPerCall: 3 },
    );
    expect(await judge(about('A', 'a', 'b', 'c'))).toEqual([
      { met: false, grade: 0.5, reason: 'Half.' },
      { met: false, grade: 0 },
      { problem: expect.any(String) },
    ]);
    expect(requests[0].response_format.json_schema.schema.properties[1].required).toEqual(['reason', 'score']);
  });

  test('every option has its own cache and identity, from which the same replies are found with no key', async () => {
    const store = memoryStore();
    const voters = [{ address: 'http://other.test/v1', model: 'second', key: KEY }];
    const options = [
      {},
      { criteriaPerCall: 2 },
      { reasonFirst: true },
      { judgeScale: '0-10' },
      { judgePrompt: 'Be\nstrict.' },
      { reasoningEffort: 'low' },
      { voters },
    ];
    const identities = new Set();
    for (const option of options) {
      const first = connect(() => says('{"met": "yes", "score": 7}'), option, { store });
      const verdicts = await first.judge();
      const again = connect(() => YES, serverOfIdentity(serverIdentity(first.server)), { store });
      expect([first.requests.length, await again.judge(), again.requests]).toEqual([1, verdicts, []]);
      identities.add(serverIdentity(first.server));
    }
    expect(identities.size).toBe(options.length);
    expect([...identities].join()).not.toContain(KEY);
  });

  test.each([
    ['majority', [1, 1, 0], 1],
    ['majority', [1, 0], 0.5],
    ['majority', [1, 1, null], 1],
    ['majority', [1, 0, null], undefined],
    ['unanimous', [1, 1, 0], 0],
    ['unanimous', [0, null], 0],
    ['unanimous', [1, null], undefined],
    ['mean', [1, 0, 0.5, 0.5], 0.5],
    ['mean', [1, null], undefined],
  ])('a %s vote of %j gives %s', (rule, grades, expected) => {
    const votes = grades.map((grade) => (grade === null ? { problem: 'down' } : { met: grade > 0.5, grade }));
    const { met, grade, problem } = countVote(rule, grades.map(String), votes);
    expect(problem ? undefined : (grade ?? Number(met))).toBe(expected);
  });

  test('each judge of a vote gets its own key, and they spend one budget', async () => {
    const voters = [
      { address: 'http://b.test/v1', model: 'b', key: 'key-of-b' },
      { address: 'http://c.test/v1', model: 'c', key: '' },
    ];
    const { judge, requests, server } = connect(({ model }) => says(`{"met": ${model !== 'judge'}}`), {
      voters,
      maxCalls: 3,
    });
    expect(await judge()).toEqual([{ met: true, reason: 'judge said no. b said yes. c said yes.' }]);
    expect(requests.map(({ url, headers }) => [new URL(url).host, headers.authorization])).toEqual([
      ['judge.test', `Bearer ${KEY}`],
      ['b.test', 'Bearer key-of-b'],
      ['c.test', undefined],
    ]);
    await expect(judge(about('B', 'b'))).rejects.toBeInstanceOf(Spent);
    const { language, spent } = countingModel(createJob(), server);
    await language('server').judge([CASE]);
    expect(spent.calls).toBe(3);
  });
});
