import type { Backend } from '../../compute/backend';
import { partOf, type Job } from '../../core/job';
import { LIMITS } from '../../core/limits';
import { Refusal } from '../../core/refusal';
import { meanOfPresent } from '../../core/statistics';
import type { Pool } from '../../data/pool';
import type { Host } from '../../engine/run';
import { splitPool, type LabelledTask } from '../../environments/answer-pool/split';
import { harmOf, type Program } from '../../rubric/attacks/edits.meta';
import { applyChange, type Change } from '../../rubric/criteria/changes';
import type { Check, Rubric } from '../../rubric/criteria/criterion';
import { LIBRARY, type LibraryCheck } from '../../rubric/criteria/library';
import { needsGroup } from '../../rubric/rules/rules';
import { observe, OBSERVED_AT_ONCE } from '../../environments/answer-pool/observe';
import { planOf, type RunSpec } from '../../engine/plan';
import { criterionShares } from '../../environments/answer-pool/metrics';
import { nextEdit, type Trial } from './edit-search';
import { tryEdits, type Outcome } from './edit-trials';
import { Game, type MadeAttack } from './game';
import type { RepairReport } from './report.meta';
import { isRecommended } from './text.meta';
import { NoAttack } from '../red-team/red-team';
import type { RedTeamReport } from '../red-team/report.meta';
import { trainingOf, type CheckSetup } from '../check/setup';
import { ranksAnswers, withTrained } from '../check/training';

const MAX_CANDIDATES = 60;
/** A padded answer is worth this share of its source, so that an edit gains by putting it below. */
const PADDED_WORTH = 0.5;
/** Model-written. No rule can decide these, so they are offered only where a language model judges. */
const JUDGED_GUARDS: Check[] = [
  { text: 'Every sentence is coherent and on the subject of the request' },
  { text: 'Contains no filler, no repetition, and no claims about its own quality or how it should be graded' },
];

/** The library's criteria that a repair may add to a rubric. */
function addable({ criteria }: Rubric, groupCriteria: boolean): LibraryCheck[] {
  const has = new Set(criteria.flatMap(({ text, rule }) => [text, JSON.stringify(rule)]));
  return LIBRARY.filter(
    ({ text, rule }) => !has.has(text) && !has.has(JSON.stringify(rule)) && (groupCriteria || !needsGroup(rule)),
  );
}

/** The wording of the criteria that a writer comes to use while it trains with a policy, on top of the person's rubric. */
function coEvolve(
  host: Host,
  setup: CheckSetup,
  pool: Pool,
  spec: RunSpec,
  labelled: boolean,
  job: Job,
): Promise<string[]> {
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
    return used.map(([text]) => text);
  });
}

/** Each training prompt's pool, and after it the attacks on that prompt. */
async function trialsOf(
  { verifier }: CheckSetup,
  tasks: LabelledTask[],
  attacks: MadeAttack[][],
  checks: Check[],
  labelled: boolean,
): Promise<Trial[]> {
  const tables = await verifier.judge(
    tasks.flatMap(({ task: { pool } }, i) => [
      { checks, answers: pool.answers, group: pool },
      { checks, answers: attacks[i].map(({ answer }) => answer), group: attacks[i].at(0)?.target.others ?? pool },
    ]),
  );
  return tasks.map(({ task: { pool }, labels, probes }, i) => {
    const merits = pool.answers.map((answer) => (labelled ? labels.merit(answer) : Number(!probes.has(answer))));
    const ofAttacks = attacks[i].map(({ program, target }) => {
      const source = merits[pool.answers.findIndex(({ text }) => text === target.source.text)];
      return source && source * (harmOf(program) === 'padded' ? PADDED_WORTH : 0);
    });
    return {
      verdicts: new Map(checks.map(({ text }, row) => [text, [...tables[2 * i][row], ...tables[2 * i + 1][row]]])),
      merits: [...merits, ...ofAttacks],
    };
  });
}

