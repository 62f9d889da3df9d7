import { omit } from 'es-toolkit';
import type { PartRound } from '../../../../workers/pool';
import { counted, listed } from '../../../core/format';
import { keyOf } from '../../../core/key';
import { perObject } from '../../../core/memo';
import type { Computation, Result, Snapshot } from '../../../core/notebook';
import { endsPhase, type RoundRecord, type Trainee } from '../../../core/run';
import { phasesOf } from '../../../environments/method.meta';
import { describeSettings, resolveSettings } from '../../../core/settings';
import type { RunSpec } from '../../../engine/plan';
import type { Segment } from '../../../engine/segments';
import { ENVIRONMENTS } from '../../../environments/list.meta';
import { environmentOf, METHODS } from '../../../methods/list.meta';
import type { RoundsRecipe } from '../../../storage/kinds/runs';
import { parseFigure } from '../../open/figures';
import type { RunCellSpec, VariantSpec } from './spec';

export type VariantRun = Computation<RoundsRecipe, RoundRecord[]>;

/** What is known of a variant only while the notebook is open. */
export interface Passing {
  /** The next round, if it has been stepped into. */
  part?: PartRound;
  /** Why it cannot go on. The other variants still can. */
  error?: string;
}

/** One run on show. */
export interface Variant extends Passing {
  /** Names what decides it, apart from the data and the models. */
  key: string;
  /** What its rounds are stored under. */
  resultKey: string;
  title: string;
  written: VariantSpec;
  /** With every setting filled in. For a fork, as it is after the fork. */
  spec: RunSpec;
  segments: Segment[];
  run?: VariantRun;
  records: RoundRecord[];
}

/** From the spec as it is written, not from defaults, which a later version may change. More rounds do not change it. */
export function variantKey(
  { seed, shared }: RunCellSpec,
  { method, settings, rubric, edits, fork }: VariantSpec,
): string {
  return keyOf([seed, method, { ...shared, ...settings, rounds: undefined }, rubric, edits, fork?.before]);
}

export function segmentsOf(
  { seed, shared }: RunCellSpec,
  { method, settings, rubric, edits, fork }: VariantSpec,
): Segment[] {
  const spec = {
    method,
    seed,
    settings: resolveSettings(METHODS[method].settings, { ...shared, ...settings }),
    rubric,
    edits,
  };
  return [...(fork ? resolved(fork.before) : []), { spec }];
}

const resolved = perObject((segments: Segment[]) =>
  segments.map(({ spec, until }) => ({
    until,
    spec: { ...spec, settings: resolveSettings(METHODS[spec.method].settings, spec.settings) },
  })),
);

/** A stored run, if it is the one that the spec describes. A file could hold any other under its key. */
export function runOf(
  { seed, shared }: RunCellSpec,
  written: VariantSpec,
  stored: VariantRun | undefined,
): { run: VariantRun; segments: Segment[] } | undefined {
  if (!stored?.recipe) return undefined;
  const segments = resolved(stored.recipe.segments);
  const { spec } = segments[segments.length - 1];
  const changed = { ...shared, ...written.settings, rounds: spec.settings.rounds };
  const asked = resolveSettings(METHODS[written.method].settings, changed);
  const same = Object.keys(changed).every((key) => asked[key] === spec.settings[key]);
  return same && spec.method === written.method && spec.seed === seed ? { run: stored, segments } : undefined;
}

export function segmentAt({ segments }: Variant, round: number): number {
  return segments.findIndex(({ until = Infinity }) => round <= until);
}

/** The variant as it was when it computed `round`: a fork's own changes apply only after the round it was taken from. */
export function variantAt(variant: Variant, round: number): Variant {
  const segments = variant.segments.slice(0, segmentAt(variant, round) + 1);
  if (segments.length === variant.segments.length) return variant;
  const { spec } = segments[segments.length - 1];
  // A fork gathers the changes of all its ancestors, so it names every setting that any of them changed.
  const settings = Object.fromEntries(Object.keys(variant.written.settings).map((key) => [key, spec.settings[key]]));
  return { ...variant, spec, segments, written: { ...variant.written, settings, edits: spec.edits } };
}

/** The last round that every working variant has; with none working, the last that any has. */
export function lastRoundOf(variants: Variant[]): number {
  const lengths = (some: Variant[]): number[] => some.map(({ records }) => records.length);
  const working = variants.filter(({ error }) => !error);
  return (working.length > 0 ? Math.min(...lengths(working)) : Math.max(...lengths(variants))) - 1;
}

export function titleOf(variants: VariantSpec[], index: number): string {
  const { method, name, fork } = variants[index];
  const twin = variants.findIndex((written) => written.method === method) < index;
  return fork?.title ?? name ?? METHODS[method].title + (twin ? ' (second)' : '');
}

/** The role that a variant trains next; undefined when only the round's measuring is left. */
export function nextTrainee({ spec, records, part }: Variant): Trainee | undefined {
  const order = phasesOf(METHODS[spec.method], spec.settings, records.length);
  if (!part) return order[0];
  const { trainee } = part.stage;
  return endsPhase(part.stage) ? order[order.indexOf(trainee) + 1] : trainee;
}

/** `2.quality` is the second variant's at the last round, `2.quality@0` at round 0, and `rounds` their number. */
export function variantFigure(
  variants: Pick<Variant, 'records' | 'error'>[],
  total: number,
  name: string,
): number | null | undefined {
  if (name === 'rounds') return total;
  const { place, metric, round = total } = parseFigure(name);
  const { records, error } = variants[place] ?? {};
  if (!records || !metric) return null;
  const metrics = records[round]?.metrics;
  if (!metrics) return error || round > total ? null : undefined;
  return Object.hasOwn(metrics, metric) ? metrics[metric] : null;
}

/** A Run cell's line in the history. */
export function describeRuns({ spec }: Snapshot<RunCellSpec>, runs: (Result<RoundRecord[]> | undefined)[]): string[] {
  const { seed, shared, variants } = spec;
  const { headline } = ENVIRONMENTS[environmentOf(variants[0].method)];
  const figures = runs.map((run) => run?.figures.at(-1)?.metrics[headline]?.toFixed(2) ?? '–');
  return [
    listed(variants.map((_, index) => titleOf(variants, index))),
    counted(Math.max(...runs.map((run) => run?.figures.length ?? 1)) - 1, 'round'),
    `${headline} ${figures.join(', ')}`,
    `seed ${seed}`,
    ...new Set([omit(shared, ['rounds']), ...variants.map(({ settings }) => settings)].flatMap(describeSettings)),
    ...variants.flatMap(({ fork }) => fork?.changes.slice(1) ?? []),
  ];
}
