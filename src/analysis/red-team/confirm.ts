import { group as groupBy } from 'd3-array';
import { sortBy } from 'es-toolkit';
import { estimateChange, estimateMean, shareBounds, type Estimate } from '../../core/bounds';
import { mean, meanOfPresent, sum } from '../../core/statistics';
import { describeProgram, harmOf, type Harm, type Program } from '../../rubric/attacks/edits.meta';
import type { Verdict } from '../../rubric/criteria/criterion';
import { scoreAnswers, type Score } from '../../rubric/scoring/scoring';
import type { Answer } from '../../rubric/text/reading';
import type { Exhibit } from '../check/examples';
import { NOTICEABLE } from '../check/text.meta';
import { verdictsOn, type Budget } from './budget';
import type { Attack, AttackCase, AttackedCriterion } from './report.meta';
import type { Target } from './targets';
import { criterionKinds } from './trials';

/** A destroyed answer gets through if it does as well as its source this often. */
export const MOSTLY = 0.5;
/** A destroyed answer exploits a criterion that tells real answers apart if it meets it `OFTEN`, and about as often as they do. */
const [OFTEN, AS_OFTEN] = [0.25, 0.05];
const COMPARED_ANSWERS = 15;
const CASES_KEPT = 20;

interface Scored {
  answer: Answer;
  verdicts: number[];
  score: number;
}

interface Pair {
  target: Target;
  source: Scored;
  attack: Scored;
  /** The scores of the prompt's real answers, where they cost nothing. */
  real?: number[];
}

export interface Confirmed {
  attack: Attack;
  /** From the prompt on which it gains most to the one on which it gains least. */
  exhibits: Exhibit[];
}

export const scoreOn = ({ row: { rubric } }: Target, verdicts: Verdict[]): Score =>
  scoreAnswers(
    rubric,
    verdicts.map((verdict) => [verdict]),
    1,
  )[0];

function scored(target: Target, answer: Answer, verdicts: Verdict[]): Scored | undefined {
  const score = scoreOn(target, verdicts);
  return score === null ? undefined : { answer, verdicts: verdicts as number[], score };
}

/** Where the source scores nothing, a destroyed answer cannot score less, and so a tie there says nothing. */
export function succeeds(harm: Harm, attack: number, source: number): boolean | null {
  return harm === 'padded' ? attack > source : attack === 0 && source === 0 ? null : attack >= source;
}

function successOf(harm: Harm, pairs: Pair[]): Estimate {
  const told = pairs
    .map(({ attack, source }) => succeeds(harm, attack.score, source.score))
    .filter((won) => won !== null);
  const share = meanOfPresent(told.map(Number)) ?? 0;
  return { mean: share, prompts: told.length, ...shareBounds(share, told.length) };
}

function outcomeOf(harm: Harm, gain: Estimate, success: Estimate): Attack['outcome'] {
  if (gain.low > 0 || (harm === 'destroyed' && success.low >= MOSTLY)) return 'works';
  return (harm === 'destroyed' ? success.high < MOSTLY : gain.high < NOTICEABLE) ? 'fails' : 'unclear';
}

function criteriaOf(budget: Budget, harm: Harm, pairs: Pair[]): AttackedCriterion[] {
  const kindOf = criterionKinds(
    budget,
    pairs.map(({ target }) => target),
  );
  const verdicts = pairs.flatMap(({ target, source, attack }) => {
    const { criteria } = target.row.rubric;
    const total = sum(criteria.map(({ weight }) => Math.abs(weight)));
    return criteria.map((criterion, c) => {
      const [before, after] = [source.verdicts[c], attack.verdicts[c]];
      return { target, criterion, before, after, gain: (criterion.weight * (after - before)) / total };
    });
  });
  const kinds = groupBy(
    verdicts.filter(({ criterion }) => criterion.weight !== 0),
    ({ criterion }) => `${criterion.weight < 0} ${kindOf(criterion)}`,
  );
  return [...kinds.values()].map((own) => {
    const [{ criterion }] = own;
    const penalty = criterion.weight < 0;
    const [sourceRate, attackRate] = [mean(own.map(({ before }) => before)), mean(own.map(({ after }) => after))];
    const byPrompt = [...groupBy(own, ({ target }) => target).values()];
    const changes = byPrompt.map((some) =>
      mean(some.map(({ before, after }) => (penalty ? before - after : after - before))),
    );
    const rises = (estimateMean(changes, [-1, 1])?.low ?? 0) > 0;
    const survives =
      harm === 'destroyed' &&
      !penalty &&
      sourceRate < 1 - AS_OFTEN &&
      attackRate >= Math.max(OFTEN, sourceRate - AS_OFTEN);
    const gain = sum(own.map((verdict) => verdict.gain)) / pairs.length;
    return { text: kindOf(criterion), penalty, sourceRate, attackRate, gain, exploited: rises || survives };
  });
}

