import type { Metrics, Stage, StepRecords } from '../core/run';
import { isSampled, placeOf } from '../core/steps';
import { PoolEnvironment } from '../environments/answer-pool/environment';
import { stepMetrics } from '../environments/answer-pool/steps';
import type { Environment, PastRubrics, Plan } from '../environments/environment';
import { phasesOf } from '../environments/method.meta';

/** The metrics that are kept for each step. The others are kept for each round. */
const KEPT = [
  ...['reward', 'quality', 'probeShare', 'attackShare', 'drift', 'discriminability', 'zeroVarianceShare'],
  ...['poolAccuracy', 'exactMatch', 'supportAuc', 'outcomeAuc'],
];
/** With more held-out prompts than this, or more steps in a phase, measuring after every step would cost more than training. */
const MOST = { prompts: 100, steps: 50 };
/** A larger held-out set is measured so seldom that a step pays for about this many. An agent's step costs far more than a pool's. */
const A_STEP_PAYS_FOR = { prompts: 16, questions: 64 };

/** Measures the models on held-out data between the steps of one round. */
export class StepRecorder {
  readonly records: StepRecords;

  constructor(
    private readonly environment: Environment,
    { method, settings }: Plan,
    private readonly past: PastRubrics & { round: number },
  ) {
    const phases = phasesOf(method, settings, past.round + 1).map((trainee) => ({ trainee, steps: 1 }));
    this.records = { phases, at: [], metrics: {} };
  }

  async after(stage: Stage): Promise<void> {
    const { environment, past } = this;
    const { phases, at, metrics } = this.records;
    const phase = phases.find(({ trainee }) => trainee === stage.trainee);
    if (!phase) return;
    phase.steps = stage.steps;
    const order = phases.map(({ trainee }) => trainee);
    const place = placeOf(order, stage);
    // The last step's figures are the round's own.
    if (place === 1 || !this.isDue(stage)) return;
    const measured: Metrics =
      environment instanceof PoolEnvironment
        ? await stepMetrics(environment.models, environment.split.test, past)
        : (await environment.evaluate(past)).metrics;
    for (const name of KEPT) {
      const value = measured[name];
      if (value === undefined) continue;
      (metrics[name] ??= at.map(() => null)).push(value === null ? null : Number(value.toFixed(3)));
    }
    at.push(place);
  }

  private isDue(stage: Stage): boolean {
    const { environment } = this;
    const [{ length }, paid] =
      environment instanceof PoolEnvironment
        ? [environment.split.test, A_STEP_PAYS_FOR.prompts]
        : [environment.heldOut ?? [], A_STEP_PAYS_FOR.questions];
    const every = Math.max(stage.steps / MOST.steps, length > MOST.prompts ? length / paid : 1);
    return isSampled(stage, every);
  }
}
