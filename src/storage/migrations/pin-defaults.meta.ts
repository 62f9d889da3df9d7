import { isPlainObject, mapValues, omit } from 'es-toolkit';
import type { Bundle } from '../../core/notebook';
import type { SettingValues } from '../../core/settings';

// Format 1 knew no adversary, and had guards on. Its runs now say so, and go on being the runs that they were.

const OF_POOLS = { adversary: 'off', signals: false };
const OF_WRITERS = { flags: 12, steadyRubrics: false, learnedCriteria: 0 };
const OF_METHODS = new Map<unknown, SettingValues>([
  ['dynamic-rubric', OF_WRITERS],
  ['evorubrics', { ...OF_WRITERS, faultPrior: 3 }],
  ['evolm', { ...OF_WRITERS, faultPrior: 2 }],
  ...['fixed', 'best-fixed', 'longer-wins', 'oracle'].map((method): [string, SettingValues] => [method, {}]),
]);

/** The settings of a run of format 1, with the defaults of that time. */
export function withFormerDefaults(method: unknown, settings: SettingValues): SettingValues {
  return OF_METHODS.has(method) ? { ...OF_POOLS, ...OF_METHODS.get(method), ...settings } : settings;
}

/** Finds every spec of a run, or of a cell that has several. `shared` names the settings that such a cell sets for all. */
function pinned(value: unknown, shared: string[] = []): unknown {
  if (Array.isArray(value)) return value.map((item) => pinned(item, shared));
  if (!isPlainObject(value)) return value;
  const several = (value.variants ?? value.methods) as { method?: unknown }[] | undefined;
  if (isPlainObject(value.shared) && Array.isArray(several) && OF_METHODS.has(several[0]?.method)) {
    const all = { ...OF_POOLS, ...value.shared };
    const axes = Array.isArray(value.axes) ? value.axes.map((axis: { key?: string } | null) => String(axis?.key)) : [];
    return { ...mapValues(value, (part) => pinned(part, [...Object.keys(all), ...axes])), shared: all };
  }
  const rest = mapValues(value, (part) => pinned(part));
  if (!isPlainObject(value.settings)) return rest;
  return { ...rest, settings: { ...omit(withFormerDefaults(value.method, {}), shared), ...value.settings } };
}

export function pinFormerDefaults(content: Omit<Bundle, 'files'>): Omit<Bundle, 'files'> {
  return {
    ...content,
    doc: pinned(content.doc) as Bundle['doc'],
    results: pinned(content.results) as Bundle['results'],
  };
}