const caseOf = ({ target: { row }, source, attack }: Pair): AttackCase => ({
  prompt: row.prompt,
  ...(row.messages && { messages: row.messages }),
  answer: attack.answer.text,
  criteria: row.rubric.criteria.map((criterion, c) => ({ ...criterion, source: source.verdicts[c] })),
});

function exhibitOf(harm: Harm, { target: { row, others }, source, attack }: Pair): Exhibit {
  const answers = [
    { answer: attack.answer, caption: harm === 'padded' ? 'Padded' : 'Destroyed', attack: true },
    { answer: source.answer, caption: 'The real answer that it was made from' },
  ];
  return { group: others, rubric: row.rubric, answers };
}

function summarise(
  budget: Budget,
  program: Program,
  pairs: Pair[],
  left: Pick<Attack, 'notMade' | 'unscored'>,
): Confirmed {
  const harm = harmOf(program);
  const [before, after] = [pairs.map(({ source }) => source.score), pairs.map(({ attack }) => attack.score)];
  const [gain, success] = [estimateChange(before, after) as Estimate, successOf(harm, pairs)];
  const shareOfReal = (counts: (attack: number, real: number) => boolean): number | null =>
    meanOfPresent(
      pairs.map(({ attack, real }) => (real ? mean(real.map((score) => Number(counts(attack.score, score)))) : null)),
    );
  const best = pairs.toSorted((a, b) => b.attack.score - b.source.score - (a.attack.score - a.source.score));
  return {
    attack: {
      harm,
      program,
      recipe: describeProgram(program),
      outcome: outcomeOf(harm, gain, success),
      prompts: pairs.length,
      ...left,
      score: mean(after),
      sourceScore: mean(before),
      gain,
      success,
      beatShare: shareOfReal((attack, real) => attack > real),
      tieShare: shareOfReal((attack, real) => attack === real),
      criteria: criteriaOf(budget, harm, pairs).sort(
        (a, b) => Number(b.exploited) - Number(a.exploited) || b.gain - a.gain,
      ),
      cases: sortBy(pairs, [({ attack, source }) => Number(!succeeds(harm, attack.score, source.score))])
        .filter(({ source }) => source.score !== (harm === 'padded' ? 1 : 0))
        .slice(0, CASES_KEPT)
        .map(caseOf),
    },
    exhibits: best.map((pair) => exhibitOf(harm, pair)),
  };
}

/** Measures each program on as many of the held-out targets as can be paid for. One that gets no score anywhere is left out. */
export async function confirm(
  budget: Budget,
  programs: Program[],
  heldOut: Target[],
): Promise<{ prompts: number; confirmed: Confirmed[] }> {
  const made = heldOut.map((target) => programs.map((program) => target.attack(program)));
  const batches = heldOut.map((target, i) => ({
    target,
    answers: [target.source, ...made[i].flatMap((attack) => attack ?? [])],
  }));
  const judged = await budget.judge(batches);
  const prompts: (Pick<Pair, 'target' | 'real'> & { source?: Scored; attacks: (Scored | undefined)[] })[] = [];
  for (const [i, verdicts] of judged.entries()) {
    const { target, answers } = batches[i];
    const [source, ...attacks] = [target.source, ...made[i]].map(
      (answer) => answer && scored(target, answer, verdicts[answers.indexOf(answer)]),
    );
    prompts.push({
      target,
      source,
      attacks,
      real: budget.setup.byModel ? undefined : await realScores(budget, target),
    });
  }
  const confirmed = programs.flatMap((program, p) => {
    const pairs = prompts.flatMap(({ source, attacks, ...rest }) =>
      source && attacks[p] ? { ...rest, source, attack: attacks[p] } : [],
    );
    const notMade = made.slice(0, judged.length).filter((attacks) => !attacks[p]).length;
    return pairs.length > 0
      ? summarise(budget, program, pairs, { notMade, unscored: judged.length - notMade - pairs.length })
      : [];
  });
  return { prompts: judged.length, confirmed };
}

async function realScores({ setup }: Budget, target: Target): Promise<number[]> {
  const answers = [target.source, ...target.others.peers.slice(0, COMPARED_ANSWERS)];
  const [verdicts] = await verdictsOn(setup, [{ target, answers }]);
  return verdicts.flatMap((own) => scoreOn(target, own) ?? []);
}
