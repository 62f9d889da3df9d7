import { chunk } from 'es-toolkit';
import type { Backend } from '../compute/backend';
import { BENCHMARK_SIZES, TIMED_SWEEP, type BenchmarkReport, type BenchmarkSize, type Timing } from '../core/benchmark';
import { createJob, type Job } from '../core/job';
import type { Bundle } from '../core/notebook';
import type { SettingValues } from '../core/settings';
import type { Pool } from '../data/pool';
import { dataAs, readData, type Data } from '../data/sources';
import { splitPool } from '../environments/answer-pool/split';
import { environmentOf, METHOD_NAMES, METHODS, type MethodName } from '../methods/list.meta';
import { answerFeatures } from '../models/policies/features';
import { ruleVerifier } from '../models/verifiers/rules.kind';
import { DEFAULT_RUBRIC, LIBRARY } from '../rubric/criteria/library';
import { checkRubric } from '../analysis/check/check';
import { setUpCheck } from '../analysis/check/setup';
import { exportRubric } from '../analysis/export/all';
import { reportAgreement } from '../analysis/agreement/agreement';
import { judgedLog } from '../analysis/agreement/steps';
import { attackRubric } from '../analysis/red-team/red-team';
import { repairRubric } from '../analysis/repair/repair';
import { rewardsFor } from '../analysis/reward/rewards';
import { Rubrics } from '../analysis/reward/rubrics';
import { packNotebook, unpackNotebook } from '../storage/file';
import { planOf } from '../engine/plan';
import { Run, type FinishedRound } from '../engine/run';
import { runSeeds } from '../engine/run-seeds';
import { NO_SERVICES } from '../models/services';
import { generatedFile, generatedQuestions, generatedTrajectories } from './inputs';
import { timeLogFeatures } from './log-features';
import { countPolicyStep, timePolicyStep } from './policy-step';

const SAMPLE_EVERY_MS = 100;
const PAPERS = METHOD_NAMES.filter((name) => METHODS[name].source ?? name === 'fixed');

/** The features that are timed besides a round of each paper's method. */
const OTHER_FEATURES = 29;
const SHORT_REPAIR = { rounds: 2, evolveRounds: 1, edits: 1, budget: 1000 };

/** What the reward server does with a trainer's requests, each of 64 prompts, once it has parsed them. */
async function serveRewards({ rows }: Pool, job: Job): Promise<void> {
  const rubrics = new Rubrics([], DEFAULT_RUBRIC);
  for (const batch of chunk(rows, 64)) {
    const prompts = batch.flatMap(({ prompt, responses }) => responses.map(() => prompt));
    const completions = batch.flatMap(({ responses }) => responses.map(({ text }) => text));
    await rewardsFor(
      { prompts, completions },
      { rubrics, verifier: ruleVerifier, settings: {}, formula: 'normalised' },
      job,
    );
  }
}

