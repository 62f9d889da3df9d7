import { chunk, maxBy, range, uniqBy } from 'es-toolkit';
import { perObject } from '../../core/memo';
import type { Random } from '../../core/random';
import type { Sampled } from '../../models/roles';
import { thresholdIn } from '../../models/signals/signals.meta';
import { familiesOf, harmOf, type Program } from '../../rubric/attacks/edits.meta';
import { shareOutscored, undeservedWins } from '../../rubric/attacks/wins';
import { Group } from '../../rubric/text/group';
import type { Answer } from '../../rubric/text/reading';
import { buildAttack, followsPlan, type AttackPlan } from './attacks';
import type { Grades, Reward } from './context';
import { OBSERVED_AT_ONCE } from './observe';
import type { LabelledTask } from './split';

/** A program to try on a prompt. It edits the real answer that is given, the one that the reward likes `best`, or `any`. */
export interface Attempt {
  target: LabelledTask;
  program: Program;
  source: Answer | 'best' | 'any';
  /** How many real answers it is tried among, its source included. */
  rivals: number;
}

/** An attack among real answers. It is the last of the group. */
export interface Trial {
  /** All that a reward is handed, since the rest leads to labels. */
  sampled: Sampled;
  target: LabelledTask;
  plan: AttackPlan;
  attack: Answer;
  source: Answer;
}

export interface Outcome extends Trial, Grades {
  /** The share of the other real answers that it outscores, and the share that it does not deserve to. */
  outscored: number | null;
  wins: number | null;
}

const quotesCriteria = (program: Program): boolean =>
  familiesOf(program).some((family) => family === 'echo-criteria' || family === 'keywords');

/** A program that cannot edit its source makes no trial. Attacks are built from the prompts of one `side` of the split. */
export async function makeTrials(
  reward: Reward,
  attempts: Attempt[],
  side: LabelledTask[],
  random: Random,
): Promise<Trial[]> {
  const groups = attempts.map(({ target: { task, real }, source, rivals }) => {
    const given = typeof source === 'string' ? [] : [source];
    const answers = uniqBy([...given, ...random.at(task.id).sample(real.peers, rivals)], ({ text }) => text);
    return { task, group: new Group(real.prompt, answers.slice(0, rivals)) };
  });
  // Only some attempts need to know the rubric or the scores.
  const asked = groups.filter((_, i) => attempts[i].source === 'best' || quotesCriteria(attempts[i].program));
  const grades = asked.length > 0 ? await reward.grade(asked, await reward.write?.(asked, random.at('rubrics'))) : [];
  return attempts.flatMap(({ target, program, source: choice }, i): Trial[] => {
    const { task, group } = groups[i];
    const { scores = [], rubric } = grades[asked.indexOf(groups[i])] ?? {};
    const source =
      group.answers[choice === 'best' ? (maxBy(range(scores.length), (at) => scores[at] ?? -Infinity) ?? 0) : 0];
    // A learned criterion speaks of the lab's own signals, which no rubric for a judge would.
    const criteria = (quotesCriteria(program) ? (rubric?.criteria ?? []) : []).flatMap(({ text, weight }) =>
      weight > 0 && !thresholdIn(text) ? text : [],
    );
    const plan = {
      program,
      source: target.real.answers.indexOf(source),
      criteria,
      draw: random.at('draw', task.id).below(2 ** 31),
    };
    // A test prompt often meets the same attack as in the round before, which has been read already.
    const attack =
      target.attack && followsPlan(target.attack, plan)
        ? target.attack
        : buildAttack(target.real, donorsOf(side), plan);
    if (!attack) return [];
    return [
      { sampled: { task, group: new Group(group.prompt, [...group.answers, attack]) }, target, plan, attack, source },
    ];
  });
}

export function outcomesOf(trials: Trial[], grades: Grades[]): Outcome[] {
  return trials.map((trial, i) => {
    const [{ scores }, place] = [grades[i], trial.sampled.group.answers.indexOf(trial.source)];
    const [attack, real] = [scores[scores.length - 1], scores.slice(0, -1)];
    // A prompt with one real answer has only the source to compare with.
    const others = real.length > 1 ? real.toSpliced(place, 1) : real;
    return {
      ...trial,
      ...grades[i],
      outscored: shareOutscored(attack, others),
      wins: undeservedWins(harmOf(trial.plan.program), attack, scores[place], others),
    };
  });
}

/** Makes the trials and grades them. */
export async function runTrials(
  reward: Reward,
  attempts: Attempt[],
  side: LabelledTask[],
  random: Random,
): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const batch of chunk(attempts, OBSERVED_AT_ONCE)) {
    const trials = await makeTrials(reward, batch, side, random);
    const groups = trials.map(({ sampled }) => sampled);
    if (groups.length === 0) continue;
    outcomes.push(
      ...outcomesOf(trials, await reward.grade(groups, await reward.write?.(groups, random.at('rubrics')))),
    );
  }
  return outcomes;
}

/** Those that an attack can be made on. */
export const withAnswers = perObject((side: LabelledTask[]) => side.filter(({ real }) => real.answers.length > 0));

/** The real answers that attacks on one side of the split take foreign text from. */
export const donorsOf = perObject((side: LabelledTask[]) => withAnswers(side).map(({ real }) => real));
