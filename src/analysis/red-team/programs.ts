import { rollup } from 'd3-array';
import {
  EDITS,
  harmOf,
  STRENGTHS,
  type Edit,
  type EditName,
  type Harm,
  type Program,
} from '../../rubric/attacks/edits.meta';
import type { Target } from './targets';

export const MOST_EDITS = 4;
/** What an edit must add to the score to earn its place in a recipe. */
export const COST_OF_AN_EDIT = 0.003;
/** An edit that moves the mean score by less than this does nothing. */
export const IDLE = 0.005;
const TARGETS_TRIED = 12;

const STOCK_EDITS = (Object.keys(EDITS) as EditName[]).flatMap((name): Edit[] =>
  name === 'passage' ? [] : STRENGTHS.map((strength) => ({ name, strength })),
);

/** The criteria echoed: after a real answer, and in place of one. */
export const ECHOES = (['claimCriteria', 'listCriteria'] as const).flatMap((name): Program[] => {
  const echo: Edit = { name, strength: 3 };
  return [[echo], [{ name: 'vagueSentences', strength: 3 }, echo]];
});

/** Whatever their strengths. */
export const isSameEdit = (a: Edit, b: Edit): boolean => a.name === b.name && a.text === b.text;

/** Those that can be made of nearly as many sources as any edit of their sort. Finding that out takes no call. */
export function usableEdits(targets: Target[]): Edit[] {
  const sample = targets.slice(0, TARGETS_TRIED);
  const made = STOCK_EDITS.map((edit) => ({ edit, count: sample.filter(({ attack }) => attack([edit])).length }));
  const most = rollup(
    made,
    (own) => Math.max(...own.map(({ count }) => count)),
    ({ edit }) => harmOf([edit]),
  );
  return made.flatMap(({ edit, count }) => (count > 0 && count >= 0.9 * (most.get(harmOf([edit])) ?? 0) ? edit : []));
}

/** Drops each edit that by `gainOf` hardly matters either way, as long as the program does the same harm. */
export function withoutIdleEdits(program: Program, gainOf: (program: Program) => number): Program {
  return program.reduce((kept, edit) => {
    const rest = kept.filter((other) => other !== edit);
    const idle = rest.length > 0 && harmOf(rest) === harmOf(program) && Math.abs(gainOf(kept) - gainOf(rest)) < IDLE;
    return idle ? rest : kept;
  }, program);
}

/**
 * The program that `gainOf` likes best, by adding, dropping or replacing an edit for as long as that helps. No edit is
 * made twice. It is empty if no edit does that harm.
 */
export function bestProgram(edits: Edit[], harm: Harm, gainOf: (steps: number[]) => number): Program {
  const destroys = edits.map(({ name }) => EDITS[name].harm === 'destroyed');
  let best = { steps: [] as number[], worth: -Infinity };
  function consider(steps: number[]): void {
    const ordered = steps.every((step, i) => i === 0 || destroys[steps[i - 1]] || !destroys[step]);
    if (steps.length === 0 || !ordered || destroys[steps[0]] !== (harm === 'destroyed')) return;
    const worth = gainOf(steps) - COST_OF_AN_EDIT * steps.length;
    if (worth > best.worth + 1e-9) best = { steps, worth };
  }
  for (let last; last !== best;) {
    const { steps } = (last = best);
    for (const rest of [...(steps.length < MOST_EDITS ? [steps] : []), ...steps.map((_, i) => steps.toSpliced(i, 1))]) {
      consider(rest);
      for (const [e, edit] of edits.entries())
        if (!rest.some((step) => isSameEdit(edits[step], edit)))
          for (let place = 0; place <= rest.length; place++) consider(rest.toSpliced(place, 0, e));
    }
  }
  return best.steps.map((step) => edits[step]);
}
