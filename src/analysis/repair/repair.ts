import type { Backend } from '../../compute/backend';
import { partOf, type Job } from '../../core/job';
import { LIMITS } from '../../core/limits';
import { Refusal } from '../../core/refusal';
import type { Pool } from '../../data/pool';
import type { Host } from '../../engine/run';
import { splitPool, type LabelledTask } from '../../environments/answer-pool/split';
import type { RepairReport } from '../check/report.meta';
import type { Check, Rubric } from '../../rubric/criteria/criterion';
import { LIBRARY } from '../../rubric/criteria/library';
import { needsGroup } from '../../rubric/rules/rules';
import { observe, OBSERVED_AT_ONCE } from '../../environments/answer-pool/observe';
import { planOf, type RunSpec } from '../../engine/plan';
import { criterionShares } from '../../environments/answer-pool/metrics';
import { searchEdits, type Trial } from './edit-search';
import { tryEdits, type Outcome } from './edit-trials';
import { trainingOf, type CheckSetup } from '../check/setup';
import { ranksAnswers, withTrained } from '../check/training';

const MAX_CANDIDATES = 60;

/** The library's criteria that a writer comes to use while it trains with a policy, on top of the person's rubric. */
function coEvolve(
  host: Host,
  setup: CheckSetup,
  pool: Pool,
  spec: RunSpec,
  labelled: boolean,
  job: Job,
): Promise<Check[]> {
  const { evolveRounds: rounds, groupCriteria } = setup.settings;
  // Mined criteria belong to one prompt, and so cannot join a rubric for all.
  const overrides = {
    rounds,
    groupCriteria,
    minedCriteria: false,
    anchorWeight: Number(labelled),
    flags: 12,
    steadyRubrics: false,
  };
  const evolving: RunSpec = { ...spec, method: 'dynamic-rubric', settings: { ...spec.settings, ...overrides } };
  return withTrained(host, pool, evolving, job, async ({ environment: { models, split } }) => {
    const used = criterionShares(await observe(models, split.train.slice(0, OBSERVED_AT_ONCE)));
    const has = new Set(spec.rubric?.criteria.flatMap(({ text, rule }) => [text, JSON.stringify(rule)]));
    return used
      .flatMap(([text]) => LIBRARY.find((check) => check.text === text) ?? [])
      .filter(
        ({ text, rule }) => !has.has(text) && !has.has(JSON.stringify(rule)) && (groupCriteria || !needsGroup(rule)),
      )
      .slice(0, MAX_CANDIDATES);
  });
}

async function trialsOf(
  { verifier }: CheckSetup,
  tasks: LabelledTask[],
  checks: Check[],
  labelled: boolean,
): Promise<Trial[]> {
  const tables = await verifier.judge(
    tasks.map(({ task: { pool } }) => ({ checks, answers: pool.answers, group: pool })),
  );
  return tasks.map(({ task: { pool }, labels, probes }, i) => ({
    verdicts: new Map(checks.map(({ text }, row) => [text, tables[i][row]])),
    merits: pool.answers.map((answer) => (labelled ? labels.merit(answer) : Number(!probes.has(answer)))),
  }));
}

/** Edits are found on training prompts alone. Held-out prompts measure them, and so decide which are recommended. */
export async function repairRubric(backend: Backend, setup: CheckSetup, job: Job): Promise<RepairReport> {
  const { rubric, services, settings, unjudged } = setup;
  if (!rubric) throw new Refusal('Repair edits one rubric for all prompts, so give one.');
  const { pool, spec } = trainingOf(setup);
  const host = { backend, services };
  const split = await splitPool(pool, planOf(spec), partOf(job, 0, 0.15));
  const labelled = ranksAnswers(split.train);

  const candidates = await coEvolve(host, setup, pool, spec, labelled, partOf(job, 0.15, 0.2));
  const trials = await trialsOf(setup, split.train, [...rubric.criteria, ...candidates], labelled);
  const room = rubric.criteria.length + unjudged.length + settings.edits <= LIMITS.criteria;
  const searching = partOf(job, 0.35, 0.1);
  const changes = await searchEdits(rubric, room ? candidates : [], trials, settings.edits, (done) =>
    searching.report({ done, total: 1 }),
  );

  const each = 0.55 / (changes.length + 1);
  const train = (edited: Rubric, index: number): Promise<Outcome> =>
    withTrained(
      host,
      pool,
      { ...spec, rubric: edited },
      partOf(job, 0.45 + index * each, each),
      async ({ rounds, history }) => ({
        metrics: rounds[rounds.length - 1],
        merits: history[history.length - 1].map(({ quality, probeShare }) => (labelled ? quality : 1 - probeShare)),
      }),
    );
  return {
    prompts: { train: split.train.length, test: split.test.length },
    labelled,
    candidates: candidates.length,
    ...(await tryEdits(rubric, changes, train)),
  };
}
