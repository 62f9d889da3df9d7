import { MAX_VARIANTS } from '../../../core/notebook';
import { Refusal } from '../../../core/refusal';
import {
  describeRange,
  parseSetting,
  resolveSettings,
  type Schema,
  type SettingValue,
  type SettingValues,
} from '../../../core/settings';
import { METHODS } from '../../../methods/list.meta';
import type { Axis, MethodSpec } from './spec';

/** A method at one point of the grid. */
export interface Variant extends MethodSpec {
  label: string;
  /** Its label without the grid's part. Saved comparisons have it under this name. */
  arm: string;
  /** Its value on each axis; undefined where its method has no such setting. */
  point: (SettingValue | undefined)[];
}

const tooMany = (count: number): Refusal =>
  new Refusal(`That makes ${count} variants; a comparison takes at most ${MAX_VARIANTS}.`);

/** Every setting that at least one of the methods has. */
export function settingsAmong(methods: MethodSpec[]): Schema {
  return Object.assign({}, ...methods.map(({ method }) => METHODS[method].settings)) as Schema;
}

function valuesOf({ key, values }: Axis, schema: Schema): SettingValue[] {
  const parsed = values
    .split(/[,;\s]+/)
    .filter(Boolean)
    .map((typed) => {
      const value = parseSetting(schema[key], typed);
      if (value === undefined) throw new Refusal(`${key} must be ${describeRange(schema[key])}, not "${typed}".`);
      return value;
    });
  if (parsed.length === 0) throw new Refusal(`Give ${key} some values, with commas between them.`);
  return [...new Set(parsed)];
}

/** A method's title with the settings that were changed for it, apart from those that the grid sets. A grid might belie a name. */
export function labelOf({ method, settings, name }: MethodSpec, axes: Axis[]): string {
  if (name && axes.length === 0) return name;
  const { title, settings: schema } = METHODS[method];
  const changed = Object.entries(settings).filter(
    ([key, value]) => value !== schema[key].default && !axes.some((axis) => axis.key === key),
  );
  return [title, ...changed.map(([key, value]) => `${key} = ${value}`)].join(', ');
}

/** The labels of methods that are listed more than once with the same settings. Each runs once. */
export function repeatedIn(methods: MethodSpec[], axes: Axis[]): string[] {
  const labels = methods.map((method) => labelOf(method, axes));
  return [...new Set(labels.filter((label, i) => labels.indexOf(label) < i))];
}

/** Each method at each point of the grid. A method that an axis does not concern runs once along it. */
export function variantsOf(methods: MethodSpec[], shared: SettingValues, axes: Axis[]): Variant[] {
  if (axes.length === 2 && axes[0].key === axes[1].key) throw new Refusal('The grid needs two different settings.');
  const variants = methods.flatMap(({ method, settings, name }) => {
    const schema = METHODS[method].settings;
    const base = labelOf({ method, settings, name }, axes);
    const size = axes.reduce(
      (total, axis) => total * (Object.hasOwn(schema, axis.key) ? valuesOf(axis, schema).length : 1),
      1,
    );
    if (size > MAX_VARIANTS) throw tooMany(size);
    const points = axes.reduce<Variant['point'][]>(
      (sofar, axis) =>
        sofar.flatMap((point) =>
          (Object.hasOwn(schema, axis.key) ? valuesOf(axis, schema) : [undefined]).map((value) => [...point, value]),
        ),
      [[]],
    );
    return points.map((point): Variant => {
      const set = axes.flatMap(({ key }, i) => (point[i] === undefined ? [] : [[key, point[i]] as const]));
      const label = [base, ...set.map(([key, value]) => `${key} = ${value}`)].join(', ');
      return {
        method,
        arm: base,
        label,
        point,
        settings: resolveSettings(schema, { ...shared, ...settings, ...Object.fromEntries(set) }),
      };
    });
  });
  const distinct = [...new Map(variants.map((variant) => [variant.label, variant])).values()];
  if (distinct.length > MAX_VARIANTS) throw tooMany(distinct.length);
  return distinct;
}
