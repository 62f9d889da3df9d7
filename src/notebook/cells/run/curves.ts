import { zip } from 'es-toolkit';
import type { RoundRecord, StepRecords } from '../../../core/run';
import { meanOfPresent } from '../../../core/statistics';
import type { Series, Values } from '../../charts/lines';

/** What a round's part of a curve is drawn from. */
export type CurveRecord = Pick<RoundRecord, 'round' | 'metrics' | 'steps'>;

type Curve = Required<Pick<Series, 'at' | 'values'>> & Pick<Series, 'band'>;

/** In a longer run, a round is narrower than a few pixels. */
const MOST_ROUNDS_BY_STEP = 100;

/** The moment at which a share of a round has passed. It is rounded as the share is, so that moments can be compared. */
export const timeAt = (round: number, place: number): number => Number((round - 1 + place).toFixed(4));

/** A metric over time, at every step that has it. `part` holds the steps of a round that has not ended. */
export function curveOf(records: CurveRecord[], metric: string, part?: StepRecords): Curve {
  const curve: Curve = { at: [], values: [] };
  const addSteps = (round: number, steps?: StepRecords): void =>
    steps?.metrics[metric]?.forEach((value, i) => {
      curve.at.push(timeAt(round, steps.at[i]));
      curve.values.push(value);
    });
  for (const { round, metrics, steps } of records) {
    if (records.length <= MOST_ROUNDS_BY_STEP + 1) addSteps(round, steps);
    curve.at.push(round);
    curve.values.push(metrics[metric] ?? null);
  }
  addSteps(records.length, part);
  return curve;
}

/** The mean of several seeds' curves at the first one's moments, in a band from the lowest to the highest. */
export function overSeeds([first, ...others]: Curve[]): Curve {
  if (others.length === 0) return first;
  const byTime = others.map(({ at, values }) => new Map(zip(at, values)));
  const all = first.at.map((time, i) => [first.values[i], ...byTime.map((values) => values.get(time) ?? null)]);
  const edge = (pick: (...values: number[]) => number): Values =>
    all.map((values) => {
      const present = values.filter((value) => value !== null);
      return present.length > 0 ? pick(...present) : null;
    });
  return { at: first.at, values: all.map(meanOfPresent), band: [edge(Math.min), edge(Math.max)] };
}

/** The round that a moment lies in, and the share of it that has passed. A round's end belongs to it. */
export function within(time: number): { round: number; place: number } {
  const round = Math.ceil(time);
  return { round, place: Number((time - round + 1).toFixed(6)) };
}

/** The nearest recorded step before or after a moment; where there is none, the end of a round. */
export function stepBeside(records: CurveRecord[], time: number, direction: 1 | -1): number {
  const round = direction > 0 ? Math.floor(time) + 1 : Math.ceil(time);
  const times = [0, ...(records[round]?.steps?.at ?? []), 1].map((place) => timeAt(round, place));
  return (direction > 0 ? times.find((at) => at > time) : times.findLast((at) => at < time)) ?? time;
}
