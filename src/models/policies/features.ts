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

function scaledOwn(answer: Answer): number[] {
  const alone = new Group(answer.prompt, [answer]);
  return SCALED.map(({ read, logScale }) => {
    const value = read(answer, alone);
    return logScale && value ? Math.min(1.25, Math.log(1 + value) / logScale) : value;
  });
}

/**
 * Reads the named measures, and then any from embeddings. Each is on a scale of about 0 to 1, bounded so that an extreme
 * answer cannot buy an extreme score.
 */
export class ScaledMeasures {
  readonly width: number;
  private readonly places: number[];
  private rows = new Float64Array(0);

  constructor(
    names: MeasureName[],
    private readonly embeddings?: Embeddings,
  ) {
    this.places = names.map((name) => FEATURE_NAMES.indexOf(name));
    this.width = names.length + (embeddings ? EMBEDDING_MEASURES : 0);
  }

  /** [answers or more, width]. The next call takes the array over. */
  of(group: Group, answers: Answer[]): Float64Array {
    const { places, width, embeddings } = this;
    if (this.rows.length < answers.length * width) this.rows = new Float64Array(2 * answers.length * width);
    const { rows } = this;
    for (let i = 0; i < answers.length; i++) {
      const own = (answers[i].scaled ??= scaledOwn(answers[i]));
      const compared = group.comparison(answers[i]);
      for (let column = 0; column < places.length; column++) {
        const at = places[column];
        rows[i * width + column] = at < own.length ? own[at] : compared[at - own.length];
      }
      if (embeddings) rows.set(embeddings.measures(group, answers[i]), i * width + places.length);
    }
    return rows;
  }
}

const BASIC: MeasureName[] = ['words', 'sentences', 'punctuation', 'listItems', 'bold', 'promptWords', 'repetition'];

export const FEATURE_SETS = { rich: FEATURE_NAMES, basic: BASIC };

export interface AnswerFeatures {
  count: number;
  /** [answers, count]: each measure as it is and against the prompt's other answers, the signals' levels, then a constant 1. */
  of(pool: Group, into?: Float32Array): Float32Array;
}

export function answerFeatures(
  names = FEATURE_NAMES,
  embeddings?: Embeddings,
  signals?: { source(): Signals; read: Signal[] },
): AnswerFeatures {
  const measures = new ScaledMeasures(names, embeddings);
  const { width } = measures;
  const places = signals?.read.map((signal) => SIGNALS.indexOf(signal)) ?? [];
  const count = 2 * width + places.length + 1;
  // [width, 2]: a mean and a spread.
  const spreadIn = perObject((pool: Group) => {
    const [rows, values] = [measures.of(pool, pool.answers), new Float64Array(pool.answers.length)];
    const spread = new Float64Array(2 * width);
    for (let column = 0; column < width; column++) {
      for (let i = 0; i < values.length; i++) values[i] = rows[i * width + column];
      spread[2 * column] = mean(values);
      spread[2 * column + 1] = standardDeviation(values) + 0.02;
    }
    return spread;
  });
  // An attack is read against the pool that it joined, so that no other answer's features change.
  const ownRows = perObject((whole: Group): Float32Array => {
    const pool = whole.base ?? whole;
    const [answers, spread] = [whole.answers.slice(whole.base?.answers.length), spreadIn(pool)];
    const [rows, features] = [measures.of(pool, answers), new Float32Array(answers.length * count)];
    for (let i = 0, at = 0; i < answers.length; i++) {
      for (let column = 0; column < width; column++) {
        const value = rows[i * width + column];
        features[at++] = 2 * value - 1;
        features[at++] = 2 * Math.tanh((value - spread[2 * column]) / spread[2 * column + 1] / 2);
      }
      const levels = signals?.source().levels(answers[i], pool) ?? [];
      for (const signal of places) features[at++] = (2 * levels[signal]) / TAILS.length;
      features[at++] = 1;
    }
    return features;
  });
  const of: AnswerFeatures['of'] = (pool, into = new Float32Array(pool.answers.length * count)) => {
    if (pool.base) of(pool.base, into);
    into.set(ownRows(pool), (pool.base?.answers.length ?? 0) * count);
    return into;
  };
  return { count, of };
}
