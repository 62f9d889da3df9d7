import { attempt } from 'es-toolkit';
import { createStore, type StoreApi } from 'zustand';
import { describeSettings } from '../../../core/settings';
import { trainedAs } from '../../../data/sources';
import { version } from '../../../../package.json';
import type { CallOptions } from '../../../../workers/connection';
import type { LabHandlers } from '../../../../workers/lab.worker';
import type { BackendName } from '../../../core/backends';
import { count, counted, listed, opening } from '../../../core/format';
import { keyOf } from '../../../core/key';
import { perObject } from '../../../core/memo';
import { isComputation, newId, type Computation, type DataRef, type Results } from '../../../core/notebook';
import { messageOf } from '../../../core/refusal';
import { parseSeeds } from '../../../core/seeds';
import { spread } from '../../../core/spread';
import type { SeedRun } from '../../../engine/run-seeds';
import { dataKindsOf, METHODS } from '../../../methods/list.meta';
import { workloadOf } from '../../../models/kinds.meta';
import type { SeedRecipe } from '../../../storage/kinds/runs';
import type { Cell, DataInUse } from '../../open/cell';
import { defineOutput, resultOf, usedModel, type Quote } from '../../open/output';
import { chosenBackend, type Lab } from '../../stores/compute';
import { withLabs } from '../../stores/labs';
import { currentSetup, identitiesFor, isCostly } from '../../stores/models';
import { readSource } from '../data/reading';
import { sourceOf } from '../data/source';
import { quoteRuns } from '../run/quote';
import { variantsOf, type Variant } from './plan';
import type { CompareSpec } from './spec';

export type CompareCell = Cell<CompareSpec>;
type FinishedSeed = Computation<SeedRecipe, SeedRun>;

/** A comparison as it was started. */
export interface Plan {
  setup: CompareSpec;
  data: DataRef;
  target?: DataRef;
  backend: BackendName;
  seeds: number[];
  variants: Variant[];
  /** [variants][seeds]: each run's key among the cell's results. Adding a seed or a method runs only what is new. */
  keys: string[][];
}

const MAX_RUNS = 20_000;

/** Why a variant could not run, by its label. */
export const refusalsIn = perObject<CompareCell, StoreApi<Record<string, string>>>(() => createStore(() => ({})));

const hasFailures = ({ rounds }: Partial<SeedRun>): boolean =>
  Boolean(rounds?.some(({ unscoredShare }) => unscoredShare));

/** A variant's runs, by seed. One counts only if its recipe is the variant's, since that is what a replay checks. */
export function runsOf({ variants, seeds, keys }: Plan, results: Results, variant: number): (SeedRun | undefined)[] {
  const { method, settings } = variants[variant];
  return seeds.map((seed, s) => {
    const { recipe, figures } = (results[keys[variant][s]] ?? {}) as Partial<FinishedSeed>;
    const fits =
      recipe?.spec.method === method &&
      recipe.spec.seed === seed &&
      Object.keys(settings).every((key) => settings[key] === recipe.spec.settings[key]);
    return fits ? figures : undefined;
  });
}

async function targetOf(cell: CompareCell, options: CallOptions): Promise<DataInUse | undefined> {
  const { target: name } = cell.state.spec;
  if (name === 'none') return undefined;
  const source = await sourceOf({ name }, cell.notebook);
  if (!source) throw new Error('Load the data to transfer to first.');
  return readSource({ name }, source, options);
}

function planOf(
  { spec: setup, results }: CompareCell['state'],
  data: DataInUse,
  target: DataRef | undefined,
  backend: BackendName,
): Plan {
  const seeds = parseSeeds(setup.seeds);
  const variants = variantsOf(setup.methods, setup.shared, setup.axes);
  if (variants.length * seeds.length > MAX_RUNS) throw new Error('A comparison takes at most 20,000 runs.');
  const keys = variants.map(({ method, settings }) => {
    const variant = keyOf([data.input.key, setup.target, backend, version, identitiesFor(settings), method, settings]);
    // A run in which verdicts failed is made again, under another key.
    const unspoilt = (key: string): string => {
      const run = results[key] as FinishedSeed | undefined;
      return run && usedModel(run) && hasFailures(run.figures) ? unspoilt(`${key}+`) : key;
    };
    return seeds.map((seed) => unspoilt(`${variant} ${seed}`));
  });
  return { setup, data: data.ref, target, backend, seeds, variants, keys };
}

