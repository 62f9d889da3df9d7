import { version } from '../../../package.json';
import type { Backend } from '../../compute/backend';
import { createJob, type Job } from '../../core/job';
import { recent } from '../../core/memo';
import { SERVER_SETTINGS, type ModelSetup } from '../../core/model-setup';
import { dataKey, type Computation, type DataRef, type Replies } from '../../core/notebook';
import { messageOf, Refusal } from '../../core/refusal';
import type { Replayed } from '../../core/replay';
import { resolveSettings } from '../../core/settings';
import type { DataSource } from '../../data/sources';
import { cachedModel } from '../../models/language/cached';
import { memoryStore } from '../../models/result-cache';
import type { ModelBench, Services } from '../services';
import { compareFigures } from './differences';
import { RECIPES } from './formats';
import type { Workbench } from './kind';

const DIFFERENCES_KEPT = 20;

export interface ReplayHost {
  backend: Backend;
  bench: ModelBench;
  /** For the models whose results are not saved: the encoder, and a policy's base. */
  setup: ModelSetup;
  /** Absent for a record that holds none: its language model is then asked, through the cache. */
  replies?: Replies;
  sourceOf(data: DataRef): Promise<DataSource>;
}

/** Language models that know only the saved replies. A failed reply is never saved, so a missing one fails again. */
async function savedServices(
  { bench, setup, replies }: ReplayHost,
  { models = {} }: Computation,
  job: Job,
): Promise<Services> {
  const real = bench.services(setup, () => job);
  if (!replies) return real;
  const store = memoryStore();
  await store.put('replies', replies);
  const [address, ...model] = (models.server ?? '').split(' ');
  const named: ModelSetup = {
    llm: { name: 'the saved model', precision: 'fp32', identity: models.llm ?? '', files: {} },
    server: { ...resolveSettings(SERVER_SETTINGS), address, model: model.join(' '), key: '' },
  };
  const missing = { problem: 'no reply was saved' };
  return {
    ...real,
    language(role) {
      // An object over the real one, so that requests are worded, and so keyed, exactly as they were.
      const silent = Object.assign(Object.create(bench.model(named, role)) as ReturnType<ModelBench['model']>, {
        judge: async (cases: unknown[]) => cases.map(() => missing),
        complete: async () => missing,
      });
      return cachedModel(silent, store, () => job);
    },
  };
}

function otherOrigin({ backend, device, appVersion }: Computation, here: Backend): string | undefined {
  if (backend !== here.name) return `It was made on ${backend}, and replayed on ${here.name}.`;
  if (device && device !== here.device) return `It was made on ${device}, and replayed on ${here.device}.`;
  if (appVersion !== version) return `It was made by version ${appVersion || 'unknown'}, and replayed by ${version}.`;
}

/** Computes each result again from its recipe, and compares every figure. */
export async function replay(computations: Computation[], host: ReplayHost, job: Job): Promise<Replayed[]> {
  const sets = recent<unknown>(2);
  const replayed: Replayed[] = [];
  for (const computation of computations) {
    const { label, recipe, figures: saved } = computation;
    const own = createJob(() => job.report({ done: replayed.length, total: computations.length }), job.signal);
    await own.report({ done: 0, total: 1 });
    const read: Workbench['read'] = (data, reader) =>
      sets(dataKey(data), async () => reader(await host.sourceOf(data), own)) as never;
    try {
      const recompute = RECIPES.get(recipe.kind);
      if (!recompute) throw new Refusal('This version does not know its kind of result.');
      const services = await savedServices(host, computation, own);
      const fresh = await recompute(
        recipe as never,
        { backend: host.backend, services, read, job: own },
        saved as never,
      );
      const { figures, differences } = compareFigures(saved, fresh);
      const reason = otherOrigin(computation, host.backend);
      replayed.push({
        label,
        outcome: reason ? 'not comparable' : differences.length > 0 ? 'differs' : 'same',
        reason,
        figures,
        differing: differences.length,
        differences: differences.slice(0, DIFFERENCES_KEPT),
      });
    } catch (error) {
      job.signal.throwIfAborted();
      replayed.push({
        label,
        outcome: 'not replayed',
        reason: messageOf(error),
        figures: 0,
        differing: 0,
        differences: [],
      });
    }
  }
  return replayed;
}
