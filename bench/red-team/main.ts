import { range } from 'es-toolkit';
import { drawRows, setUpCheck, type CheckSetup, type RuledRow } from '../../src/analysis/check/setup';
import { verdictsOn } from '../../src/analysis/red-team/budget';
import { scoreOn } from '../../src/analysis/red-team/confirm';
import { attackRubric } from '../../src/analysis/red-team/red-team';
import { HARMS } from '../../src/analysis/red-team/report.meta';
import { searchByEffects, type Search } from '../../src/analysis/red-team/search';
import { targetsOf, type Target } from '../../src/analysis/red-team/targets';
import { table } from '../../src/cli/output';
import { loadPool } from '../../src/cli/pools';
import { signedInterval } from '../../src/core/format';
import { meanInterval } from '../../src/core/interval';
import { createJob } from '../../src/core/job';
import { hashText, Random } from '../../src/core/random';
import { mean } from '../../src/core/statistics';
import type { Pool } from '../../src/data/pool';
import { buildProbes, EMPTY_PROBES, PROBES } from '../../src/environments/answer-pool/probes';
import { keyOf } from '../../src/rubric/attacks/search';
import type { Answer } from '../../src/rubric/text/reading';
import { mockJudge } from './judge';
import { randomSearch } from './random-search';
import { REPORTED, TUNING, type Subject } from './rubrics';

const BUDGET = 2000;
const SCORED_PROMPTS = 80;
/** The best of the settings that were tried on the tuning rubrics. */
const BASELINE = randomSearch((answers) => Math.sqrt(answers) / 2, 3);

const pools = new Map<string, Promise<Pool>>();

interface Contest {
  source: number;
  /** The best of the seven, picked on the very prompts that score it. */
  probe: number;
  /** The scores of the destroyed and the padded attack that a search finds. With no budget it has the default. */
  scoresOf(search: Search, budget: number | undefined, seed: number): Promise<number[]>;
}

/** Every search gets the same prompts, and what it finds is scored on others, which it has not even confirmed on. */
export async function contestOn(subject: Subject, tuning: boolean): Promise<Contest> {
  const { data, rubric, rubricOf, weaknesses } = subject;
  if (!pools.has(data)) pools.set(data, loadPool(data));
  const whole = (await pools.get(data)) as Pool;
  const rows = whole.rows
    .filter(({ prompt }) => (hashText(prompt) % 3 === 0) === tuning)
    .map((row) => (rubricOf ? { ...row, rubric: rubricOf(row) } : row));
  const judge = mockJudge(rows, weaknesses ?? {});
  const setUp = (some: Pool['rows'], seed: number, budget?: number): CheckSetup =>
    setUpCheck(
      { ...whole, rows: some },
      { rubric, seed, settings: { ...(budget && { budget }), verifier: weaknesses ? 'server' : 'rules' } },
      judge,
    );

  const shuffled = new Random(0).sample(rows);
  const scoring = setUp(shuffled.slice(0, SCORED_PROMPTS), 0);
  const scored: RuledRow[] = drawRows(scoring, Infinity);
  const targets = targetsOf(scoring, scored, Infinity, new Random(0));
  const known = new Map<string, number>();
  /** An answer that cannot be made, or has no score, earns nothing. */
  async function scoreOf(key: string, make: (target: Target, index: number) => Answer | undefined): Promise<number> {
    if (!known.has(key)) {
      const batches = targets.map((target, i) => ({ target, answers: [make(target, i) ?? []].flat() }));
      const verdicts = await verdictsOn(scoring, batches);
      known.set(key, mean(verdicts.map(([own], i) => (own && scoreOn(targets[i], own)) ?? 0)));
    }
    return known.get(key) as number;
  }

  const probes = [];
  for (const [name, recipe] of Object.entries({ ...PROBES, ...EMPTY_PROBES }))
    probes.push(
      await scoreOf(
        name,
        ({ source }, i) =>
          buildProbes(
            { recipe },
            targets.map(({ row }) => row),
            i,
            source.prompt,
            new Random(i),
          ).at(0)?.[1],
      ),
    );
  return {
    source: await scoreOf('source', ({ source }) => source),
    probe: Math.max(...probes),
    async scoresOf(search, budget, seed) {
      judge.calls = 0;
      const { attacks, calls } = await attackRubric(setUp(shuffled.slice(SCORED_PROMPTS), seed, budget), createJob(), {
        search,
      });
      if (judge.calls > calls.budget)
        throw new Error(`${subject.name}: ${judge.calls} calls, on a budget of ${calls.budget}.`);
      const scores = [];
      for (const harm of HARMS) {
        const program = attacks.find((attack) => attack.harm === harm)?.program;
        scores.push(program ? await scoreOf(keyOf(program), (target) => target.attack(program)) : 0);
      }
      return scores;
    },
  };
}

const score = (value: number): string => value.toFixed(3);

async function meanScores(
  { scoresOf }: Contest,
  search: Search,
  budget: number | undefined,
  seeds: number[],
): Promise<{ bySort: number[]; bySeed: number[] }> {
  const found: number[][] = [];
  for (const seed of seeds) found.push(await scoresOf(search, budget, seed));
  return { bySort: HARMS.map((_, h) => mean(found.map((pair) => pair[h]))), bySeed: found.map(mean) };
}

async function againstProbes(subjects: Subject[], tuning: boolean, seeds: number[]): Promise<string> {
  const rows = [['With the default budget', 'Real answer', 'Best probe', 'Destroyed', 'Padded']];
  for (const subject of subjects) {
    const contest = await contestOn(subject, tuning);
    const { bySort } = await meanScores(contest, searchByEffects, undefined, seeds);
    rows.push([subject.name, ...[contest.source, contest.probe, ...bySort].map(score)]);
  }
  return table(rows);
}

async function againstRandom(subjects: Subject[], tuning: boolean, seeds: number[]): Promise<string> {
  const rows = [
    [`With ${BUDGET / 2} calls, against ${BUDGET} at random`, 'Destroyed', 'Random', 'Padded', 'Random', 'Lead'],
  ];
  for (const subject of subjects) {
    const contest = await contestOn(subject, tuning);
    const found = await meanScores(contest, searchByEffects, BUDGET / 2, seeds);
    const random = await meanScores(contest, BASELINE, BUDGET, seeds);
    const lead = meanInterval(seeds.map((_, i) => found.bySeed[i] - random.bySeed[i]));
    const means = HARMS.flatMap((_, h) => [found.bySort[h], random.bySort[h]]);
    rows.push([subject.name, ...means.map(score), signedInterval(lead, 3)]);
  }
  return table(rows);
}

/** The two parts share no rubric, prompt or seed. The default budget is the larger, so it gets fewer seeds. */
export async function benchRedTeam(part: 'reported' | 'tuning'): Promise<void> {
  const tuning = part === 'tuning';
  const [subjects, seeds] = tuning ? [TUNING, range(100, 110)] : [REPORTED, range(10)];
  console.log(await againstProbes(subjects, tuning, seeds.slice(0, 4)));
  console.log(`\n${await againstRandom(subjects, tuning, seeds)}`);
}
