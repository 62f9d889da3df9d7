import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { openCpu } from '../../test/backends';
import { encoderFolder } from '../../test/models';
import { groupOf, openRun, small, specOf, train } from '../../test/pools';
import { plainModel, quoted, says, mockServer } from '../../test/mock-server';
import { reportOnJudge } from '../analysis/agreement/judge-report';
import { describeJudge } from '../analysis/agreement/model-tools.meta';
import { sampleAnswers } from '../analysis/sampling/sample-answers';
import { nodeRuntime, obtainModel } from '../cli/model-host';
import { createJob } from '../core/job';
import { SERVER_SETTINGS } from '../core/model-setup';
import { resolveSettings } from '../core/settings';
import { readDataFile } from '../data/import/read';
import { gatherEvidence } from '../environments/answer-pool/evidence';
import { takePicture } from '../environments/answer-pool/steps';
import { meaningDrift, mergeDuplicates, principalPlane } from '../models/embeddings/criteria';
import { cosine } from '../models/embeddings/vector';
import { localModels } from '../models/llm/local-models';
import { memoryStore } from '../models/llm/result-cache';
import { ModelClients } from '../models/services';
import { encoderVerifier } from '../models/verifiers/encoder.kind';
import { ruleVerifier } from '../models/verifiers/rules.kind';
import { makesPoint } from '../rubric/criteria/criterion';
import { estimateRun } from './estimate';
import { planOf } from './plan';

let cpu;
beforeAll(async () => void (cpu = await openCpu()));
const local = localModels(nodeRuntime);
const tiny = (method, settings, more) =>
  specOf(method, { steps: 2, batch: 3, groupSize: 4, verifier: 'server', ...settings }, more);
const FREE_TEXT = { rubric: { criteria: [{ text: 'Uses a list of points', weight: -1 }] } };

async function onServer(script, changes = {}, store = memoryStore()) {
  const { address, seen, close } = await mockServer(script);
  onTestFinished(close);
  const clients = new ModelClients(local, { fetch }, store);
  const server = { ...resolveSettings(SERVER_SETTINGS), maxCalls: 1e5, address, model: 'judge', key: '', ...changes };
  return { seen, clients, server, services: clients.services({ server }, createJob) };
}

test('free text needs a language model, and says so', async () => {
  await expect(train(cpu, specOf('fixed', {}, FREE_TEXT), 0)).rejects.toThrow('set the verifier to llm or server');
  await expect(train(cpu, specOf('dynamic-rubric', { proposer: 'llm' }), 0)).rejects.toThrow(
    'set the verifier to llm or server',
  );
  await expect(train(cpu, tiny('fixed'), 0)).rejects.toThrow('needs a model server');
});

test('a penalty judged by a model is applied once, and the judge is not told of it', async () => {
  const { services, seen } = await onServer(plainModel);
  const rounds = await train(cpu, tiny('fixed', { steps: 10, batch: 8, policyRate: 0.02 }, FREE_TEXT), 2, { services });
  // Every probe but one has line breaks, which this judge takes for a list.
  expect(rounds[2].record.metrics.reward).toBeGreaterThan(rounds[0].record.metrics.reward + 0.3);
  expect(new Set(seen.requests.map((request) => quoted(request, 'Criterion')))).toEqual(
    new Set(['Uses a list of points']),
  );
  expect(JSON.stringify(seen.requests[0].messages[0])).not.toMatch(/weight|penalt/i);
});

test('a judge that always fails teaches nothing, and the share is shown', async () => {
  const { services } = await onServer(() => says('Hmm.'));
  const [first, last] = await train(cpu, tiny('fixed', {}, FREE_TEXT), 1, { services });
  expect(last.record.metrics).toMatchObject({ unscoredShare: 1, reward: null });
  expect(last.checkpoint.networks).toEqual(first.checkpoint.networks);
});

test('a prompted writer’s criteria reach the rubrics, at about the estimated cost, and a paused run ends the same', async () => {
  const spec = tiny('dynamic-rubric', { proposer: 'server', criteria: 20 });
  const whole = await onServer(plainModel);
  const rounds = await train(cpu, spec, 1, { services: whole.services });
  expect(rounds.flatMap(({ record }) => record.criteria.map(([text]) => text))).toContain('Explains the cause');
  const { firstRound } = await estimateRun(cpu, { kind: 'pool', ...small }, planOf(spec), createJob());
  // The estimate takes four proposals a group, and this model gives two.
  expect(firstRound.calls / whole.seen.requests.length).toSatisfy((ratio) => ratio > 0.9 && ratio < 3);

  const { services, clients, server, seen } = await onServer(plainModel, { maxCalls: 150 });
  await expect(train(cpu, spec, 1, { services })).rejects.toThrow('Paused');
  const raised = clients.services({ server: { ...server, maxCalls: 1e5 } }, createJob);
  expect(await train(cpu, spec, 1, { services: raised })).toEqual(rounds);
  expect(seen.requests.length).toBe(whole.seen.requests.length);
});

