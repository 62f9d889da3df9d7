import { reportOnJudge } from '../src/analysis/agreement/judge-report';
import type { SAMPLE_SETTINGS } from '../src/analysis/agreement/model-tools.meta';
import type { Judgements, TrainingReport } from '../src/analysis/check/report.meta';
import type { CheckSetup, CheckSpec } from '../src/analysis/check/setup';
import type { ExportNeeding } from '../src/analysis/export/formats.meta';
import type { RedTeamReport } from '../src/analysis/red-team/report.meta';
import { sampleAnswers } from '../src/analysis/sampling/sample-answers';
import type { Job } from '../src/core/job';
import type { Judging, ModelSetup } from '../src/core/model-setup';
import type { ValuesOf } from '../src/core/settings';
import type { LanguageRole } from '../src/models/kinds.meta';
import type { Cost } from '../src/models/llm/model';
import { NO_SERVICES, type Services } from '../src/models/services';
import { backend } from './compute';
import { clients } from './models';
import { poolOf, type DataInput } from './pool';
import type { Handlers } from './protocol';

export interface CheckInput {
  data: DataInput;
  spec: CheckSpec;
  models: ModelSetup;
  /** What the judge said in the check on show. */
  judgements?: Judgements;
}

const dryRuns = new WeakMap<Job, Services>();

/** The models for a call. A handler that takes them from here can have its calls counted beforehand. */
export const servicesFor = (models: ModelSetup, job: Job): Services =>
  dryRuns.get(job) ?? clients.services(models, () => job);

/** Makes a call with a language model that only counts. It is handed no real model, and so can reach none. */
export async function countCalls(handler: Handlers[string], input: object, job: Job, judging?: Judging): Promise<Cost> {
  const { language, spent } = (await import('../src/models/llm/counting')).countingModel(job, judging);
  dryRuns.set(job, { ...NO_SERVICES, language });
  await handler({ ...input, models: {} }, job);
  return spent;
}

/** A call to one language model, which `verifier` names. */
type ToolInput<Settings> = Omit<CheckInput, 'spec'> & { spec: { settings: Settings & { verifier: LanguageRole } } };

async function setUp({ data, spec, models, judgements }: CheckInput, job: Job): Promise<CheckSetup> {
  const { setUpCheck } = await import('../src/analysis/check/setup');
  return setUpCheck(await poolOf(data, job), spec, servicesFor(models, job), judgements);
}

const checks = (): Promise<typeof import('../src/analysis/check/check')> => import('../src/analysis/check/check');
const writers = (): Promise<typeof import('../src/analysis/export/all')> => import('../src/analysis/export/all');

export const checkHandlers = {
  previewRubric: async (input: CheckInput & { index: number }, job: Job) =>
    (await checks()).previewRubric(await setUp(input, job), input.index),
  modelWork: async (input: CheckInput, job: Job) => (await checks()).modelWorkOf(await setUp(input, job)),
  async judgeReport({ data, models, spec: { settings } }: ToolInput<{ pairs: number }>, job: Job) {
    const pool = await poolOf(data, job);
    const report = await reportOnJudge(servicesFor(models, job).language(settings.verifier), pool, settings.pairs);
    return { ...report, data: pool.title };
  },
  /** `adds` leaves each prompt the answers that it has. */
  async samplePool({ data, models, spec }: ToolInput<ValuesOf<typeof SAMPLE_SETTINGS> & { adds?: boolean }>, job: Job) {
    const { verifier, prompts, answers, answerTokens, adds } = spec.settings;
    const rows = (await poolOf(data, job)).rows.slice(0, prompts);
    return sampleAnswers(servicesFor(models, job).language(verifier), rows, answers, answerTokens, adds);
  },
  trainOnRubric: async (input: CheckInput, job: Job) =>
    (await import('../src/analysis/check/training')).trainOnRubric(await backend(), await setUp(input, job), job),
  attackRubric: async (input: CheckInput, job: Job) =>
    (await import('../src/analysis/red-team/red-team')).attackRubric(await setUp(input, job), job),
  exportAttacks: async (report: Pick<RedTeamReport, 'attacks'>) => (await writers()).exportAttacks(report),
  repairRubric: async (input: CheckInput, job: Job) =>
    (await import('../src/analysis/repair/repair')).repairRubric(await backend(), await setUp(input, job), job),
  exportData: async (input: CheckInput & { name: ExportNeeding<'scores' | 'rubrics'> }, job: Job) => {
    const { content, notes } = await (await writers()).exportRubric(input.name, await setUp(input, job), job);
    // A Blob reaches the page's thread without a copy.
    return { content: new Blob([content]), notes };
  },
  exportTraining: async (input: { name: ExportNeeding<'training'>; title: string; training: TrainingReport }) =>
    (await writers()).exportTraining(input.name, input.title, input.training),
};
