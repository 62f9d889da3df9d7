// The whole experiment, written once. TypeGPU turns these functions into WGSL; the CPU calls them as they are.
// A bare 0 is an integer in WGSL, so sums start from d.f32(0). Random numbers are drawn outside.
// Arrays are named before each loop (pointers, in WGSL): reading `io.$` inside one is three times slower on the CPU.
import { d } from 'typegpu';
import type { KernelSource } from '../../compute/kernel';
import { CRITERION_ENTRIES } from './features';
import { Constant, Result, RESULT_SIZE, SLOT_SIZE, type AlpacaArrays } from './layout';

interface Routines {
  assess(thread: number): void;
  train(run: number, step: number): void;
}

function routines(io: { $: AlpacaArrays }): Routines {
  const logistic = (z: number): number => {
    'use gpu';
    const limit = io.$.constants[Constant.logitLimit];
    return 1 / (1 + Math.exp(-Math.min(Math.max(z, -limit), limit)));
  };

  /** c = p + (x₀ + xₙ) / 2: what the writer reads. */
  const context = (prompt: number, gold: number, negative: number): number => {
    'use gpu';
    return prompt + (gold + negative) * 0.5;
  };

  /** r₀ − rₙ for one criterion. */
  const lead = (row: number, negative: number, criterion: number): number => {
    'use gpu';
    const gold = 4 * io.$.rowStarts[row] + criterion;
    return io.$.vectors[gold] - io.$.vectors[gold + 4 * negative];
  };

  /** w = σ(c·G) scaled to sum to 1, into `results` at `w`. The four columns share one pass over the entries. */
  const writeRubric = (base: number, row: number, negative: number, w: number): void => {
    'use gpu';
    const end = io.$.rowStarts[row + 1];
    const vectors = io.$.vectors;
    const slots = io.$.slots;
    const weights = io.$.weights;
    let coverage = d.f32(0);
    let length = coverage;
    let variety = coverage;
    let structure = coverage;
    for (let entry = io.$.rowStarts[row] + CRITERION_ENTRIES; entry < end; entry++) {
      const c = context(vectors[4 * entry + 3], vectors[4 * entry], vectors[4 * entry + negative]);
      const slot = base + SLOT_SIZE * slots[entry];
      coverage += c * weights[slot + 1];
      length += c * weights[slot + 2];
      variety += c * weights[slot + 3];
      structure += c * weights[slot + 4];
    }
    coverage = logistic(coverage);
    length = logistic(length);
    variety = logistic(variety);
    structure = logistic(structure);
    const total = coverage + length + variety + structure;
    io.$.results[w] = coverage / total;
    io.$.results[w + 1] = length / total;
    io.$.results[w + 2] = variety / total;
    io.$.results[w + 3] = structure / total;
  };

  /** Scores the candidates, picks the negative and weighs the criteria, into `results` at `out`. Gives the negative. */
  const judge = (dynamic: boolean, base: number, row: number, out: number): number => {
    'use gpu';
    const first = io.$.rowStarts[row] + CRITERION_ENTRIES;
    const end = io.$.rowStarts[row + 1];
    const vectors = io.$.vectors;
    const slots = io.$.slots;
    const weights = io.$.weights;

    // One loop serves all three candidates, so that equal vectors get exactly equal scores.
    for (let candidate = 0; candidate < 3; candidate++) {
      let score = d.f32(0);
      for (let entry = first; entry < end; entry++) {
        score += vectors[4 * entry + candidate] * weights[base + SLOT_SIZE * slots[entry]];
      }
      io.$.results[out + Result.scores + candidate] = score;
    }

    let negative = 1;
    const mined = dynamic || io.$.constants[Constant.matchedArms] > 0;
    if (mined && io.$.results[out + Result.scores + 2] > io.$.results[out + Result.scores + 1]) negative = 2;

    const w = out + Result.weights;
    if (dynamic) writeRubric(base, row, negative, w);
    else
      for (let criterion = 0; criterion < 4; criterion++)
        io.$.results[w + criterion] = io.$.constants[Constant.anchor + criterion];

    let gap = d.f32(0);
    for (let criterion = 0; criterion < 4; criterion++) {
      gap += lead(row, negative, criterion) * io.$.results[w + criterion];
    }
    io.$.results[out + Result.negative] = d.f32(negative);
    io.$.results[out + Result.gap] = gap;
    return negative;
  };

  /** rate · w(1 − w) · (σ(−g)(r₀ − rₙ) − pull · (w − a)), for one criterion. */
  const writerStep = (row: number, negative: number, out: number, criterion: number): number => {
    'use gpu';
    const w = io.$.results[out + Result.weights + criterion];
    const widen = logistic(-io.$.results[out + Result.gap]) * lead(row, negative, criterion);
    const pull = io.$.constants[Constant.anchorPull] * (w - io.$.constants[Constant.anchor + criterion]);
    return io.$.constants[Constant.writerRate] * w * (1 - w) * (widen - pull);
  };

  /** G += c ⊗ step. */
  const updateWriter = (base: number, row: number, negative: number, out: number): void => {
    'use gpu';
    const end = io.$.rowStarts[row + 1];
    const vectors = io.$.vectors;
    const slots = io.$.slots;
    const weights = io.$.weights;
    const coverage = writerStep(row, negative, out, 0);
    const length = writerStep(row, negative, out, 1);
    const variety = writerStep(row, negative, out, 2);
    const structure = writerStep(row, negative, out, 3);
    for (let entry = io.$.rowStarts[row] + CRITERION_ENTRIES; entry < end; entry++) {
      const c = context(vectors[4 * entry + 3], vectors[4 * entry], vectors[4 * entry + negative]);
      const slot = base + SLOT_SIZE * slots[entry];
      weights[slot + 1] += c * coverage;
      weights[slot + 2] += c * length;
      weights[slot + 3] += c * variety;
      weights[slot + 4] += c * structure;
    }
  };

  /** θ += rate · max(g, floor) · σ(−d·θ) · d, with d = x₀ − xₙ. */
  const updatePolicy = (base: number, row: number, negative: number, out: number, least: number): void => {
    'use gpu';
    const end = io.$.rowStarts[row + 1];
    const vectors = io.$.vectors;
    const slots = io.$.slots;
    const weights = io.$.weights;
    const margin = io.$.results[out + Result.scores] - io.$.results[out + Result.scores + negative];
    const step =
      io.$.constants[Constant.policyRate] * Math.max(io.$.results[out + Result.gap], least) * logistic(-margin);
    for (let entry = io.$.rowStarts[row] + CRITERION_ENTRIES; entry < end; entry++) {
      const difference = vectors[4 * entry] - vectors[4 * entry + negative];
      weights[base + SLOT_SIZE * slots[entry]] += step * difference;
    }
  };

  /** One thread a run: its steps depend on each other. */
  const train = (run: number, step: number): void => {
    'use gpu';
    const dynamic = run >= d.i32(io.$.constants[Constant.seeds]);
    const steps = d.i32(io.$.constants[Constant.picks]);
    const base = run * d.i32(io.$.constants[Constant.width]) * SLOT_SIZE;
    const out = run * RESULT_SIZE;
    let least = io.$.constants[Constant.staticFloor];
    if (dynamic || io.$.constants[Constant.matchedArms] > 0) least = io.$.constants[Constant.dynamicFloor];

    const row = io.$.picks[run * steps + step];
    const negative = judge(dynamic, base, row, out);
    if (dynamic) updateWriter(base, row, negative, out);
    updatePolicy(base, row, negative, out, least);
    io.$.results[out + Result.gapSum] += io.$.results[out + Result.gap];
    io.$.results[out + Result.lossSum] -= Math.log(logistic(io.$.results[out + Result.gap]));
  };

  /** One thread an example. */
  const assess = (thread: number): void => {
    'use gpu';
    const picks = d.i32(io.$.constants[Constant.picks]);
    // Division is in floats on the GPU; adding a half keeps an exact multiple from rounding down.
    const run = d.i32((d.f32(thread) + 0.5) / d.f32(picks));
    const base = run * d.i32(io.$.constants[Constant.width]) * SLOT_SIZE;
    judge(run >= d.i32(io.$.constants[Constant.seeds]), base, io.$.picks[thread], thread * RESULT_SIZE);
  };

  return { assess, train };
}

export const train: KernelSource<AlpacaArrays> = (io) => routines(io).train;
export const assess: KernelSource<AlpacaArrays> = (io) => routines(io).assess;
