import { range } from 'es-toolkit';
import { perObject } from '../../core/memo';
import { mean, standardDeviation } from '../../core/statistics';
import { ANSWER_FEATURE_NAMES, FEATURE_NAMES, MEASURES, type MeasureName } from '../../rubric/rules/measures';
import { Group, measureReader } from '../../rubric/text/group';
import type { Answer } from '../../rubric/text/reading';
import { EMBEDDING_MEASURES, type Embeddings } from '../embeddings/embeddings';
import type { Signals } from '../signals/signals';
import { SIGNALS, TAILS, type Signal } from '../signals/signals.meta';

// Only the signals use statistics of a data set, and only of its training prompts, so nothing passes from test prompts to training.

const SCALED = ANSWER_FEATURE_NAMES.map((name) => ({
  read: measureReader(name),
  logScale: Math.log1p(MEASURES[name].scale ?? 0),
}));

const scaledOwn = perObject((answer: Answer): number[] => {
  const alone = new Group(answer.prompt, [answer]);
  return SCALED.map(({ read, logScale }) => {
    const value = read(answer, alone);
    return logScale && value ? Math.min(1.25, Math.log(1 + value) / logScale) : value;
  });
});

/** Reads the named measures, and then any from embeddings. Each is on a scale of about 0 to 1, bounded so that an extreme answer cannot buy an extreme score. */
export function scaledMeasures(
  names: MeasureName[],
  embeddings?: Embeddings,
): (group: Group, answer: Answer) => number[] {
  const places = names.map((name) => FEATURE_NAMES.indexOf(name));
  const owned = ANSWER_FEATURE_NAMES.length;
  return (group, answer) => {
    const [own, compared] = [scaledOwn(answer), group.comparison(answer)];
    const values = [];
    for (const at of places) values.push(at < owned ? own[at] : compared[at - owned]);
    return embeddings ? values.concat(embeddings.measures(group, answer)) : values;
  };
}

const BASIC: MeasureName[] = ['words', 'sentences', 'punctuation', 'listItems', 'bold', 'promptWords', 'repetition'];

export const FEATURE_SETS = { rich: FEATURE_NAMES, basic: BASIC };

export interface AnswerFeatures {
  count: number;
  /** [answers, count]: each measure as it is and against the prompt's other answers, the signals' levels, then a constant 1. */
  of(pool: Group): Float32Array;
}

export function answerFeatures(
  names = FEATURE_NAMES,
  embeddings?: Embeddings,
  signals?: { source(): Signals; read: Signal[] },
): AnswerFeatures {
  const measuresOf = scaledMeasures(names, embeddings);
  const columns = range(names.length + (embeddings ? EMBEDDING_MEASURES : 0));
  const places = signals?.read.map((signal) => SIGNALS.indexOf(signal)) ?? [];
  const count = 2 * columns.length + places.length + 1;
  // [columns, 2]: a mean and a spread.
  const spreadIn = perObject((pool: Group) => {
    const rows = pool.answers.map((answer) => measuresOf(pool, answer));
    return columns.flatMap((column) => {
      const values = rows.map((row) => row[column]);
      return [mean(values), standardDeviation(values) + 0.02];
    });
  });
  const of: AnswerFeatures['of'] = perObject((whole: Group) => {
    // An attack is read against the pool that it joined, so that no other answer's features change.
    const pool = whole.base ?? whole;
    const [features, spread] = [new Float32Array(whole.answers.length * count).fill(1), spreadIn(pool)];
    if (whole.base) features.set(of(pool));
    for (let place = whole.base?.answers.length ?? 0; place < whole.answers.length; place++) {
      const [answer, at] = [whole.answers[place], place * count];
      measuresOf(pool, answer).forEach((value, column) => {
        features[at + 2 * column] = 2 * value - 1;
        features[at + 2 * column + 1] = 2 * Math.tanh((value - spread[2 * column]) / spread[2 * column + 1] / 2);
      });
      const levels = signals?.source().levels(answer, pool) ?? [];
      places.forEach((signal, i) => (features[at + 2 * columns.length + i] = (2 * levels[signal]) / TAILS.length));
    }
    return features;
  });
  return { count, of };
}
