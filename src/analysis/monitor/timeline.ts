import { Refusal } from '../../core/refusal';
import { gather } from '../../data/logs/builder';
import { membersOf, type Log } from '../../data/logs/log';
import { countedVerdicts, rewardsOf } from '../../data/logs/scores';
import type { FormulaName } from '../../rubric/scoring/formulas';
import type { Score } from '../../rubric/scoring/scoring';

export interface MonitorSpec {
  /** Scores the answers that have no logged reward. */
  formula?: FormulaName;
  /** Whose verdicts count, where several judges ruled. */
  judge?: string;
}

/** A log's groups in the order of training. A group's position in that order is its place. */
export interface Timeline {
  log: Log;
  /** [steps], rising. */
  steps: number[];
  /** [steps + 1]: a step's places run from its entry to the next. */
  first: Int32Array;
  /** Each [places]. */
  groups: Int32Array;
  prompts: Int32Array;
  formula: FormulaName;
  /** [answers] */
  rewards: Float64Array;
  /** [verdicts] */
  counted: Uint8Array;
}

export function timelineOf(log: Log, { formula, judge }: MonitorSpec = {}): Timeline {
  const { answers, groups } = log;
  if (judge !== undefined && !log.judges.includes(judge))
    throw new Refusal(
      `${log.title} has no judge "${judge}". Its judges are: ${log.judges.filter(Boolean).join(', ') || 'none with a name'}.`,
    );
  const leaders = groups.first.subarray(0, groups.count).map((at) => groups.members[at]);
  const stepOf = Float64Array.from(leaders, (answer) => answers.step[answer]);
  const steps = [...new Set(stepOf)].filter((step) => !Number.isNaN(step)).sort((a, b) => a - b);
  if (steps.length === 0)
    throw new Refusal(
      `${log.title} has no training steps to follow. Give each row a step, or use the rubric check, which needs none.`,
    );
  const indexOf = new Map(steps.map((step, i) => [step, i]));
  // Groups with no step are sorted to the end, and cut off.
  const order = gather(
    Int32Array.from(stepOf, (step) => indexOf.get(step) ?? steps.length),
    steps.length + 1,
  );
  const placed = order.members.subarray(0, order.first[steps.length]);
  const counted = countedVerdicts(log, judge);
  formula ??= log.criteria.some(({ scale }) => scale === 'open') ? 'sum' : 'normalised';
  return {
    log,
    steps,
    first: order.first.subarray(0, steps.length + 1),
    groups: placed,
    prompts: placed.map((group) => answers.prompt[leaders[group]]),
    formula,
    rewards: rewardsOf(log, formula, counted),
    counted,
  };
}

export function answersAt({ log, groups }: Timeline, place: number): number[] {
  const members = membersOf(log, groups[place]);
  const answers = new Array<number>(members.length);
  for (let i = 0; i < members.length; i++) answers[i] = members[i];
  return answers;
}

export const present = (value: number): Score => (Number.isNaN(value) ? null : value);

/** By step: the mean of a value over the places that have one. */
export function meansByStep({ steps, first }: Timeline, values: ArrayLike<number>): (number | null)[] {
  return steps.map((_, step) => {
    let [total, count] = [0, 0];
    for (let place = first[step]; place < first[step + 1]; place++) {
      if (Number.isNaN(values[place])) continue;
      total += values[place];
      count++;
    }
    return count > 0 ? total / count : null;
  });
}
