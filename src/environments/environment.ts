import type { Job } from '../core/job';
import type { Random } from '../core/random';
import type { RoundRecord, Stage } from '../core/run';
import type { SettingValues } from '../core/settings';
import type { RunState } from '../models/run-state';
import type { Services } from '../models/services';
import type { Rubric } from '../rubric/criteria/criterion';
import type { Weighting } from '../rubric/criteria/drift';
import type { RubricEdits } from '../rubric/criteria/edits';
import type { Readings } from './answer-pool/readings';
import type { MethodDescription } from './method.meta';

/** A run's spec, checked and with every setting filled in. It is made once, and handed down. */
export interface Plan<Settings = SettingValues> {
  method: MethodDescription;
  seed: number;
  settings: Settings;
  rubric?: Rubric;
  edits: RubricEdits;
  /** Only to count calls: no pretrained model is trained. */
  dryRun?: boolean;
}

/** What an environment is opened with. Its models keep their weights in `state`. */
export interface Setup {
  plan: Plan;
  services: Services;
  state: RunState;
  job: Job;
  readings?: Readings;
}

/** The held-out rubrics at round 0 and at the latest round, which drift is measured against. */
export interface PastRubrics {
  firstRubrics: Weighting[];
  rubrics: Weighting[];
}

export type Evaluation = Omit<RoundRecord, 'round'> & Pick<PastRubrics, 'rubrics'>;

/** A method with its models and what they act in, as the run loop sees it. Only this side of a method can read held-out labels. */
export interface Environment {
  /** The questions that it is measured on, if it is not an answer pool. */
  readonly heldOut?: unknown[];
  /** Before round 0. */
  warmUp?(job: Job): Promise<void>;
  /** Round 1 is the first. It yields after each stage, and gives what the round's record shows of its training. */
  train(round: number, random: Random): AsyncGenerator<Stage, Partial<RoundRecord>>;
  /** Measures the models on held-out data, and changes nothing. */
  evaluate(past?: PastRubrics & { round: number }): Promise<Evaluation>;
}
