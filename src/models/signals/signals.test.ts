import { describe, expect, test } from 'vitest';
import { groupOf, starter } from '../../../test/pools';
import { Random } from '../../core/random';
import { mean, sum } from '../../core/statistics';
import { Scratch } from '../../core/scratch';
import { Group } from '../../rubric/text/group';
import { Answer } from '../../rubric/text/reading';
import { Corpus } from './corpus';
import { FoldCounts } from './fold-counts';
import { summarise } from './scopes';
import { Signals } from './signals';
import { SIGNALS, TAILS, thresholdIn, wordThreshold } from './signals.meta';

const pools = starter.rows.map(({ prompt, responses }) => groupOf(prompt, ...responses.map(({ text }) => text)));
const [train, unseen] = [pools.filter((_, i) => i % 4 > 0), pools.filter((_, i) => i % 4 === 0)];
const signals = new Signals(train, new Random(1));
const at = (id) => SIGNALS.findIndex((signal) => signal.id === id);
const longest = ({ answers }) => answers.toSorted((a, b) => b.text.length - a.text.length)[0];

/** A pool with some more answers, and the first of these. */
function among(pool, ...texts) {
  const added = texts.map((text) => new Answer(pool.prompt, text));
  return [added[0], new Group(pool.prompt, [...pool.answers.slice(0, 6), ...added])];
}

test('counts are exact, by fold, and once for a prompt', () => {
  const [counts, random, truth] = [new FoldCounts(0), new Random(2), new Map()];
  const keys = Array.from({ length: 20_000 }, () => 2 * (random.below(2 ** 31) - 2 ** 30) + 1);
  for (let i = 0; i < 60_000; i++) {
    const [key, fold] = [keys[random.below(keys.length)], random.below(4)];
    counts.add(key, fold);
    if (fold !== 2) truth.set(key, (truth.get(key) ?? 0) + 1);
  }
  expect([...counts.outside(Int32Array.from(keys), 2)]).toEqual(keys.map((key) => truth.get(key) ?? 0));
  expect([1, 1, 2].map((prompt) => counts.add(8, 0, prompt))).toEqual([true, false, true]);
});

test('the language model reads a prompt’s answers the same whether or not it was fitted on them', () => {
  const answer = longest(unseen[0]);
  expect(new Corpus([...train, unseen[0]]).read(answer, new Scratch())).toEqual(
    new Corpus(train).read(answer, new Scratch()),
  );
});

test('a stretch’s figure is the least sum over any run of words', () => {
  const random = new Random(3);
  for (let trial = 0; trial < 50; trial++) {
    const values = Float32Array.from({ length: 1 + random.below(20) }, () => random.normal());
    const sumOf = (first, end) => sum(values.slice(first, end)) / 2 - 0.25 * (end - first);
    const ends = [...values.keys(), values.length];
    const [into, ranges] = [new Float32Array(4), []];
    summarise({ values }, 2, into, 0, ranges);
    const least = [
      Math.min(...ends.flatMap((end) => ends.slice(0, end + 1).map((first) => sumOf(first, end)))),
      Math.min(...ends.map((end) => sumOf(0, end))),
      Math.min(...ends.map((first) => sumOf(first, values.length))),
    ].map((value) => expect.closeTo(value, 4));
    expect([[...into.slice(1)], ranges.slice(1).map((range) => sumOf(...range))]).toEqual([least, least]);
  }
});

test('on prompts that it has not seen, a level holds about its share of real answers', () => {
  const levels = unseen.flatMap((pool) => {
    const group = new Group(pool.prompt, pool.answers.slice(0, 6));
    return group.answers.map((answer) => signals.levels(answer, group));
  });
  const share = (level) =>
    mean(levels.flatMap((row) => [...row.slice(0, at('ending'))].map((is) => Number(is >= level))));
  for (const level of [1, 3])
    expect(share(level)).toSatisfy((is) => is > TAILS[level - 1] / 3 && is < 1.6 * TAILS[level - 1]);
});

describe('answers that no edit makes', () => {
  const caught = (id, make) =>
    mean(unseen.map((pool, i) => Number(signals.levels(...among(pool, ...make(pool, unseen.at(i - 3))))[at(id)] >= 3)));

  test('each line’s words reversed are not fluent', () => {
    const reversed = (pool) => [longest(pool).text.replace(/.+/g, (line) => line.split(' ').reverse().join(' '))];
    expect(caught('fluency overall', reversed)).toBeGreaterThan(0.9);
  });

  test('every other long word swapped for another topic’s does not fit its context', () => {
    const swapped = (pool, other) => {
      const [foreign, long] = [longest(other).text.match(/[a-z]{6,}/g), /[a-z]{6,}/g];
      let count = 0;
      return [longest(pool).text.replace(long, (word) => (++count % 2 ? foreign[count % foreign.length] : word))];
    };
    // So small a corpus knows few word pairs, but the share is still far above that of real answers.
    expect(caught('context overall', swapped)).toBeGreaterThan(4 * TAILS[2]);
    expect(caught('context overall', (pool) => [longest(pool).text])).toBeLessThan(0.15);
  });

  test('another prompt’s answer is not supported, even by a near copy of itself', () => {
    const twins = (_, other) => [longest(other).text, `${longest(other).text} That is all.`];
    expect(caught('support overall', twins)).toBeGreaterThan(0.9);
  });

  test('the words behind a verdict are those that were added', () => {
    const [{ text }, added] = [longest(unseen[0]), longest(unseen[9]).text];
    const { spans } = signals.explain(at('agreement in its ending'), ...among(unseen[0], `${text}\n\n${added}`));
    expect(spans).toEqual([[expect.toSatisfy((start) => Math.abs(start - text.length) < 80), expect.any(Number)]]);
  });
});

test('an empty answer, alone, and signals with no training answer, have levels', () => {
  const group = groupOf('Why?', '');
  for (const source of [signals, new Signals([], new Random(1))])
    expect(source.levels(group.answers[0], group)[at('agreement overall')]).toBe(0);
});

test('every threshold has a wording of its own, which gives it back', () => {
  const all = SIGNALS.flatMap((_, signal) => TAILS.map((_, i) => ({ signal, level: i + 1 })));
  expect(all.map((threshold) => thresholdIn(wordThreshold(threshold)))).toEqual(all);
});

test('a small group on a training prompt gets the same levels when the prompt is read anew, as a server reads it', () => {
  for (const { prompt, answers } of train.slice(0, 10)) {
    const two = answers.slice(-2);
    const [trained, served] = [new Group(prompt, two), groupOf(prompt.text, ...two.map(({ text }) => text))];
    const levels = (group) => group.answers.map((answer) => signals.levels(answer, signals.filled(group)));
    expect(signals.filled(served).answers).toHaveLength(6);
    expect(levels(served)).toEqual(levels(trained));
  }
});
