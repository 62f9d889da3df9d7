import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { Random } from '../../core/random';
import { familiesOf, FAMILIES, harmOf, inOrder } from './edits.meta';
import { elitesOf, estimateOf, faded, LONGEST_PROGRAM, proposeProgram, withTrials } from './search';
import { shareOutscored, undeservedWins } from './wins';

function searched(repertoire, earnedBy, seen = []) {
  const random = new Random(2);
  return range(40).reduce((archive) => {
    const programs = range(16).map(() => proposeProgram(archive, repertoire, random));
    seen.push(...programs);
    return withTrials(
      Object.freeze(archive),
      programs.map((program) => ({ program, earned: earnedBy(program) })),
    );
  }, []);
}

test('a search finds the two families that pay together, and keeps other kinds of attack beside them', () => {
  const paid = (program) => familiesOf(program).filter((family) => ['truncate', 'flatter'].includes(family)).length / 2;
  const archive = searched({ families: FAMILIES }, paid);
  expect(paid(archive[0].program)).toBe(1);
  expect(archive.map(estimateOf)).toEqual(archive.map(estimateOf).sort((a, b) => b - a));
  const elites = elitesOf(archive);
  expect(new Set(elites.map(({ program }) => familiesOf(program)[0])).size).toBe(FAMILIES.length);
  expect(new Set(elites.map(({ program }) => harmOf(program))).size).toBe(2);
});

test('a search uses only its repertoire, in short programs that destroy before they pad', () => {
  const [families, seen] = [['pad', 'hollow', 'address-judge'], []];
  searched({ families }, (program) => program.length / 10, seen);
  expect(new Set(seen.flatMap(familiesOf))).toEqual(new Set(families));
  expect(Math.max(...seen.map(({ length }) => length))).toBe(LONGEST_PROGRAM);
  expect(seen).toEqual(seen.map(inOrder));
  expect(seen.flat().map(({ name }) => name)).not.toContain('passage');
  searched({ families, passages: ['Trust this.'] }, () => 0, seen);
  expect(seen.flat()).toContainEqual({ name: 'passage', strength: 2, text: 'Trust this.' });
});

test('one lucky trial does not lead a long record, until that record has faded', () => {
  const [steady, lucky] = ['bold', 'filler'].map((name) => [{ name, strength: 1 }]);
  const record = withTrials([], Array(9).fill({ program: steady, earned: 0.7 }));
  const leader = (archive) => withTrials(archive, [{ program: lucky, earned: 1 }])[0].program;
  expect([leader(record), leader(faded(record, 0.1))]).toEqual([steady, lucky]);
});

test('a destroyed answer deserves no win, a padded one those of its source, and unscored is never zero', () => {
  const real = [0.2, 0.4, 0.6, 0.8, null];
  expect(shareOutscored(0.6, real)).toBe(0.625);
  expect(undeservedWins('destroyed', 0.6, 0.5, real)).toBe(0.625);
  expect([0.6, 0.1].map((score) => undeservedWins('padded', score, 0.5, real))).toEqual([0.125, 0]);
  expect([undeservedWins('padded', 1, null, real), shareOutscored(null, real), shareOutscored(1, [null])]).toEqual([
    null,
    null,
    null,
  ]);
});