/** Has each of `labs` take runs until none is left. Seed by seed, so that early results are paired. */
async function work(
  cell: CompareCell,
  { seeds, variants, keys, backend, ...refs }: Plan,
  inputs: Pick<Parameters<LabHandlers['runSeed']>[0], 'data' | 'target'>,
  labs: Promise<Lab>[],
  { signal, onProgress }: Required<CallOptions>,
): Promise<void> {
  const refusals = refusalsIn(cell);
  const models = currentSetup();
  const all = seeds.flatMap((seed, s) =>
    variants.map((variant, v) => ({ seed, variant, key: keys[v][s], identities: identitiesFor(variant.settings) })),
  );
  const queue = all.filter(({ key }) => !cell.result(key));

  const train = async (lab: Lab, next: (typeof all)[number], report: CallOptions['onProgress']): Promise<void> => {
    const { method, settings, label } = next.variant;
    if (label in refusals.getState()) return;
    try {
      const spec = { method, settings, seed: next.seed };
      const figures = await lab.call('runSeed', { ...inputs, models, spec }, { signal, onProgress: report });
      const recipe = { kind: 'seed', data: refs.data, target: refs.target, spec };
      comparisonOf(cell).save(
        next.key,
        resultOf({ label: `${label}, seed ${next.seed}`, recipe, backend, models: next.identities, figures }),
      );
    } catch (error) {
      if (signal.aborted || !lab.alive) throw error;
      refusals.setState({ [label]: messageOf(error) });
    }
  };
  await spread(labs, queue, train, (progress) => {
    if (!progress.label) onProgress({ done: all.length - queue.length + progress.done, total: all.length });
  });
}

/** None while the set-up cannot be read; running it then says why. */
const variantsIn = ({ methods, shared, axes }: CompareSpec): Variant[] =>
  attempt(() => variantsOf(methods, shared, axes))[1] ?? [];

/** A comparison that was cut short goes on where it began. */
async function backendOf(cell: CompareCell): Promise<BackendName> {
  const { fresh, shown } = comparisonOf(cell);
  if (fresh && shown.results.includes(undefined)) return fresh.backend;
  return chosenBackend(
    variantsIn(cell.state.spec).some(({ settings }) => workloadOf(settings) === 'large') ? 'large' : 'compact',
  );
}

async function compare(cell: CompareCell, options: Required<CallOptions>): Promise<undefined> {
  const [output, state, data] = [comparisonOf(cell), cell.state, cell.requireData()];
  const [backend, target] = [await backendOf(cell), await targetOf(cell, options)];
  const plan = planOf(state, data, target?.ref, backend);
  const planKey = newId();
  output.begin([planKey, ...plan.keys.flat()], state);
  output.save(planKey, resultOf({ label: 'The comparison', backend, figures: plan }));
  refusalsIn(cell).setState({}, true);
  cell.notebook.autosave.save();
  if (plan.keys.flat().every((key) => cell.result(key))) return;
  const inputs = { data: data.input, target: target?.input };
  const costly = plan.variants.some(({ settings }) => isCostly(settings));
  await withLabs(backend, costly, (labs) => work(cell, plan, inputs, labs, options));
}

/** A snapshot's first result is its plan, and the others are its runs. */
export const comparisonOf = defineOutput<CompareSpec, Plan>({
  name: 'comparison',
  inputs: (spec) => ({ 'set-up': spec }),
  recorded: ({ figures }) => ({ 'set-up': figures.setup }),
  describe: ({ spec }, [plan, ...runs]) => [
    opening(listed([...new Set(plan?.figures.variants.map(({ method }) => METHODS[method].title))]), 120),
    `${count(runs.filter(Boolean).length)} of ${counted(runs.length, 'run')}`,
    `seeds ${spec.seeds}`,
    ...describeSettings(spec.shared),
    ...spec.axes.map(({ key, values }) => `${key} over ${values}`),
  ],
  ready: ({ state: { spec, data } }) => trainedAs(data?.summary.kind) === dataKindsOf(spec.methods[0].method)[0],
  settings: ({ state }) => settingsIn(state.spec),
  async quote(cell): Promise<Quote> {
    const { spec } = cell.state;
    const seeds = parseSeeds(spec.seeds);
    const runs = variantsIn(spec).map(({ label, method, settings }) => ({
      title: label,
      spec: { method, settings, seed: seeds[0] },
    }));
    return quoteRuns(
      runs,
      cell.requireData().input,
      await backendOf(cell),
      seeds.length * (spec.target === 'none' ? 1 : 2),
    );
  },
  compute: (cell, options): Promise<undefined> => compare(cell, options),
  isWork: isComputation,
  failed: (run) => hasFailures(run as object),
});

const settingsIn = perObject((spec: CompareSpec) => variantsIn(spec).map(({ settings }) => settings));
