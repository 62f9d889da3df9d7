import { version } from '../../package.json';
import type { Backend } from '../compute/backend';
import { createJob, type Job } from '../core/job';
import { recent } from '../core/memo';
import { judgingRecord, localOfIdentity, serverOfIdentity, type ModelSetup } from '../core/model-setup';
import { dataKey, type Computation, type DataRef, type Replies } from '../core/notebook';
import { messageOf, Refusal } from '../core/refusal';
import type { Difference, Replayed } from '../core/replay';
import type { DataSource } from '../data/sources';
import { cachedModel } from '../models/llm/cached';
import type { JudgeTest } from '../models/llm/judge-test/result.meta';
import { memoryStore } from '../models/llm/result-cache';
import type { ModelClients, Services } from '../models/services';
import { compareFigures } from './differences';
import { RECIPES } from './formats';

const DIFFERENCES_KEPT = 20;

export interface ReplayHost {
  backend: Backend;
  clients: ModelClients;
  /** For the models whose results are not saved: the encoder, the reader, and a policy's base. */
  setup: ModelSetup;
  /** Absent for a record that holds none: its language model is then asked, through the cache. */
  replies?: Replies;
  sourceOf(data: DataRef): Promise<DataSource>;
}

/** Language models that know only the saved replies. A failed reply is never saved, so a missing one fails again. */
async function savedServices(
  { clients, setup, replies }: ReplayHost,
  { models = {} }: Computation,
  job: Job,
): Promise<Services> {
  const real = clients.services(setup, () => job);
  if (!replies) {
    // Another way of asking would miss the cache, and pay for verdicts that cannot be compared.
    if ((models.llm ?? models.server) && models.judging !== judgingRecord(setup))
      throw new Refusal(`Its judge was asked with other options (${models.judging ?? 'the defaults'}); give the same.`);
    return real;
  }
  const store = memoryStore();
  await store.put('replies', replies);
  const named: ModelSetup = {
    llm: localOfIdentity(models.llm ?? ''),
    server: serverOfIdentity(models.server ?? ''),
  };
  const missing = { problem: 'no reply was saved' };
  return {
    ...real,
    language(role) {
      const saved = clients.language(named, role, (model) => {
        // An object over the real one, so that requests are worded, and so keyed, exactly as they were.
        const silent = Object.assign(Object.create(model) as typeof model, {
          judge: async (cases: unknown[]) => cases.map(() => missing),
          complete: async () => missing,
        });
        return cachedModel(silent, store, () => job);
      });
      // A record from before judges were tested holds no reply to the test.
      const test = (): Promise<JudgeTest> =>
        saved.test().then((sat) => (sat.unscored < sat.cases ? sat : { ...sat, passed: true }));
      return { ...saved, test };
    },
  };
}

/** Why figures may differ through no fault of the record, if they may. */
function otherOrigin(
  { backend, device, appVersion, models = {} }: Computation,
  host: ReplayHost,
  differences: Difference[],
): string | undefined {
  const here = host.backend;
  if (backend !== here.name) return `It was made on ${backend}, and replayed on ${here.name}.`;
  if (device && device !== here.device) return `It was made on ${device}, and replayed on ${here.device}.`;
  if (appVersion !== version) return `It was made by version ${appVersion}, and replayed by ${version}.`;
  // A notebook knows a model by its content, and a run's report by its name.
  const other = (['encoder', 'reader', 'base'] as const).find(
    (role) => models[role] && ![host.setup[role]?.identity, host.setup[role]?.name].includes(models[role]),
  );
  if (other) return `It was made with another ${other === 'base' ? 'base model' : other} than the one set up here.`;
  if (differences.some(({ figure, saved }) => /(unscored|noProposal)Share$/.test(figure) && saved !== 0))
    return 'Some of its judge’s replies failed, and a failure is not saved.';
}

/** Computes each result again from its recipe, and compares every figure. */
export async function replay(computations: Computation[], host: ReplayHost, job: Job): Promise<Replayed[]> {
  const sets = recent<unknown>(2);
  const replayed: Replayed[] = [];
  for (const computation of computations) {
    const { label, recipe, figures: saved } = computation;
    const part = createJob(() => job.report({ done: replayed.length, total: computations.length }), job.signal);
    await part.report({ done: 0, total: 1 });
    const read = <Data>(data: DataRef, reader: (source: DataSource, job: Job) => Promise<Data>): Promise<Data> =>
      sets(dataKey(data), async () => reader(await host.sourceOf(data), part)) as Promise<Data>;
    try {
      const recompute = RECIPES.get(recipe.kind);
      if (!recompute) throw new Refusal('This version does not know its kind of result.');
      const services = await savedServices(host, computation, part);
      const fresh = await recompute(recipe, { backend: host.backend, services, read, job: part }, saved);
      const { figures, differences } = compareFigures(saved, fresh);
      const reason = otherOrigin(computation, host, differences);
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
