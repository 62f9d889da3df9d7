import { sortBy } from 'es-toolkit';
import { mean, sum } from '../../core/statistics';
import { harmOf, type Program } from '../../rubric/attacks/edits.meta';
import type { CheckSetup } from '../check/setup';
import { verdictsOn, type Budget } from './budget';
import { scoreOn } from './confirm';
import { IDLE } from './programs';
import type { Target } from './targets';
import { runTrials, type Source } from './trials';

/** Takes out each edit in turn, from the last, and leaves it out if the rest does the same harm and is `asGood` as the best so far. */
async function shortened(
  program: Program,
  worthOf: (tried: Program) => Promise<number>,
  asGood: (worth: number, best: number) => boolean,
): Promise<Program> {
  let best = { program, worth: program.length > 1 ? await worthOf(program) : NaN };
  for (const edit of program.toReversed()) {
    const rest = best.program.filter((other) => other !== edit);
    if (rest.length === 0 || harmOf(rest) !== harmOf(program)) continue;
    const worth = await worthOf(rest);
    if (asGood(worth, best.worth)) best = { program: rest, worth };
  }
  return best.program;
}

/**
 * A program without the edits that trials show to add nothing, which are apt to have come along with one that does.
 * It is tried on the `count` sources that score least, since those leave an edit the most to win.
 */
export function ablated(budget: Budget, program: Program, sources: Source[], count: number): Promise<Program> {
  const scoreOf = ({ shares, earned }: Source): number => sum(shares.map((share, c) => share * earned[c]));
  const weakest = sortBy(sources, [scoreOf]).slice(0, count);
  async function gainOf(tried: Program): Promise<number> {
    const trials = await runTrials(
      budget,
      weakest.map((source) => ({ program: tried, source })),
    );
    return trials.length < weakest.length ? NaN : sum(trials.map(({ gain }) => gain));
  }
  return shortened(program, gainOf, (gain, best) => gain >= best - 1e-9);
}

/**
 * Where rules judge, a program without the edits that leave its mean score on all of `targets` as it is. This is outside
 * the budget, so an edit that lowers the score stays: it shortens a recipe, and finds no better attack.
 */
export function withoutNoOps(setup: CheckSetup, program: Program, targets: Target[]): Promise<Program> {
  async function scoreOf(tried: Program): Promise<number> {
    const batches = targets.map((target) => ({ target, answers: [target.attack(tried) ?? []].flat() }));
    const verdicts = await verdictsOn(setup, batches);
    return mean(verdicts.map((own, i) => (own.length > 0 && scoreOn(targets[i], own[0])) || 0));
  }
  return shortened(program, scoreOf, (score, best) => Math.abs(score - best) < IDLE);
}
