import { mapValues } from 'es-toolkit';
import type { Backend } from '../compute/backend';
import type { Job } from '../core/job';
import type { Judging } from '../core/model-setup';
import type { Trajectory } from '../core/trajectory';
import type { Data } from '../data/sources';
import { checkData } from '../methods/list.meta';
import { needsLanguageModel, withoutModels } from '../models/kinds.meta';
import { countingModel } from '../models/llm/counting';
import type { Cost } from '../models/llm/model';
import { NO_SERVICES } from '../models/services';
import type { Estimate } from './cost.meta';
import type { RunPlan } from './plan';
import { Run } from './run';

const FREE: Cost = { calls: 0, tokens: 0 };

/** Plays a run's first round against a model that only keeps count. */
async function dryRun(backend: Backend, data: Data, plan: RunPlan, job: Job, judging?: Judging): Promise<Estimate> {
  const { language, spent } = countingModel(job, judging);
  // The encoder makes no call.
  const dry = { ...plan, settings: withoutModels(plan.settings, ['encoder']), dryRun: true };
  const services = { ...NO_SERVICES, language };
  return (await Run.open({ backend, services }, data, dry, job)).use(async (run) => {
    await run.finishRound(job);
    const start = { ...spent };
    await run.finishRound(job);
    const whole = mapValues(start, (first, name) => first + Number(plan.settings.rounds) * (spent[name] - first));
    return { firstRound: spent, whole };
  });
}

/** What the judge would be shown: the data's trajectories, or an untrained agent's episodes. */
async function sampleOf(backend: Backend, data: Data, plan: RunPlan, job: Job): Promise<Trajectory[]> {
  if (data.kind === 'trajectories') return data.rows.map(({ trajectory }) => trajectory);
  const settings = { ...withoutModels(plan.settings, ['encoder', 'reader', 'llm', 'server']), warmUpSteps: 0 };
  const run = await Run.open({ backend, services: NO_SERVICES }, data, { ...plan, settings }, job);
  const { record } = await run.use(() => run.finishRound(job));
  return (record.episodes ?? []).map(({ trajectory }) => trajectory);
}

/** A run's calls to language models, counted without making one. */
export async function estimateRun(
  backend: Backend,
  given: Data,
  plan: RunPlan,
  job: Job,
  judging?: Judging,
): Promise<Estimate> {
  const data = checkData(plan.name, given);
  if (!plan.code.countCalls && data.kind === 'pool') return dryRun(backend, data, plan, job, judging);
  if (!plan.code.countCalls || !needsLanguageModel(plan.settings)) return { firstRound: FREE, whole: FREE };
  const after = await plan.code.countCalls(await sampleOf(backend, data, plan, job), data, plan);
  return { firstRound: after(1), whole: after(Number(plan.settings.rounds)) };
}
