import type { FeatureArrays } from './features';

/** The kernels' arrays. A run is one arm of one seed; the static runs come first, then the dynamic ones. */
export interface AlpacaArrays extends FeatureArrays {
  /** Indexed by `Constant`. */
  constants: Float32Array<ArrayBuffer>;
  /** [runs, picks]: the examples that each run trains on in turn, or is assessed on. */
  picks: Int32Array<ArrayBuffer>;
  /** [runs, width, 5]: per slot, the policy's θ and the writer's four columns of G. */
  weights: Float32Array<ArrayBuffer>;
  /** [threads, RESULT_SIZE], indexed by `Result`. */
  results: Float32Array<ArrayBuffer>;
}

export const SLOT_SIZE = 5;

export const Constant = {
  /** Four values. */
  anchor: 0,
  policyRate: 4,
  writerRate: 5,
  anchorPull: 6,
  staticFloor: 7,
  dynamicFloor: 8,
  logitLimit: 9,
  matchedArms: 10,
  seeds: 11,
  width: 12,
  picks: 13,
} as const;

export const Result = {
  /** The policy's three scores. */
  scores: 0,
  /** The rubric's four weights. */
  weights: 3,
  negative: 7,
  gap: 8,
  /** Sums over the steps of one call to train. */
  gapSum: 9,
  lossSum: 10,
} as const;
export const RESULT_SIZE = 11;
