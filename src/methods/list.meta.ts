import { resolveSettings, type SettingValues } from '../core/settings';
import { dataAs, hasRecordedVerdicts, type Data, type DataKind } from '../data/sources';
import { ENVIRONMENTS, type EnvironmentName } from '../environments/list.meta';
import type { MethodDescription } from '../environments/method.meta';
import { settingsForData } from '../models/settings.meta';
import type { Rubric } from '../rubric/criteria/criterion';
import { ADARUBRIC } from './adarubric/description.meta';
import { ARCO } from './arco/description.meta';
import {
  BEST_FIXED,
  FIXED,
  HEAVIEST_CRITERIA,
  LONGER_WINS,
  ORACLE,
  OUTCOME_ONLY,
  RANDOM_CRITERIA,
  STEP_ORACLE,
} from './baselines/description.meta';
import { DYNAMIC_RUBRIC } from './dynamic-rubric/description.meta';
import { EVOLM } from './evolm/description.meta';
import { EVORUBRICS } from './evorubrics/description.meta';

const LIST = {
  'dynamic-rubric': DYNAMIC_RUBRIC,
  evorubrics: EVORUBRICS,
  evolm: EVOLM,
  fixed: FIXED,
  'best-fixed': BEST_FIXED,
  'heaviest-criteria': HEAVIEST_CRITERIA,
  'random-criteria': RANDOM_CRITERIA,
  'longer-wins': LONGER_WINS,
  oracle: ORACLE,
  arco: ARCO,
  adarubric: ADARUBRIC,
  'outcome-only': OUTCOME_ONLY,
  'step-oracle': STEP_ORACLE,
};

export type MethodName = keyof typeof LIST;

/** list.ts has the code of each. */
export const METHODS: Record<MethodName, MethodDescription> = LIST;
export const METHOD_NAMES = Object.keys(METHODS) as MethodName[];

export const environmentOf = (name: MethodName): EnvironmentName => METHODS[name].environment ?? 'pool';

/** The kinds of data that a method runs on, the one that it trains on first. */
export function dataKindsOf(name: MethodName): DataKind[] {
  const { data } = ENVIRONMENTS[environmentOf(name)];
  return METHODS[name].scoresTrajectories ? [data, 'trajectories'] : [data];
}

/** A run's settings: the given ones, over those that its data calls for. A rubric of the person's has no recorded verdicts. */
export function settingsOn(name: MethodName, data: Data, given: SettingValues = {}, rubric?: Rubric): SettingValues {
  const recorded = environmentOf(name) === 'pool' && !rubric && hasRecordedVerdicts(data);
  return resolveSettings(METHODS[name].settings, { ...settingsForData(recorded), ...given });
}

/** Refuses data that the method cannot run on. */
export function checkData(name: MethodName, data: Data): Data {
  return dataAs(data, dataKindsOf(name), METHODS[name].title);
}
