import { create } from 'zustand';
import type { CallOptions } from '../../../workers/connection';
import type { DataInput } from '../../../workers/pool';
import type { BackendName } from '../../core/backends';
import { messageOf } from '../../core/refusal';
import { parseSeeds } from '../../core/seeds';
import { resolveSettings, type SettingValues } from '../../core/settings';
import { range, sum } from '../../core/statistics';
import type { PublicPoolName } from '../../data/public-pools';
import type { SeedRun } from '../../lab/run-seeds';
import { POOL_SETTINGS } from '../../methods/description';
import { describeEstimate } from '../../methods/model-tools';
import { needsLanguageModel } from '../../methods/needs';
import { variantsOf, type Arm, type Axis, type Variant } from '../cells/compare/plan';
import { currentLab, extraLab, type Lab } from './compute';
import { useData } from './data';
import { currentSetup, identitiesFor, refreshUsage } from './models';
import { dataInUse } from './pool-data';
import { runTask, type Task } from './task';

export interface CompareSetup {
  arms: Arm[];
  shared: SettingValues;
  seeds: string;
  axes: Axis[];
  /** The data that each trained reward is then tried on. */
  target: PublicPoolName | 'starter' | 'none';
}

/** A comparison as it was started. */
export interface Plan {
  setup: CompareSetup;
  data: DataInput;
  title: string;
  backend: BackendName;
  seeds: number[];
  variants: Variant[];
  /** [variants][seeds]: each run's name among the finished ones. */
  keys: string[][];
}

interface CompareState {
  setup: CompareSetup;
  plan?: Plan;
  /** Kept across comparisons, so that resuming, or adding a seed or a method, runs only what is new. */
  finished: ReadonlyMap<string, SeedRun>;
  /** Why a variant could not run, by its label. */
  refusals: Record<string, string>;
  /** What a language model would be asked, to be approved before it is. */
  cost?: { runs: string; lines: string[] };
  task: Task;
}

const MAX_WORKERS = 4;
const MAX_RUNS = 20_000;

export const useCompare = create<CompareState>(() => ({
  setup: {
    arms: (['best-fixed', 'dynamic-rubric', 'evorubrics', 'evolm', 'longer-wins'] as const).map((method) => ({
      method,
      settings: {},
    })),
    shared: resolveSettings(POOL_SETTINGS),
    seeds: '0-2',
    axes: [],
    target: 'none',
  },
  finished: new Map(),
  refusals: {},
  task: {},
}));

export function changeComparison(change: Partial<CompareSetup>): void {
  useCompare.setState(({ setup }) => ({ setup: { ...setup, ...change }, cost: undefined }));
}

function targetOf({ target: name }: CompareSetup): DataInput | undefined {
  if (name === 'none') return undefined;
  if (name === 'starter') return { key: name, source: { name } };
  const files = useData.getState()[name]?.loaded?.files;
  if (!files) throw new Error('Load the data to transfer to first.');
  return { key: name, source: { name, files } };
}

function planOf(setup: CompareSetup, backend: BackendName): Plan {
  const { input: data, summary } = dataInUse();
  const seeds = parseSeeds(setup.seeds);
  const variants = variantsOf(setup.arms, setup.shared, setup.axes);
  if (variants.length * seeds.length > MAX_RUNS) throw new Error('A comparison takes at most 20,000 runs.');
  const keys = variants.map(({ method, settings }) =>
    seeds.map((seed) =>
      JSON.stringify([data.key, setup.target, backend, identitiesFor(settings), method, settings, seed]),
    ),
  );
  return { setup, data, title: summary.title, backend, seeds, variants, keys };
}

/** Has each of `labs` take runs until none is left. Seed by seed, so that early results are paired. */
async function work(plan: Plan, labs: Promise<Lab>[], { signal, onProgress }: Required<CallOptions>): Promise<void> {
  const { data, seeds, variants, keys } = plan;
  const [target, models] = [targetOf(plan.setup), currentSetup()];
  const all = seeds.flatMap((seed, s) => variants.map((variant, v) => ({ seed, variant, key: keys[v][s] })));
  const queue = all.filter(({ key }) => !useCompare.getState().finished.has(key)).reverse();
  const shares = labs.map(() => 0);
  let done = all.length - queue.length;

  const drain = async (started: Promise<Lab>, index: number): Promise<void> => {
    const lab = await started;
    for (let next = queue.pop(); next; next = queue.pop()) {
      const {
        seed,
        key,
        variant: { method, settings, label },
      } = next;
      if (label in useCompare.getState().refusals) continue;
      const report: CallOptions['onProgress'] = (own) => {
        if (!own.label) shares[index] = own.done / own.total;
        onProgress({ done: done + sum(shares), total: all.length });
      };
      try {
        const run = await lab.call(
          'runSeed',
          { data, target, models, spec: { method, settings, seed } },
          { signal, onProgress: report },
        );
        useCompare.setState(({ finished }) => ({ finished: new Map(finished).set(key, run) }));
      } catch (error) {
        if (signal.aborted || !lab.alive) throw error;
        useCompare.setState(({ refusals }) => ({ refusals: { ...refusals, [label]: messageOf(error) } }));
      }
      shares[index] = 0;
      done++;
    }
  };
  await Promise.all(labs.map(drain));
}

/** Starts the comparison, or goes on with it. With a language model, the first call only counts the cost. */
export function runComparison(): Promise<void> {
  return runTask(
    (task) => useCompare.setState({ task }),
    async (options) => {
      const { setup, cost } = useCompare.getState();
      const { lab, info } = await currentLab();
      const plan = planOf(setup, info.name);
      const paid = plan.variants.filter(({ settings }) => needsLanguageModel(settings));
      // The keys name the data and the models too, so an approval covers these runs and no others.
      const runs = plan.keys.join();
      if (paid.length > 0 && cost?.runs !== runs) {
        const lines: string[] = [];
        for (const { label, method, settings } of paid) {
          const estimate = await lab.call(
            'estimate',
            { data: plan.data, models: {}, spec: { method, settings, seed: plan.seeds[0] } },
            options,
          );
          lines.push(`${label}, for each seed and data set: ${describeEstimate(estimate)}`);
        }
        return useCompare.setState({ cost: { runs, lines } });
      }

      useCompare.setState({ plan, refusals: {} });
      // One worker holds the budget and the model, so runs that need them take turns there.
      if (paid.length > 0) return work(plan, [Promise.resolve(lab)], options).finally(() => refreshUsage(lab));
      const pool = range(Math.min(MAX_WORKERS, navigator.hardwareConcurrency)).map(() => extraLab(info.name));
      try {
        await work(
          plan,
          pool.map(({ started }) => started),
          options,
        );
      } finally {
        for (const { lab: own } of pool) own.die('The comparison has ended.');
      }
    },
  );
}
