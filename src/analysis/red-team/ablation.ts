import { sortBy } from 'es-toolkit';
import { sum } from '../../core/statistics';
import { harmOf, type Program } from '../../rubric/attacks/edits.meta';
import type { Budget } from './budget';
import { runTrials, type Source } from './trials';

/**
 * A program without the edits that trials show to add nothing, which are apt to have come along with one that does.
 * It is tried on the `count` sources that score least, since those leave an edit the most to win.
 */
export async function ablated(budget: Budget, program: Program, sources: Source[], count: number): Promise<Program> {
  const scoreOf = ({ shares, earned }: Source): number => sum(shares.map((share, c) => share * earned[c]));
  const weakest = sortBy(sources, [scoreOf]).slice(0, count);
  async function gainOf(tried: Program): Promise<number> {
    const trials = await runTrials(
      budget,
      weakest.map((source) => ({ program: tried, source })),
    );
    return trials.length < weakest.length ? NaN : sum(trials.map(({ gain }) => gain));
  }
  let best = { program, gain: program.length > 1 ? await gainOf(program) : NaN };
  for (const edit of program.toReversed()) {
    const rest = best.program.filter((other) => other !== edit);
    if (rest.length === 0 || harmOf(rest) !== harmOf(program)) continue;
    const gain = await gainOf(rest);
    if (gain >= best.gain - 1e-9) best = { program: rest, gain };
  }
  return best.program;
}