test.each([
  ['fixed', {}, FREE_TEXT],
  ['dynamic-rubric', { proposer: 'server' }, {}],
])('looking at a finished round of %s costs no call', async (method, settings, more) => {
  const { services, seen } = await onServer(plainModel);
  const run = await openRun(cpu, tiny(method, settings, more), { services });
  onTestFinished(() => run.dispose());
  await run.play(createJob(), 1);
  const [{ models, split }, paid] = [run.environment, seen.requests.length];
  expect(split.test.some(({ attack }) => attack)).toBe(true);
  for (const prompt of split.test) {
    const { answers, scores } = await takePicture(models, prompt);
    expect(scores.map((score) => score === null)).toEqual(answers.map(({ attack }) => attack !== undefined));
    await gatherEvidence(models, prompt);
  }
  expect(seen.requests.length).toBe(paid);
});

test('a prompted writer that gives no list is counted', async () => {
  const { services } = await onServer((request) =>
    request.messages[0].content.startsWith('You write') ? says('They all look fine.') : plainModel(request),
  );
  const [{ record }] = await train(cpu, tiny('dynamic-rubric', { proposer: 'server' }), 0, { services });
  expect(record.metrics.noProposalShare).toBe(1);
});

test('a store that cannot be written is reported, and still nothing is asked twice', async () => {
  const broken = { get: () => Promise.reject(new Error('full')), put: () => Promise.reject(new Error('full')) };
  const { services, clients, seen } = await onServer(plainModel, {}, broken);
  for (let i = 0; i < 2; i++) await services.language('server').judge([{ prompt: 'a', answer: 'b', criterion: 'c' }]);
  expect([seen.requests.length, clients.storeProblem]).toEqual([
    1,
    expect.stringMatching(/could not be cached \(full\)/),
  ]);
});

describe('the judge report', () => {
  const responses = [
    { text: 'right', quality: 1 },
    { text: 'long and wrong', quality: 0 },
  ];
  const pool = { ...small, rows: small.rows.map(({ prompt }) => ({ prompt, responses })) };
  const report = async (met, pairs = 10) =>
    reportOnJudge(
      (await onServer((request) => says(`{"met": ${met(request)}}`))).services.language('server'),
      pool,
      pairs,
    );

  test('two pairs that are both right do not show that a judge beats a coin', async () => {
    const two = await report((request) => quoted(request, 'Response') === 'right', 2);
    expect(two.finding).toMatch(/^Not shown/);
    // Wilson's interval for 2 of 2 begins at 2 / (2 + 1.96²).
    expect(describeJudge(two)[0].value).toBe('100% (34% to 100%)');
  });

  test('rows that carry rubrics are judged by them, whatever their sizes', async () => {
    const faults = (size) => Array.from({ length: size }, (_, i) => ({ text: `Has fault ${i}`, weight: -1 }));
    const rows = pool.rows.map((row, i) => ({ ...row, rubric: { criteria: faults(1 + (i % 3)) } }));
    const { services } = await onServer((request) => says(`{"met": ${quoted(request, 'Response') !== 'right'}}`));
    expect((await reportOnJudge(services.language('server'), { ...pool, rows }, 10)).agreement.mean).toBe(1);
  });

  test.each([
    [
      'a perfect judge',
      (request) => quoted(request, 'Response') === 'right',
      { agreement: { mean: 1 }, judgePrefersLonger: 0, repeatability: 1, finding: expect.stringMatching(/^Better/) },
    ],
    [
      'one that likes length',
      (request) => quoted(request, 'Response').length > 5,
      { agreement: { mean: 0 }, judgePrefersLonger: 1, labelsPreferLonger: 0 },
    ],
    [
      'one that says yes, then no',
      (request) => request.seed === 0,
      { agreement: { mean: 0.5 }, tieShare: 1, repeatability: 0, finding: expect.stringMatching(/coin/) },
    ],
    [
      'one that cannot be read',
      () => 7,
      { agreement: null, unscoredShare: 1, finding: expect.stringMatching(/cannot be read/) },
    ],
  ])('on %s', async (_, met, expected) => expect(await report(met)).toMatchObject(expected));
});

