// Format 1 filed a result under a hash of its spec, or under its part's name. Format 2 lists results in snapshots.
import { isPlainObject, mapKeys, mapValues, omit, pick } from 'es-toolkit';
import { CHECK_SETTINGS } from '../../analysis/check/settings.meta';
import { UPDATE_SETTINGS } from '../../analysis/grpo-update/settings.meta';
import { keyOf } from '../../core/key';
import {
  isComputation,
  REPLIES,
  SNAPSHOTS,
  type Bundle,
  type CellDoc,
  type Computation,
  type NotebookDoc,
  type Recipe,
  type Results,
  type Snapshot,
} from '../../core/notebook';
import { changedKeys, resolveSettings, type Schema, type SettingValues } from '../../core/settings';
import { ALPACA_SETTINGS } from '../../methods/alpaca/description.meta';
import { METHODS } from '../../methods/list.meta';
import type { Segment } from '../../engine/segments';

/** Any of the fields that format 1's specs had. */
interface OldSpec {
  [field: string]: unknown;
  shared?: SettingValues;
  settings?: SettingValues;
  entries?: (Segment['spec'] & { fork?: { before: unknown } })[];
}

/** Any of the fields that its recipes had. */
type OldRecipe = Recipe & { spec: Segment['spec']; segments: Segment[]; settings: SettingValues; seeds: number[] };
type OldResults = Record<string, Computation<OldRecipe> | undefined>;

const RENAMED: Record<string, Record<string, string>> = { run: { entries: 'variants' }, compare: { arms: 'methods' } };
const renamed = (kind: string, spec: unknown): unknown =>
  isPlainObject(spec) && Object.hasOwn(RENAMED, kind)
    ? mapKeys(spec, (_, key) => RENAMED[kind][key as string] ?? key)
    : spec;

const changed = (schema: Schema, settings: SettingValues): SettingValues =>
  pick(settings, changedKeys(schema, settings));

/** The spec of a Run cell that holds one run alone. */
function aloneIn({ label, recipe }: Computation<OldRecipe>): object {
  const { segments = [{ spec: recipe.spec }] } = recipe;
  const { seed, method, settings, rubric, edits } = segments[segments.length - 1].spec;
  const fork = segments.length > 1 ? { title: label, changes: [], before: segments.slice(0, -1) } : undefined;
  const particular = omit(changed(METHODS[method].settings, settings), ['rounds']);
  return {
    seed,
    shared: pick(settings, ['rounds']),
    variants: [{ method, settings: particular, rubric, edits, fork }],
  };
}

/** A cell's snapshots, oldest first. What format 1 held only for undo becomes history. */
function snapshotsFor({ kind, spec: written }: CellDoc, results: OldResults, doc: NotebookDoc): Snapshot[] {
  const spec = written as OldSpec;
  const snapshot = (output: string, keys: string[], then: unknown, source?: unknown): Snapshot[] => {
    const first = keys.map((key) => results[key]).find(Boolean);
    // The time was not recorded.
    return first
      ? [{ id: keys.join(), output, keys, spec: then, source: source ?? first.recipe?.data, savedAt: 0 }]
      : [];
  };
  const each = (
    output: (key: string) => string,
    specOf: (result: Computation<OldRecipe>) => unknown,
    but: string[] = [],
  ): Snapshot[] =>
    Object.entries(results).flatMap(([key, result]) =>
      result && !but.includes(key) ? snapshot(output(key), [key], specOf(result)) : [],
    );

  switch (kind) {
    case 'run': {
      const keys = (spec.entries ?? []).map(({ method, settings, rubric, edits, fork }) =>
        keyOf([spec.seed, method, { ...spec.shared, ...settings, rounds: undefined }, rubric, edits, fork?.before]),
      );
      const [now, report] = [renamed(kind, spec), `${keys[0]} report`];
      const earlier = each((key) => (key.endsWith('report') ? 'report' : 'rounds'), aloneIn, [...keys, report]);
      return [...earlier, ...snapshot('rounds', keys, now), ...snapshot('report', [report], now)];
    }
    case 'update':
    case 'alpaca-run': {
      const [output, key] = [kind === 'update' ? 'updates' : 'rounds', keyOf(spec)];
      const specOf = ({
        recipe: {
          spec: { seed, ...rest },
        },
      }: Computation<OldRecipe>): object => ({
        seed,
        settings:
          kind === 'update'
            ? changed(UPDATE_SETTINGS, rest as object as SettingValues)
            : changed(ALPACA_SETTINGS, rest.settings),
      });
      return [...each(() => output, specOf, [key]), ...snapshot(output, [key], spec)];
    }
    case 'check':
      return each(String, ({ recipe: { spec: then } }) => ({
        ...spec,
        criteria: then.rubric?.criteria ?? [],
        seed: then.seed,
        settings: changed(CHECK_SETTINGS, resolveSettings(CHECK_SETTINGS, { ...spec.settings, ...then.settings })),
      }));
    case 'compare': {
      const plan = results.plan?.figures as { setup: unknown; data: unknown; keys: string[][] } | undefined;
      return plan ? snapshot('comparison', ['plan', ...plan.keys.flat()], plan.setup, plan.data) : [];
    }
    case 'alpaca-sweep':
    case 'alpaca-repairs': {
      const keys = ['sweep', 'apart', 'Neither repair', 'See word order', 'Match the arms', 'Both repairs'].filter(
        (key) => results[key],
      );
      const { seeds = [], settings = {} } = results[keys[0]]?.recipe ?? {};
      const run = doc.cells.find((cell) => cell.kind === 'alpaca-run')?.spec ?? { seed: 0 };
      const typed = seeds.every((seed, i) => seed === seeds[0] + i) ? `${seeds[0]}-${seeds.at(-1)}` : seeds.join(', ');
      return snapshot('sweeps', keys, { seeds: typed }, { ...run, settings: changed(ALPACA_SETTINGS, settings) });
    }
    case 'model-tools':
      return each(String, () => spec);
    default:
      return [];
  }
}

/** Results that had no origin get one. */
function wrapped(kind: string, results: Results): OldResults {
  const { appVersion = '0.2.0' } = Object.values(results).find(isComputation) ?? {};
  return mapValues(results, (figures, key) => {
    if (kind === 'model-tools') return { label: key, backend: 'cpu', appVersion, figures };
    if (kind !== 'compare' || key !== 'plan') return figures;
    const { setup, backend } = figures as { setup: unknown; backend: string };
    return {
      label: 'The comparison',
      backend,
      appVersion,
      figures: { ...(figures as object), setup: renamed(kind, setup) },
    };
  }) as OldResults;
}

/** It reads specs as format 1 wrote them, so it comes before any step that changes one. */
export function listInSnapshots({ doc, results: stored, attachments }: Omit<Bundle, 'files'>): Omit<Bundle, 'files'> {
  const results: Bundle['results'] = {};
  for (const cell of doc.cells.filter(({ id }) => Object.hasOwn(stored, id))) {
    const old = wrapped(cell.kind, stored[cell.id]);
    const snapshots = snapshotsFor(cell, old, doc);
    results[cell.id] =
      snapshots.length > 0
        ? {
            ...pick(
              old,
              snapshots.flatMap(({ keys }) => keys),
            ),
            [SNAPSHOTS]: snapshots,
          }
        : old;
  }
  return {
    doc: { ...doc, cells: doc.cells.map((cell) => ({ ...cell, spec: renamed(cell.kind, cell.spec) })) },
    results,
    attachments: attachments.filter(({ cell, key }) => cell === REPLIES || results[cell]?.[key]),
  };
}
