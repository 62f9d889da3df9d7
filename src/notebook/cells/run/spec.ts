import type { SettingValues } from '../../../core/settings';
import type { DataKind, DataSummary } from '../../../data/sources';
import type { Segment } from '../../../engine/segments';
import type { MethodName } from '../../../methods/list.meta';
import { settingsForData } from '../../../models/settings.meta';
import type { Rubric } from '../../../rubric/criteria/criterion';
import type { RubricEdits } from '../../../rubric/criteria/edits';

/** A method as the person has set it up. Settings are only those that they changed. */
export interface VariantSpec {
  method: MethodName;
  settings: SettingValues;
  /** What a lesson calls it, to tell it from another run of its method. It lasts until its settings are changed. */
  name?: string;
  rubric?: Rubric;
  edits?: RubricEdits;
  /** It goes on from another run. `before` is that run's history, so that a fork stands without it. */
  fork?: { title: string; changes: string[]; before: Required<Segment>[] };
}

/** The seed and the family's settings are shared, so that a comparison is fair. */
export interface RunCellSpec {
  seed: number;
  /** With the seeds that follow it, how many are run. Absent for one. */
  seeds?: number;
  shared: SettingValues;
  variants: VariantSpec[];
}

const FIRST: Record<DataKind, MethodName[]> = {
  pool: ['fixed', 'dynamic-rubric'],
  log: ['fixed', 'dynamic-rubric'],
  questions: ['outcome-only', 'arco'],
  trajectories: ['adarubric'],
};

export function firstVariants(kind: DataKind = 'pool'): VariantSpec[] {
  return FIRST[kind].map((method) => ({ method, settings: {} }));
}

/** With recorded verdicts, the writer is set beside a fixed choice of as many criteria. */
export function firstRuns(data?: DataSummary): Omit<RunCellSpec, 'seed'> {
  const variants = firstVariants(data?.kind);
  if (data?.recorded) variants[0].method = 'heaviest-criteria';
  return { shared: settingsForData(data?.recorded), variants };
}
