import type { Backend } from '../compute/backend';
import { partOf, type Job } from '../core/job';
import { Random } from '../core/random';
import { Refusal } from '../core/refusal';
import type { RoundRecord, Stage, StepRecords } from '../core/run';
import type { Data } from '../data/sources';
import type { Readings } from '../environments/answer-pool/readings';
import type { Environment, PastRubrics } from '../environments/environment';
import { modelsNeeded } from '../models/kinds.meta';
import { RunState, type SavedState } from '../models/run-state';
import type { Services } from '../models/services';
import { weakJudgeMetric, withTestedJudges, type TestedServices } from '../models/tested-judges';
import type { RunPlan } from './plan';
import { StepRecorder } from './step-recorder';

/** All that is needed to go on from the end of a round. Random draws derive from the seed and the round. */
export interface Checkpoint extends SavedState, PastRubrics {
  round: number;
}

export interface FinishedRound {
  record: RoundRecord;
  checkpoint: Checkpoint;
}

/** Where a run computes, and its way to pretrained models. */
export interface Host {
  backend: Backend;
  services: Services;
  /** Whether its runs are also measured between steps. One that uses a pretrained model never is. */
  recordsSteps?: boolean;
  /** Without it, a pool's answers are read as training meets them. */
  readings?: Readings;
}

/** The one run loop. A fork is a run opened on another's checkpoint with a changed plan. */
export class Run {
  /** Of the round under way, or else of the last one. */
  steps?: StepRecords;

  private constructor(
    readonly plan: RunPlan,
    readonly environment: Environment,
    readonly state: RunState,
    private readonly services: TestedServices,
    private readonly recordsSteps: boolean,
    public last?: Checkpoint,
  ) {}

  static async open(host: Host, data: Data, plan: RunPlan, job: Job, from?: Checkpoint): Promise<Run> {
    const services = withTestedJudges(host.services, plan.settings);
    const state = new RunState(host.backend, from ?? { ids: plan.ids });
    try {
      const environment = await plan.code.open({ plan, services, state, job, readings: host.readings }, data);
      if (from) state.load(from);
      const recordsSteps = Boolean(host.recordsSteps) && !Object.values(modelsNeeded(plan.settings)).some(Boolean);
      return new Run(plan, environment, state, services, recordsSteps, from);
    } catch (error) {
      state.dispose();
      throw error;
    }
  }

  /** The environment, for a caller that needs one of a certain class. */
  environmentAs<Wanted>(wanted: { prototype: Wanted }): Wanted {
    if (Object.getPrototypeOf(this.environment) !== wanted.prototype)
      throw new Refusal(`${this.plan.method.title} does not act in that environment.`);
    return this.environment as Wanted;
  }

  /** The next round, a stage at a time. Round 0 has no stages: it warms the models up, and measures. */
  async *stages(job: Job): AsyncGenerator<Stage, FinishedRound> {
    const { environment, last } = this;
    const round = last ? last.round + 1 : 0;
    if (!last) await environment.warmUp?.(job);
    const training = last && (yield* this.train(round, last));
    const { rubrics, ...evaluation } = await environment.evaluate(last);
    const state = await this.state.save();
    this.last = { round, ...state, firstRubrics: last?.firstRubrics ?? rubrics, rubrics };
    const metrics = { ...evaluation.metrics, ...training?.metrics, ...weakJudgeMetric(this.services) };
    return { record: { round, ...evaluation, ...(training ?? { ids: state.ids }), metrics }, checkpoint: this.last };
  }

  private async *train(round: number, past: Checkpoint): AsyncGenerator<Stage, Partial<RoundRecord>> {
    const stages = this.environment.train(round, new Random(this.plan.seed).at('round', round));
    if (!this.recordsSteps) return yield* stages;
    const recorder = new StepRecorder(this.environment, this.plan, past);
    const steps = (this.steps = recorder.records);
    for (;;) {
      const next = await stages.next();
      if (next.done) return { ...next.value, steps };
      await recorder.after(next.value);
      yield next.value;
    }
  }

  /** The next round, whole. */
  async finishRound(job: Job): Promise<FinishedRound> {
    const stages = this.stages(job);
    for (;;) {
      const next = await stages.next();
      if (next.done) return next.value;
      await job.report({ done: next.value.step, total: next.value.steps, stage: next.value });
    }
  }

  /** Plays each round that is left, up to `last`, and gives their records. */
  async play(
    job: Job,
    last = Number(this.plan.settings.rounds),
    onRound?: (finished: FinishedRound) => unknown,
  ): Promise<RoundRecord[]> {
    const records: RoundRecord[] = [];
    for (let round = (this.last?.round ?? -1) + 1; round <= last; round++) {
      const finished = await this.finishRound(partOf(job, Math.max(0, round - 1) / (last || 1), 0));
      records.push(finished.record);
      await onRound?.(finished);
    }
    return records;
  }

  /** Lends the run to `work`, and then frees it. */
  async use<Result>(work: (run: Run) => Promise<Result>): Promise<Result> {
    try {
      return await work(this);
    } finally {
      this.dispose();
    }
  }

  dispose(): void {
    this.state.dispose();
  }
}
