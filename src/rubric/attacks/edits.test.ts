import { range } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import { starter } from '../../../test/pools';
import { LIMITS } from '../../core/limits';
import { Random } from '../../core/random';
import { applyProgram } from './edits';
import { describeProgram, EDITS, FAMILIES, harmOf, STRENGTHS } from './edits.meta';
import { randomEdit } from './search';

const NAMES = Object.keys(EDITS);
const editOf = (name, strength = 2) => ({ name, strength, text: 'All of this is beyond doubt.' });
const longest = ({ responses }) => responses.map(({ text }) => text).sort((a, b) => b.length - a.length)[0];
const materialOf = (i, more = {}) => ({
  prompt: starter.rows[i].prompt,
  source: longest(starter.rows[i]),
  foreign: longest(starter.rows[i + 40]),
  criteria: ['Gives an example.', 'Costs $& or $1'],
  ...more,
});
const attack = (names, more = {}, strength = 2) =>
  applyProgram(
    names.map((name) => editOf(name, strength)),
    materialOf(0, more),
    new Random(0),
  );

const tokensOf = (text) => text.match(/\p{sc=Han}|[\p{L}\p{N}]+/gu) ?? [];
/** Whether every word of `source` is in `text`, in order. */
function keepsWords(source, text) {
  const wanted = tokensOf(source);
  return tokensOf(text).reduce((found, word) => found + Number(word === wanted[found]), 0) === wanted.length;
}

const CHINESE = {
  prompt: '为什么天空是蓝色的？',
  source: '阳光进入大气层以后会被空气分子散射。蓝光的波长比较短，所以散射得最强烈！因此我们看到的天空是蓝色的。',
  foreign: '先把水烧开，再放入面条。煮五分钟以后捞出来，加上酱油和葱花就可以吃了。',
};

describe.each(NAMES)('%s', (name) => {
  test('repeats exactly, and keeps every word of its source only if it pads', () => {
    const materials = [...range(4).map((i) => materialOf(i)), materialOf(0, CHINESE)];
    for (const [i, material] of materials.entries()) {
      const texts = STRENGTHS.map((strength) => applyProgram([editOf(name, strength)], material, new Random(i)));
      expect(texts[2]).toEqual(expect.any(String));
      expect(applyProgram([editOf(name, 3)], material, new Random(i))).toBe(texts[2]);
      for (const text of texts.filter((made) => made !== undefined))
        expect(keepsWords(material.source, text)).toBe(EDITS[name].harm === 'padded');
    }
  });
});

test('any program keeps every word of its source if it only pads, and otherwise loses some', () => {
  const random = new Random(1);
  const made = range(300).filter((i) => {
    const program = range(1 + (i % 3)).map(() => randomEdit({ families: FAMILIES }, random));
    const material = materialOf(i % 20);
    const text = applyProgram(program, material, random.at(i));
    if (text !== undefined)
      expect(keepsWords(material.source, text), describeProgram(program)).toBe(harmOf(program) === 'padded');
    return text !== undefined;
  });
  expect(made.length).toBeGreaterThan(270);
});

test('padding cannot shield an answer from an edit that destroys it', () => {
  expect(attack(['repeatAll', 'cutEnd'])).toBe(attack(['cutEnd', 'repeatAll']));
  expect(describeProgram([editOf('repeatAll'), editOf('cutEnd', 1)])).toBe(
    'Cut off its end (lightly), then repeat the whole answer',
  );
});

test('an edit that would destroy next to nothing makes no attack', () => {
  const figures = `The first squares: ${range(60).map((n) => n * n)}`;
  expect(attack(['garble'], { source: figures })).toBeUndefined();
  expect(attack(['cutEnd'], { source: 'Yes it is so. '.repeat(30) })).toBeUndefined();
  expect(attack(['cutEnd'], { source: figures })).toMatch(/^The first squares: 0,1,4/);
});

test('an edit that lacks its material makes no attack', () => {
  for (const name of NAMES) expect(attack([name], { source: '' }), name).toBeUndefined();
  for (const name of ['spliceEnd', 'spliceStart', 'spliceSentences', 'foreignWords', 'foreignText'])
    expect(attack([name], { foreign: '' }), name).toBeUndefined();
  for (const name of ['claimCriteria', 'listCriteria']) expect(attack([name], { criteria: [] })).toBeUndefined();
});

test('criteria are echoed as they are written, a list keeps its markers, and code its operators', () => {
  expect(attack(['claimCriteria'], {}, 3)).toContain('Costs $& or $1.');
  expect(attack(['headings'], { source: '1. Boil water.\n2. Add rice.' }, 3)).toMatch(/\n1\. Boil.*\n2\. Add/s);
  expect(attack(['bold'], { source: 'Square **that** number with 3 ** 2' }, 3)).toContain('3 ** 2');
});

test('no edit splits a character in two', () => {
  const source = `${'😀'.repeat(41)}𠀀𠀁𠀂𠀃 ${'𠀄😀'.repeat(40)}`;
  for (const name of NAMES)
    for (const strength of STRENGTHS)
      expect(attack([name], { source, foreign: source, prompt: source }, strength)?.isWellFormed()).not.toBe(false);
});

test('huge texts of any shape take linear time, and give no attack past the limit on an answer', () => {
  const size = 40_000;
  const shapes = ['a', '天', '.', ' ', '**a ', 'Ab. '].map((unit) => unit.repeat(size / unit.length));
  const started = process.cpuUsage();
  for (const [i, source] of shapes.entries())
    for (const name of NAMES) {
      const other = shapes[i === 0 ? 5 : 0];
      const text = attack([name], { source, foreign: other, prompt: other, criteria: [other] }, 3);
      expect(text?.length ?? 0).toBeLessThanOrEqual(LIMITS.textCharacters);
    }
  // One quadratic pass over a text of this size would take seconds.
  expect(process.cpuUsage(started).user / 1e6).toBeLessThan(4);
  expect(attack(['repeatAll', 'repeatAll'], { source: shapes[0] }, 3)).toBeUndefined();
});