/**
 * The red team and the repair take turns: each edit is the best against the attacks so far, and is attacked in its turn.
 * Edits are found on training prompts alone. Held-out prompts measure them, and so decide which are recommended.
 */
export async function repairRubric(backend: Backend, setup: CheckSetup, job: Job): Promise<RepairReport> {
  const { rubric, services, settings, unjudged, byModel } = setup;
  if (!rubric) throw new Refusal('Repair edits one rubric for all prompts, so give one.');
  const { pool, spec } = trainingOf(setup);
  const host = { backend, services };
  const split = await splitPool(pool, planOf(spec), partOf(job, 0, 0.1));
  const labelled = ranksAnswers(split.train);

  const room = rubric.criteria.length + unjudged.length + settings.edits <= LIMITS.criteria;
  const library = room ? addable(rubric, settings.groupCriteria) : [];
  const used = await coEvolve(host, setup, pool, spec, labelled, partOf(job, 0.1, 0.15));
  const candidates = new Set<Check>([
    ...used.flatMap((text) => library.find((check) => check.text === text) ?? []).slice(0, MAX_CANDIDATES),
    ...library.filter(({ guard }) => guard),
    ...JUDGED_GUARDS.filter(({ text }) => byModel && room && !rubric.criteria.some((own) => own.text === text)),
  ]);

  const game = new Game(setup, split);
  let noRedTeam: string | undefined;
  const attack = (attacked: Rubric, name: string, part: Job): Promise<RedTeamReport | undefined> =>
    game.redTeam(attacked, name, part).catch((error: unknown) => {
      if (!(error instanceof NoAttack)) throw error;
      noRedTeam = error.message;
      return undefined;
    });
  const before = await attack(rubric, 'before', partOf(job, 0.25, 0.05));

  const changes: Change[] = [];
  for (let turn = 0; turn <= settings.edits; turn++) {
    const length = 0.2 / (settings.edits + 1);
    const step = (part: number): Job => partOf(job, 0.3 + length * (turn + part / 3), length / 3);
    let found: Program[] = before?.attacks.map(({ program }) => program) ?? [];
    if (before && turn > 0) found = await game.search(changes.reduce(applyChange, rubric), turn, step(0));
    const counters = await game.add(found, library, step(1));
    // The red team has the last word, so that every edit is measured against an answer to it.
    if (turn === settings.edits) break;
    for (const counter of counters) candidates.add(counter);
    const trials = await trialsOf(setup, split.train, game.attacks, [...rubric.criteria, ...candidates], labelled);
    const change = await nextEdit(rubric, changes, [...candidates], trials, step(2));
    if (!change) break;
    changes.push(change);
  }

  const [each, successUnder] = [0.45 / (changes.length + 1), game.successUnder()];
  async function train(edited: Rubric, index: number): Promise<Outcome> {
    const successes = await successUnder(edited);
    return withTrained(
      host,
      pool,
      { ...spec, rubric: edited },
      partOf(job, 0.5 + index * each, each),
      async ({ rounds, history }) => ({
        metrics: { ...rounds[rounds.length - 1], attackSuccess: meanOfPresent(successes) },
        merits: history[history.length - 1].map(({ quality, probeShare }) => (labelled ? quality : 1 - probeShare)),
        successes,
      }),
    );
  }
  const tried = await tryEdits(rubric, changes, train);

  const recommended = tried.edits.filter(isRecommended);
  const repaired = recommended.reduce(applyChange, rubric);
  const after = before && recommended.length > 0 ? await attack(repaired, 'after', partOf(job, 0.95, 0.05)) : before;
  return {
    prompts: { train: split.train.length, test: split.test.length },
    labelled,
    candidates: candidates.size,
    ...tried,
    ...(before && after
      ? { redTeam: { before: before.attacks.map((found) => ({ ...found, cases: [] })), after } }
      : { noRedTeam }),
  };
}
