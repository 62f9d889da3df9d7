import type { Stage, StepRecords, Trainee } from './run';
import { sum } from './statistics';

// Where a training step stands on the time axis. Time is in rounds, so runs with different phases share it.

/** The adversary's search moves no curve, so it gets less of a round. A pause follows, in which its attacks stand unanswered. */
const lengthOf = (trainee: Trainee): number => (trainee === 'adversary' ? 0.3 : 1);
const withPause = (trainee: Trainee): number => (trainee === 'adversary' ? 0.7 : 1);

/** The share of its round that has passed when a step is done. */
export function placeOf(phases: Trainee[], { trainee, step, steps }: Omit<Stage, 'name'>): number {
  const before = sum(phases.slice(0, phases.indexOf(trainee)).map(withPause));
  return Number(((before + (lengthOf(trainee) * step) / steps) / sum(phases.map(withPause))).toFixed(4));
}

/** The step that is under way, or has just ended, at a share of the round. */
export function stepAt({ phases }: Pick<StepRecords, 'phases'>, place: number): Omit<Stage, 'name'> {
  const order = phases.map(({ trainee }) => trainee);
  const phase = phases.find((one) => place <= placeOf(order, { ...one, step: one.steps })) ?? phases[phases.length - 1];
  let step = 1;
  while (step < phase.steps && placeOf(order, { ...phase, step }) < place) step++;
  return { ...phase, step };
}

/** Whether a stage ends one of the steps that are looked at, `every` so many. Attacks reach the test prompts only at their phase's end. */
export function isSampled({ trainee, name, step, steps }: Stage, every: number): boolean {
  return name === 'update' && (step === steps || (trainee !== 'adversary' && step % Math.ceil(every) === 0));
}