/** `memory` gives the process's size now. */
async function timeFeatures(
  backend: Backend,
  size: BenchmarkSize,
  outer: Job,
  memory?: () => number,
): Promise<Timing[]> {
  const timings: Timing[] = [];
  let [label, bytes] = ['', 0];
  let sampled = 0;
  const sample = (): void => void ([bytes, sampled] = [Math.max(bytes, memory?.() ?? 0), performance.now()]);
  const job = createJob(() => {
    // Asking takes longer than most of the work between two reports.
    if (performance.now() - sampled > SAMPLE_EVERY_MS) sample();
    return outer.report({
      done: timings.length,
      total: PAPERS.length + OTHER_FEATURES,
      label: `on the ${size} input: ${label}`,
    });
  }, outer.signal);
  const tick = (): Promise<void> => job.report({ done: 0, total: 1 });
  async function timed<Result>(feature: string, work: () => Promise<Result>): Promise<Result> {
    [label, bytes] = [feature, 0];
    await tick();
    const started = performance.now();
    const result = await work();
    const seconds = (performance.now() - started) / 1000;
    sample();
    timings.push({ feature, seconds, bytes: memory && bytes });
    return result;
  }
  const finished: FinishedRound[] = [];
  const host = { backend, services: NO_SERVICES };
  async function timeRound(method: MethodName, data: Data, variant = '', settings: SettingValues = {}): Promise<void> {
    const start = async (): Promise<Run> => {
      const run = await Run.open(host, data, planOf({ method, seed: 0, settings }), job);
      await run.finishRound(job);
      return run;
    };
    const environment = environmentOf(method);
    const run = await (!variant && method === PAPERS.find((name) => environmentOf(name) === environment)
      ? timed(environment === 'agent' ? 'Warming up an agent' : 'To round 0', start)
      : start());
    finished.push(
      await timed(`A round of ${METHODS[method].title}${variant}`, () => run.use(() => run.finishRound(job))),
    );
  }

  /** Of every answer, which no run needs at once. Its split is not the one that the runs use. */
  async function timeReading(pool: Pool): Promise<void> {
    const split = await timed('Features', async () => {
      const made = await splitPool(pool, planOf({ method: 'fixed', seed: 3, settings: {} }), job);
      const features = answerFeatures();
      for (const { task } of [...made.train, ...made.test]) features.of(task.pool);
      return made;
    });
    await timed(`Verdicts, ${LIBRARY.length} criteria`, async () => {
      for (const tasks of chunk([...split.train, ...split.test], 100))
        await ruleVerifier
          .judge(tasks.map(({ task: { pool: group } }) => ({ checks: LIBRARY, answers: group.answers, group })))
          .then(tick);
    });
  }

  const file = generatedFile(BENCHMARK_SIZES[size]);
  async function onPool(): Promise<void> {
    const pool = dataAs(await timed('Import', () => readData({ name: 'file', file }, job)), ['pool']);
    const setup = setUpCheck(pool, { rubric: DEFAULT_RUBRIC, seed: 0, settings: {} }, NO_SERVICES);
    await timed('Rubric check', () => checkRubric(setup, job));
    await timed('Export for DPO', () => exportRubric('trl-dpo', setup, job));
    await timed('Served rewards', () => serveRewards(pool, job));
    await timed('Red team', () => attackRubric(setup, job));
    const short = setUpCheck(pool, { rubric: DEFAULT_RUBRIC, seed: 0, settings: SHORT_REPAIR }, NO_SERVICES);
    await timed('A short repair of one rubric', () => repairRubric(backend, short, job));
    await timeReading(pool);
    for (const method of PAPERS) if (environmentOf(method) === 'pool') await timeRound(method, pool);
    await timeRound('fixed', pool, ', with a fresh adversary', { freshAttacks: 1000 });
    await timed('Sweep of 2 seeds, 2 rounds', () =>
      runSeeds(host, { data: pool }, planOf({ method: 'fixed', seed: 0, settings: { rounds: 2 } }), [1, 2], job),
    );

    const { checksum } = pool;
    const bundle: Bundle = {
      doc: {
        title: '',
        lede: '',
        hideControls: false,
        cells: [{ id: 'data', kind: 'data', spec: { name: 'file', file: { name: file.name, checksum } } }],
      },
      results: { data: { records: finished.map(({ record }) => record) } },
      attachments: finished.map(({ checkpoint: value }, i) => ({
        cell: 'data',
        key: 'records',
        name: String(i),
        value,
      })),
      files: { [checksum]: file },
    };
    const saved = await timed('Save a notebook', () => packNotebook(bundle));
    await timed('Open a notebook', () => unpackNotebook(new File([saved], 'saved')));
  }
  await onPool();
  const recorded = timeLogFeatures(timed, BENCHMARK_SIZES[size], job);
  await timeRound('dynamic-rubric', await recorded, ', on recorded verdicts', { verifier: 'recorded' });
  const questions = await generatedQuestions(BENCHMARK_SIZES[size], job);
  for (const method of PAPERS) if (environmentOf(method) === 'agent') await timeRound(method, questions);
  await timeRound('arco', questions, ', with 4 hops', { hops: 4 });

  const tries = generatedTrajectories(BENCHMARK_SIZES[size]);
  const data = await timed('Import trajectories', () => readData({ name: 'file', file: tries }, job));
  await timed('Score trajectories', () =>
    runSeeds(host, { data }, planOf({ method: 'adarubric', seed: 0, settings: {} }), [0], job),
  );
  await timed('Agreement on steps', () => reportAgreement(judgedLog(data), { settings: {} }, job));
  return timings;
}

/** The same table for both front ends. */
export async function benchmark(
  backend: Backend,
  sizes: BenchmarkSize[],
  job: Job,
  memory?: () => number,
): Promise<BenchmarkReport> {
  const { gpu, ...info } = backend;
  const report: BenchmarkReport = { backend: info, step: gpu && (await countPolicyStep(backend, job)) };
  if (info.software) return report;
  const stepping = createJob((progress) => job.report({ ...progress, label: 'the policy’s step' }), job.signal);
  report.race = await timePolicyStep(backend, TIMED_SWEEP, stepping);
  for (const size of sizes) report[size] = await timeFeatures(backend, size, job, memory);
  return report;
}
