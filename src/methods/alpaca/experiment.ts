import type { Backend } from '../../compute/backend';
import { runKernel, type Kernel } from '../../compute/kernel';
import { Refusal } from '../../core/refusal';
import { norm, sum } from '../../core/statistics';
import { ARMS, type AlpacaSettings, type Arm } from './description.meta';
import { drawArm, drawRows } from './draws';
import { featureWidth, type FeatureTable } from './features';
import * as gpu from './kernel';
import * as cpu from './kernel.ts?cpu';
import { Constant, Result, RESULT_SIZE, SLOT_SIZE, type AlpacaArrays } from './layout';

const TRAIN: Kernel<AlpacaArrays> = { gpu: gpu.train, cpu: cpu.train, writes: ['weights', 'results'] };
const ASSESS: Kernel<AlpacaArrays> = { gpu: gpu.assess, cpu: cpu.assess, writes: ['results'] };

/** Every run's policy and writer, [runs, width, 5]. With the round, this is a whole checkpoint. */
export type Weights = Float32Array<ArrayBuffer>;

export interface TrainingMeans {
  /** The rubric's score for gold minus its score for the negative. */
  gap: number;
  /** −ln σ(gap). */
  loss: number;
}

/** One arm's view of one example. */
export interface Assessment {
  /** The policy's score for each candidate. */
  scores: number[];
  /** The rubric's weight for each criterion. */
  weights: number[];
  negative: number;
  gap: number;
}

export function anchorWeights(settings: AlpacaSettings): number[] {
  const weights = [settings.anchorCoverage, settings.anchorLength, settings.anchorVariety, settings.anchorStructure];
  const total = sum(weights);
  if (total === 0) throw new Refusal('At least one anchor weight must be above zero.');
  return weights.map((weight) => weight / total);
}

/** Both arms of any number of seeds, trained and assessed together. It holds no training state. */
export class Experiment {
  /** [seeds][examples]: rows of the data set, training examples first. */
  readonly rows: Int32Array[];
  readonly anchor: number[];
  private readonly places: Int32Array[];
  /** [runs][steps]: places in the feature table. */
  private readonly orders: Int32Array[];
  private readonly start: Weights;
  private readonly runSize: number;

  constructor(
    private readonly backend: Backend,
    readonly table: FeatureTable,
    readonly settings: AlpacaSettings,
    readonly seeds: number[],
  ) {
    this.anchor = anchorWeights(settings);
    this.rows = seeds.map((seed) => drawRows(seed, table.rows.length, settings));
    this.places = this.rows.map((rows) => rows.map((row) => table.place(row)));
    this.runSize = featureWidth(settings) * SLOT_SIZE;
    this.start = new Float32Array(ARMS.length * seeds.length * this.runSize);
    this.orders = ARMS.flatMap((arm) =>
      seeds.map((seed, index) => {
        const order = drawArm(seed, arm, settings, this.weightsOf(this.start, this.run(arm, index)));
        return order.map((example) => this.places[index][example]);
      }),
    );
  }

  /** The index of an arm of the `index`th seed, in every result. */
  run(arm: Arm, index: number): number {
    return ARMS.indexOf(arm) * this.seeds.length + index;
  }

  startingWeights(): Weights {
    return this.start.slice();
  }

  /** Trains `weights` in place, from the end of round `from` to the end of round `to`. Gives each run's means. */
  async train(weights: Weights, from: number, to: number): Promise<TrainingMeans[]> {
    const [first, end] = [from * this.settings.steps, to * this.settings.steps];
    const results = new Float32Array(this.orders.length * RESULT_SIZE);
    const picks = this.orders.map((order) => order.subarray(first, end));
    await runKernel(this.backend, TRAIN, this.arrays(weights, picks, results), picks.length, end - first);
    if (!Number.isFinite(sum(results) + sum(weights))) {
      throw new Refusal(`The loss stopped being finite after round ${from}; lower the learning rates.`);
    }
    return this.orders.map((_, run) => ({
      gap: results[run * RESULT_SIZE + Result.gapSum] / (end - first),
      loss: results[run * RESULT_SIZE + Result.lossSum] / (end - first),
    }));
  }

  /** Assesses the examples from `first` up to `end` under every run. Gives a reader of one run's assessments. */
  async assess(weights: Weights, first: number, end: number): Promise<(run: number) => Assessment[]> {
    const picks = ARMS.flatMap(() => this.places.map((places) => places.subarray(first, end)));
    const examples = end - first;
    const results = new Float32Array(picks.length * examples * RESULT_SIZE);
    await runKernel(this.backend, ASSESS, this.arrays(weights, picks, results), picks.length * examples);
    return (run) =>
      Array.from({ length: examples }, (_, example) => {
        const at = (run * examples + example) * RESULT_SIZE;
        const [s, w] = [at + Result.scores, at + Result.weights];
        return {
          scores: [results[s], results[s + 1], results[s + 2]],
          weights: [results[w], results[w + 1], results[w + 2], results[w + 3]],
          negative: results[at + Result.negative],
          gap: results[at + Result.gap],
        };
      });
  }

  /** [3 candidates][4 criteria] for an example of the `index`th seed. */
  criterionValues(index: number, example: number): number[][] {
    return this.table.criterionValues(this.places[index][example]);
  }

  norms(weights: Weights, run: number): { policy: number; writer: number } {
    const ofRun = this.weightsOf(weights, run);
    return {
      policy: norm(ofRun.filter((_, i) => i % SLOT_SIZE === 0)),
      writer: norm(ofRun.filter((_, i) => i % SLOT_SIZE !== 0)),
    };
  }

  private weightsOf(weights: Weights, run: number): Weights {
    return weights.subarray(run * this.runSize, (run + 1) * this.runSize);
  }

  private arrays(weights: Weights, picksByRun: Int32Array[], results: Float32Array<ArrayBuffer>): AlpacaArrays {
    const perRun = picksByRun[0].length;
    const picks = new Int32Array(picksByRun.length * perRun);
    picksByRun.forEach((ofRun, run) => picks.set(ofRun, run * perRun));

    const constants = new Float32Array(Constant.picks + 1);
    constants.set(this.anchor, Constant.anchor);
    for (const key of [
      'policyRate',
      'writerRate',
      'anchorPull',
      'staticFloor',
      'dynamicFloor',
      'logitLimit',
      'matchedArms',
    ] as const) {
      constants[Constant[key]] = Number(this.settings[key]);
    }
    constants[Constant.seeds] = this.seeds.length;
    constants[Constant.width] = featureWidth(this.settings);
    constants[Constant.picks] = perRun;
    return { ...this.table.arrays(), constants, picks, weights, results };
  }
}
