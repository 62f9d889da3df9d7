import type { SettingValues } from '../../../core/settings';
import { trainedAs, type DataSummary } from '../../../data/sources';
import type { MethodName } from '../../../methods/list.meta';
import { settingsForData } from '../../../models/settings.meta';

/** A method with its own settings. */
export interface MethodSpec {
  method: MethodName;
  settings: SettingValues;
  /** A lesson's name for it, which it loses when its settings change. */
  name?: string;
}

/** A setting, and its values as typed. */
export interface Axis {
  key: string;
  values: string;
}

export interface CompareSpec {
  methods: MethodSpec[];
  /** Only those that were changed. */
  shared: SettingValues;
  seeds: string;
  axes: Axis[];
  /** The data that each trained reward is then tried on, or `none`. */
  target: string;
}

function methodsOn(data?: DataSummary): MethodName[] {
  if (data?.recorded) return ['heaviest-criteria', 'random-criteria', 'dynamic-rubric', 'fixed'];
  return trainedAs(data?.kind ?? 'pool') === 'pool'
    ? ['best-fixed', 'dynamic-rubric', 'evorubrics', 'evolm', 'longer-wins']
    : ['outcome-only', 'arco', 'adarubric'];
}

export function firstComparison(data?: DataSummary): Omit<CompareSpec, 'seeds'> {
  const methods = methodsOn(data).map((method) => ({ method, settings: {} }));
  return { methods, shared: settingsForData(data?.recorded), axes: [], target: 'none' };
}
