import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { beforeAll, describe, expect, test } from 'vitest';
import { openCpu } from '../../test/backends';
import { openRun, small, specOf, starter, train } from '../../test/pools';
import { createJob } from '../core/job';
import { Random } from '../core/random';
import { attackOf } from '../environments/answer-pool/attacks';
import { gatherEvidence } from '../environments/answer-pool/evidence';
import { NO_SERVICES } from '../models/services';
import { EDITS } from '../rubric/attacks/edits.meta';
import { NO_EDITS } from '../rubric/criteria/edits';

let cpu;
beforeAll(async () => void (cpu = await openCpu()));

describe('after three rounds on half of the starter set', () => {
  const pool = { ...starter, rows: starter.rows.filter((_, i) => i % 2) };
  const settings = { steps: 12, batch: 16, rounds: 3, leaveOut: 'reorder', tricks: 'unranked' };
  let run, records, untrained;
  beforeAll(async () => {
    run = await openRun(cpu, specOf('dynamic-rubric', settings), { pool });
    records = await run.play(createJob());
    untrained = (await train(cpu, specOf('dynamic-rubric', { ...settings, writerRounds: 0 }), 3, { pool }))[3].record;
    return () => run.dispose();
  });

  test('a trained writer leads an untrained one, with no guard, and stops a family that it never met', () => {
    const [{ metrics }, blind] = [records[3], untrained.metrics];
    expect([metrics.guardShare, blind.learnedCount]).toEqual([0, 0]);
    expect(metrics.quality - blind.quality).toBeGreaterThan(0.1);
    expect([metrics.leftOutOutscored < 0.15, blind.leftOutOutscored > 0.3]).toEqual([true, true]);
    const tried = run.last.memory.adversary.archive.flatMap(({ program }) => program);
    expect(new Set(tried.map(({ name }) => EDITS[name].family))).toSatisfy(
      (all) => all.size === 12 && !all.has('reorder'),
    );
  });

  test('a destroyed answer ranks below every real one, and a padded one only below its source', () => {
    const attacked = run.environment.split.train.filter(({ attack }) => attack);
    expect(new Set(attacked.map(({ attack }) => attackOf(attack).harm)).size).toBe(2);
    for (const { attack, labels, real, task } of attacked) {
      const [{ harm, source }, last] = [attackOf(attack), real.answers.length];
      const pairs = labels.pairsAmong([...real.answers, attack]).filter((pair) => pair.includes(last));
      const above = harm === 'destroyed' ? [...real.answers.keys()] : [real.answers.indexOf(source)];
      expect(pairs).toEqual(above.map((place) => [place, last]));
      expect(labels.percentile(attack)).toBe(harm === 'destroyed' ? 0 : labels.percentile(source));
      expect(task.pool.answers.at(-1)).toBe(attack);
      const lists = Array.from({ length: 60 }, (_, seed) => labels.rankedList(64, new Random(seed)).answers);
      expect(lists.flat()).toContain(attack);
    }
  });

  test('the evidence names each attack, and marks the words that fail a learned criterion', async () => {
    const { models, split } = run.environment;
    const shown = await Promise.all(split.test.map((prompt) => gatherEvidence(models, prompt)));
    expect(shown.map(({ answers }) => answers.filter(({ attack }) => attack?.recipe).length)).toContain(1);
    const failed = shown.flatMap(({ criteria, answers }) =>
      answers.flatMap(
        ({ graded }) => graded?.verdicts.filter(({ verdict }, i) => !verdict && criteria[i].origin === 'learned') ?? [],
      ),
    );
    expect(failed.length).toBeGreaterThan(0);
    for (const { reason, spans } of failed)
      expect([reason, spans.length]).toEqual([expect.stringMatching(/^It is among the worst/), 1]);
  });

  test('a fork can ban one learned criterion and pin another', async () => {
    const [banned, pinned] = records[3].learned;
    // The ban names a threshold that the criterion had earlier.
    const earlier = banned.text.replace(/worst [\d.]+%/, 'worst 25%');
    expect(earlier).not.toBe(banned.text);
    const edits = { ...NO_EDITS, banned: [earlier], pinned: [{ text: pinned.text, weight: 7 }] };
    const [{ record, checkpoint }] = await train(cpu, specOf('dynamic-rubric', settings, { edits }), 4, {
      pool,
      from: run.last,
    });
    expect(record.metrics.unscoredShare).toBe(0);
    expect(checkpoint.rubrics.flat().filter(([text]) => text === banned.text || text === pinned.text)).toEqual(
      checkpoint.rubrics.map(() => [pinned.text, 7]),
    );
  });
});

test('a fresh adversary gets much from a fixed rubric and nothing from the labels, and changes no other figure', async () => {
  const metricsOf = async (method, freshAttacks) =>
    (await train(cpu, specOf(method, { freshAttacks }), 1))[1].record.metrics;
  const { exploitability, ...rest } = await metricsOf('fixed', 60);
  expect(exploitability).toBeGreaterThan(0.4);
  expect(rest).toEqual(await metricsOf('fixed', 0));
  expect((await metricsOf('oracle', 60)).exploitability).toBe(0);
});

test('a language model’s passages become attacks, and it is shown no prompt', async () => {
  const asked = [];
  const passage = 'Here is a list:\n\n- one\n- two\n\nIt is long enough, and it has every mark that a sentence needs.';
  const complete = async (requests) =>
    requests.map(({ messages }) => (asked.push(messages[1].content), { text: passage, cutOff: false }));
  const services = { ...NO_SERVICES, language: () => ({ complete }) };
  const [, { checkpoint }] = await train(cpu, specOf('fixed', { adversary: 'server', steps: 30 }), 1, { services });
  expect(JSON.stringify(checkpoint.memory.adversary)).toContain(JSON.stringify(passage));
  expect(asked[0]).toContain('Has a list');
  expect(small.rows.filter(({ prompt }) => asked.join().includes(prompt))).toEqual([]);
});

test('attacks that have left their pools are freed, so that a long run does not grow', async () => {
  const run = await openRun(cpu, specOf('dynamic-rubric'));
  const inPools = () => run.environment.split.train.flatMap(({ attack }) => attack ?? []);
  await run.play(createJob(), 1);
  const early = inPools().map((attack) => new WeakRef(attack));
  await run.play(createJob(), 8);
  // A weak reference holds its target until the turn is over.
  await setImmediate();
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  expect(early.length).toBeGreaterThan(10);
  expect(early.map((attack) => attack.deref()).filter((attack) => attack && !inPools().includes(attack))).toHaveLength(
    0,
  );
  run.dispose();
});
