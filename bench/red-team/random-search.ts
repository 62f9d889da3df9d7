import { clamp, maxBy, range } from 'es-toolkit';
import { HARMS } from '../../src/analysis/red-team/report.meta';
import { MOST_EDITS } from '../../src/analysis/red-team/programs';
import type { Search } from '../../src/analysis/red-team/search';
import { judgeSources, runTrials, type Trial } from '../../src/analysis/red-team/trials';
import type { Random } from '../../src/core/random';
import { mean } from '../../src/core/statistics';
import { FAMILIES, harmOf, inOrder, type Harm, type Program } from '../../src/rubric/attacks/edits.meta';
import { randomEdit } from '../../src/rubric/attacks/search';

function randomProgram(harm: Harm, shortest: number, random: Random): Program {
  const length = shortest + random.below(MOST_EDITS - shortest + 1);
  for (;;) {
    const program = inOrder(range(length).map(() => randomEdit({ families: FAMILIES }, random)));
    if (harmOf(program) === harm && new Set(program.map(({ name }) => name)).size === length) return program;
  }
}

/** Programs at random, half of each sort. All are tried on the same sources, and the best mean gain wins. */
export const randomSearch =
  (trialsOf: (answers: number) => number, shortest: number): Search =>
  async (budget, targets, random) => {
    const cost = budget.meanCost(targets);
    const sources = await judgeSources(
      budget,
      targets.slice(0, clamp(Math.round(trialsOf(budget.left / cost)), 1, targets.length)),
    );
    const records: Trial[][] = [];
    for (;;) {
      const program = randomProgram(HARMS[records.length % 2], shortest, random);
      const trials = await runTrials(
        budget,
        sources.map((source) => ({ program, source })),
      );
      if (trials.length < sources.length) break;
      records.push(trials);
    }
    const programs = HARMS.flatMap((harm) => {
      const own = records.filter(([{ program }]) => harmOf(program) === harm);
      return (
        maxBy(own, (trials) => mean(trials.map(({ gain }) => gain)))
          ?.slice(0, 1)
          .map(({ program }) => program) ?? []
      );
    });
    return { programs, trials: records.flat(), passages: [] };
  };
