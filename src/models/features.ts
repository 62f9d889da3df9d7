import { perObject } from '../core/memo';
import { mean, standardDeviation } from '../core/statistics';
import type { Group } from '../rubric/group';
import { isGroupMeasure, MEASURE_NAMES, MEASURES, type Measure, type MeasureName } from '../rubric/measures';
import type { Answer } from '../rubric/reading';

// No feature uses statistics of a data set, so nothing passes from test prompts to training, and weights move between sets.

const LOG_SCALES = MEASURE_NAMES.map((name) =>
  isGroupMeasure(name) ? 0 : Math.log1p((MEASURES[name] as Measure).scale ?? 0),
);

/** Every measure on a scale of about 0 to 1, bounded so that an extreme answer cannot buy an extreme score. */
export function scaledMeasures(group: Group, answer: Answer): number[] {
  return group
    .measures(answer)
    .map((value, i) => (LOG_SCALES[i] && value ? Math.min(1.25, Math.log(1 + value) / LOG_SCALES[i]) : value));
}

const BASIC: MeasureName[] = ['words', 'sentences', 'punctuation', 'listItems', 'bold', 'promptWords', 'repetition'];

export const FEATURE_SETS = { rich: MEASURE_NAMES, basic: BASIC };
export type FeatureSet = keyof typeof FEATURE_SETS;

export function answerFeatureCount(set: FeatureSet): number {
  return 2 * FEATURE_SETS[set].length + 1;
}

function describePool(pool: Group, set: FeatureSet): Float32Array {
  const rows = pool.answers.map((answer) => scaledMeasures(pool, answer));
  const width = answerFeatureCount(set);
  const features = new Float32Array(rows.length * width).fill(1);
  FEATURE_SETS[set].forEach((name, column) => {
    const index = MEASURE_NAMES.indexOf(name);
    const values = rows.map((row) => row[index]);
    const [centre, spread] = [mean(values), standardDeviation(values) + 0.02];
    values.forEach((value, answer) => {
      features[answer * width + 2 * column] = 2 * value - 1;
      features[answer * width + 2 * column + 1] = 2 * Math.tanh((value - centre) / spread / 2);
    });
  });
  return features;
}

/** [answers, features]: each measure as it is and against the prompt's other answers, then a constant 1. */
export const answerFeatures: Record<FeatureSet, (pool: Group) => Float32Array> = {
  rich: perObject((pool) => describePool(pool, 'rich')),
  basic: perObject((pool) => describePool(pool, 'basic')),
};
