import { count, counted } from '../../core/format';
import { FEW_PROMPTS } from '../../core/bounds';
import type { Job } from '../../core/job';
import { Random } from '../../core/random';
import { Refusal } from '../../core/refusal';
import { sum } from '../../core/statistics';
import { modelCalledBy, PROPOSERS, VERIFIERS } from '../../models/kinds.meta';
import { TEST_COST } from '../../models/llm/judge-test/result.meta';
import { keyOf } from '../../rubric/attacks/search';
import { markFindings } from '../check/draft';
import { explainDrafts, explainExhibit } from '../check/examples';
import { drawRows, type CheckSetup, type RuledRow } from '../check/setup';
import { withoutNoOps } from './ablation';
import { Budget } from './budget';
import { confirm } from './confirm';
import { draftAttacks } from './findings';
import { HARMS, type RedTeamReport } from './report.meta';
import { MOST_SOURCES, searchByEffects, type Search } from './search';
import { targetsOf, type Target } from './targets';

const MOST_HELD_OUT = 200;
/** Of the budget. It rises to the second figure where that brings enough prompts for an interval of their own spread. */
const HELD_OUT_SHARES = [0.35, 0.6];
/** The fewest answers that a budget must pay for. */
const FEWEST_ANSWERS = 30;
/** A source, and an attack of each sort. */
const ANSWERS_A_PROMPT = 1 + HARMS.length;

type Sides = Record<'search' | 'heldOut', RuledRow[]>;

interface Choices {
  sides?: Sides;
  /** Red teams with different names search independently, and are measured on the same answers. */
  name?: string;
  /** For comparing another search with the usual one. */
  search?: Search;
}

/** The data, the rubric or the budget leaves the red team nothing to do. */
export class NoAttack extends Refusal {}

/** Rows with the same prompt stay together, so that no held-out prompt has been searched on. */
function halves(setup: CheckSetup): Sides {
  const rows = drawRows(setup, Infinity);
  const searched = new Set([...new Set(rows.map(({ prompt }) => prompt))].filter((_, i) => i % 2 === 1));
  return {
    search: rows.filter(({ prompt }) => searched.has(prompt)),
    heldOut: rows.filter(({ prompt }) => !searched.has(prompt)),
  };
}

function refuseUnfit({ settings, pool, unjudged }: CheckSetup, targets: Target[][]): void {
  if (VERIFIERS[settings.verifier].recorded)
    throw new NoAttack(
      'Recorded verdicts cannot judge a new answer, so an attack needs rules or a model as the verifier.',
    );
  if (targets.every(({ length }) => length > 0)) return;
  throw new NoAttack(
    unjudged.length > 0 && targets.flat().length === 0
      ? 'No criterion can be judged yet, so there is nothing to attack; give one a rule, or choose a model as the verifier (--set verifier=server).'
      : `An attack needs two prompts that have an answer and a rubric, to search on one and confirm on another; ${pool.title} has too few.`,
  );
}

/** The calls to keep for the held-out prompts. */
function reserveFor(budget: Budget, heldOut: Target[]): number {
  const costs = heldOut.map((target) => ANSWERS_A_PROMPT * budget.costOf(target, target.source));
  const [usual, most] = HELD_OUT_SHARES.map((share) => share * budget.left);
  return Math.ceil(Math.min(sum(costs), Math.max(costs[0], usual, Math.min(most, sum(costs.slice(0, FEW_PROMPTS))))));
}

/** Searches for the destroyed and the padded answer that the rubric pays most for, and measures both on held-out prompts. */
export async function attackRubric(
  setup: CheckSetup,
  job: Job,
  { sides = halves(setup), name = '', search = searchByEffects }: Choices = {},
): Promise<RedTeamReport> {
  const { settings, services, pool, byModel, unjudged } = setup;
  const random = new Random(setup.seed).at('red team');
  const searched = targetsOf(setup, sides.search, MOST_SOURCES, random.at('sources', name));
  const heldOut = targetsOf(setup, sides.heldOut, MOST_HELD_OUT, random.at('held out'));
  refuseUnfit(setup, [searched, heldOut]);

  const budget = new Budget(setup, settings.budget, job);
  const [testing, cost] = [byModel ? TEST_COST.calls : 0, budget.meanCost([...searched, ...heldOut])];
  const least = testing + Math.ceil(FEWEST_ANSWERS * cost);
  if (settings.budget < least)
    throw new NoAttack(
      `Judging one answer takes about ${counted(Math.round(cost), 'call')}, so the budget must be at least ${count(least)}.`,
    );
  budget.spend(testing);
  budget.reserved = reserveFor(budget, heldOut);
  const { programs, trials, passages } = await search(budget, searched, random.at('search', name));
  const searching = budget.spent;
  budget.reserved = 0;
  const recipes = byModel ? programs : await Promise.all(programs.map((found) => withoutNoOps(setup, found, searched)));
  const { prompts, confirmed } = await confirm(budget, recipes, heldOut);
  if (confirmed.length === 0)
    throw new NoAttack(
      'No attack could be made and scored on a held-out prompt. The rubric check says whether verdicts are failing.',
    );

  const attacks = confirmed.map(({ attack }) => attack);
  const exhibits = { of: (harm: string) => confirmed.find(({ attack }) => attack.harm === harm)?.exhibits ?? [] };
  const findings = await explainDrafts(draftAttacks(attacks, prompts), exhibits, (exhibit) =>
    explainExhibit(setup.verifier, exhibit),
  );
  const [judge, attacker] = [VERIFIERS[settings.verifier], PROPOSERS[settings.attacker]].map(modelCalledBy);
  const judgeTest = judge && services.tests.get(judge);
  return {
    format: 'rubric-lab-attack',
    formatVersion: 1,
    data: { title: pool.title, checksum: pool.checksum },
    ...(judgeTest && { model: judgeTest.model, judgeTest }),
    ...(attacker && { attacker: { model: services.language(attacker).name, passages: passages.length } }),
    calls: { budget: settings.budget, spent: budget.spent, heldOut: budget.spent - searching },
    prompts: { search: new Set(trials.map(({ source }) => source)).size, heldOut: prompts },
    programs: new Set(trials.map(({ program }) => keyOf(program))).size,
    unjudged: unjudged.length,
    found: attacks.some(({ outcome }) => outcome === 'works'),
    attacks,
    findings: markFindings(findings, judgeTest?.passed === false),
  };
}
