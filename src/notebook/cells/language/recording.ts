import { changedKeys } from '../../../core/settings';
import type { RunReport } from '../../../engine/run-seeds';
import { METHODS } from '../../../methods/list.meta';
import { withFormerDefaults } from '../../../storage/migrations/pin-defaults.meta';
import dynamicRubric from './recordings/dynamic-rubric.json';
import fixed from './recordings/fixed.json';

/** Each file is what its command wrote, untouched but for its layout. */
export const RECORDED = ([fixed, dynamicRubric] as unknown as RunReport[]).map((report) => {
  const { method, rubric, backend, appVersion, models, runs, formatVersion } = report;
  const settings = Number(formatVersion) === 1 ? withFormerDefaults(method, report.settings) : report.settings;
  const [{ seed, records = [] }] = runs;
  const command = [
    `lab run ${method} --seeds ${seed} --backend ${backend}`,
    ...changedKeys(METHODS[method].settings, settings).map((key) => `--set ${key}=${settings[key]}`),
    ...(rubric ? ['--rubric docs/examples/short-answers.json'] : []),
  ].join(' ');
  return {
    title: METHODS[method].title,
    spec: { method, seed, settings, rubric },
    records,
    command,
    backend,
    appVersion,
    model: models?.base,
  };
});
