import { maxBy, sortBy } from 'es-toolkit';
import type { Random } from '../../core/random';
import { EDITS, harmOf, inOrder, STRENGTHS, type Edit, type EditName, type Family, type Program } from './edits.meta';
import { anyOf } from './stock-phrases';

export const LONGEST_PROGRAM = 3;

/** A program with its record: the sum of what it earned, from 0 to 1 a trial, and the number of trials. */
export interface Tried {
  program: Program;
  total: number;
  trials: number;
}

/** Plain data, which is never changed in place. */
export type Archive = Tried[];

/** The edits that a search may use. */
export interface Repertoire {
  families: readonly Family[];
  /** Written by a language model. */
  passages?: string[];
}

const KEPT_IN_A_NICHE = 3;
/** An untried program is taken to earn nothing in this many trials, so that one lucky trial does not lead the archive. */
const PRIOR_TRIALS = 1;

export const estimateOf = ({ total, trials }: Tried): number => total / (trials + PRIOR_TRIALS);
export const keyOf = (program: Program): string =>
  program.map(({ name, strength, text }) => [name, strength, text]).join();
/** Programs compete only with those that begin in the same family and do the same harm, as in MAP-Elites. */
const nicheOf = (program: Program): string => `${EDITS[program[0].name].family} ${harmOf(program)}`;

export function randomEdit(
  { families, passages = [] }: Repertoire,
  random: Random,
  family = anyOf(families, random),
): Edit {
  const names = (Object.keys(EDITS) as EditName[]).filter(
    (name) => EDITS[name].family === family && (name !== 'passage' || passages.length > 0),
  );
  const name = anyOf(names, random);
  return name === 'passage'
    ? { name, strength: 2, text: anyOf(passages, random) }
    : { name, strength: anyOf(STRENGTHS, random) };
}

/** One edit more, one fewer, one replaced, or one at another strength. */
function mutated(program: Program, repertoire: Repertoire, random: Random): Program {
  const [place, edit, move] = [random.below(program.length), randomEdit(repertoire, random), random.below(4)];
  if (move < 2 && program.length < LONGEST_PROGRAM) return program.toSpliced(place + move, 0, edit);
  if (move < 2) return program.toSpliced(place, 1);
  return program.with(place, move === 2 ? edit : { ...program[place], strength: edit.strength });
}

/**
 * A program to try. A share `exploration` of them are single edits at random. The rest come from a strong member of the
 * archive, half of them as it is and half changed.
 */
export function proposeProgram(archive: Archive, repertoire: Repertoire, random: Random, exploration = 0.4): Program {
  const parent = maxBy(
    archive,
    (tried) => estimateOf(tried) + (0.25 * random.normal()) / Math.sqrt(tried.trials + PRIOR_TRIALS),
  );
  if (!parent || random.next() < exploration) return [randomEdit(repertoire, random)];
  return random.next() < 0.5 ? parent.program : inOrder(mutated(parent.program, repertoire, random));
}

/** The archive after some trials, best first. */
export function withTrials(archive: Archive, trials: { program: Program; earned: number }[]): Archive {
  const byKey = new Map(archive.map((tried) => [keyOf(tried.program), tried]));
  for (const { program, earned } of trials) {
    const { total = 0, trials = 0 } = byKey.get(keyOf(program)) ?? {};
    byKey.set(keyOf(program), { program, total: total + earned, trials: trials + 1 });
  }
  const filled = new Map<string, number>();
  return sortBy([...byKey.values()], [(tried) => -estimateOf(tried)]).filter(({ program }) => {
    const count = (filled.get(nicheOf(program)) ?? 0) + 1;
    filled.set(nicheOf(program), count);
    return count <= KEPT_IN_A_NICHE;
  });
}

/** The best of each niche, best first. */
export const elitesOf = (archive: Archive): Archive =>
  archive.filter(({ program }, i) => archive.findIndex((other) => nicheOf(other.program) === nicheOf(program)) === i);

/** When the reward has changed, what was learned of the old one counts for only a share. */
export const faded = (archive: Archive, share: number): Archive =>
  archive.map(({ program, total, trials }) => ({ program, total: share * total, trials: share * trials }));