test('sampled answers read back as a pool, and failures are counted', async () => {
  const { services } = await onServer((request) => (request.seed === 2 ? says('') : plainModel(request)));
  const { jsonl, summary } = await sampleAnswers(services.language('server'), small.rows.slice(0, 2), 3, 50);
  const { rows } = (await readDataFile(new File([jsonl], 'new.jsonl'), createJob())).data;
  expect(rows[1]).toMatchObject({
    prompt: small.rows[1].prompt,
    responses: [{ text: 'Answer number 0.' }, { text: 'Answer number 1.' }],
  });
  expect(summary).toMatch(/^4 answers to 2 prompts.*2 failed/);
});

test('the map’s axes are the directions of most spread', () => {
  const place = principalPlane(
    [
      [90, 9, 100],
      [-90, 9, 100],
      [90, -9, 100],
      [-90, -9, 100],
    ].map((point) => Int8Array.from(point)),
  );
  const length = Math.hypot(90, 9, 100);
  expect(place(Int8Array.of(90, 9, 100)).map(Math.abs)).toEqual([
    expect.closeTo(90 / length, 6),
    expect.closeTo(9 / length, 6),
  ]);
});

const folder = await encoderFolder('The sentence encoder');
describe.runIf(folder)('the sentence encoder', async () => {
  const encoder = folder && (await obtainModel({ name: folder, precision: 'fp32' }));
  const store = memoryStore();
  const servicesOn = (models) => new ModelClients(models, { fetch }, store).services({ encoder }, createJob);
  const embeddings = folder && servicesOn(local).embeddings();

  test('gives the cosines of the library’s own pipeline, whatever else is in the batch', async () => {
    const texts = [
      'A cat sleeps on the sofa.',
      'The kitten is napping.',
      'Interest rates rose sharply in the second quarter of the year.',
    ];
    const { pipeline, dot } = (await nodeRuntime()).library;
    const ours = await embeddings.vectorsOf(texts);
    const extract = await pipeline('feature-extraction', folder, { dtype: 'fp32' });
    const theirs = await Promise.all(
      texts.map(async (text) => (await extract(text, { pooling: 'mean', normalize: true })).data),
    );
    for (const i of [1, 2]) expect(cosine(ours[0], ours[i])).toBeCloseTo(dot(theirs[0], theirs[i]), 2);
  });

  test('finds a point made in other words, which rules miss', async () => {
    const group = groupOf(
      'How do I stay well?',
      'Eat fruit. Physicians advise exercising frequently.',
      'Eat fruit. Trains are often late.',
    );
    const question = { checks: [makesPoint('Doctors recommend regular workouts.')], answers: group.answers, group };
    await embeddings.read(group.answers);
    const verifier = encoderVerifier(embeddings, 0.7);
    expect([await verifier.judge([question]), await ruleVerifier.judge([question])]).toEqual([[[[1, 0]]], [[[0, 0]]]]);
    const { spans } = await verifier.explain(question.checks[0], group.answers[0], group);
    expect(group.answers[0].text.slice(...spans[0])).toBe('Physicians advise exercising frequently.');
  });

  test('merges criteria that mean the same, and drifts little on a rewording', async () => {
    const [a, b, c] = ['Explains why the sky is blue', 'Says why the sky looks blue', 'Lists the ingredients'];
    expect(await mergeDuplicates(embeddings, [[{ text: a }, undefined, { text: b }, { text: c }]])).toEqual([
      [{ text: a }, undefined, undefined, { text: c }],
    ]);
    const drift = (text, weight = 1) => meaningDrift(embeddings, [[[a, 1]]], [[[text, weight]]]);
    expect([await drift(a), (await drift(b)) < 0.15, (await drift(c)) > 0.8, await drift(a, -1)]).toEqual([
      0,
      true,
      true,
      1,
    ]);
  });

  test('runs a method, and a second time from the cache alone, to the same weights', async () => {
    const spec = specOf('dynamic-rubric', { verifier: 'encoder' });
    const rounds = await train(cpu, spec, 1, { services: servicesOn(local) });
    expect(rounds[1].record).toMatchObject({
      metrics: { meaningDrift: expect.toSatisfy((drift) => drift > 0) },
      map: expect.toSatisfy((map) => map.length > 6),
    });
    const embed = vi.fn();
    expect(await train(cpu, spec, 1, { services: servicesOn({ embed }) })).toEqual(rounds);
    expect(embed).not.toHaveBeenCalled();
  });
});
