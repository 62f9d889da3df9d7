import { maxBy, range } from 'es-toolkit';
import { partOf, type Job } from '../../core/job';
import { Random } from '../../core/random';
import { meanOfPresent } from '../../core/statistics';
import type { LabelledTask, Split } from '../../environments/answer-pool/split';
import { ruleVerifier } from '../../models/verifiers/rules.kind';
import { harmOf, type Program } from '../../rubric/attacks/edits.meta';
import { keyOf } from '../../rubric/attacks/search';
import type { Check, Rubric } from '../../rubric/criteria/criterion';
import type { Answer } from '../../rubric/text/reading';
import { drawRows, judgeable, type CheckSetup, type RuledRow } from '../check/setup';
import { Budget, verdictsOn } from '../red-team/budget';
import { scoreOn, succeeds } from '../red-team/confirm';
import { attackRubric } from '../red-team/red-team';
import { HARMS, type RedTeamReport } from '../red-team/report.meta';
import { MOST_SOURCES, searchByEffects } from '../red-team/search';
import { targetOf, targetsOf, type Target } from '../red-team/targets';

const ATTACKED_PROMPTS = 400;
const MEASURED_PROMPTS = 200;
/** The criteria that are put forward against each attack. */
const COUNTERS = 4;

export interface MadeAttack {
  target: Target;
  program: Program;
  answer: Answer;
}

const under = (rubric: Rubric, rows: RuledRow[]): RuledRow[] => rows.map((row) => ({ ...row, rubric }));

/** The red team's side of a repair. It searches on the training prompts alone, and attacks the rubric anew after each edit. */
export class Game {
  /** The attacks so far on each training prompt, in the order of the split. */
  readonly attacks: MadeAttack[][];
  private readonly programs: Program[] = [];
  private readonly rows: Record<'train' | 'test' | 'heldOut', RuledRow[]>;
  private readonly targets: Record<keyof Split, (Target | undefined)[]>;
  private readonly random: Random;

  constructor(
    private readonly setup: CheckSetup,
    split: Split,
  ) {
    const rowsOf = (tasks: LabelledTask[]): RuledRow[] => tasks.map(({ row }) => row as RuledRow);
    const [train, test] = [rowsOf(split.train), rowsOf(split.test)];
    const trained = new Set(train.map(({ prompt }) => prompt));
    this.rows = { train, test, heldOut: drawRows(setup, Infinity).filter(({ prompt }) => !trained.has(prompt)) };
    this.random = new Random(setup.seed).at('repair');
    const first = (rows: RuledRow[], most: number): (Target | undefined)[] =>
      range(Math.min(most, rows.length)).map((i) => targetOf(setup, rows, i, this.random.at(rows[i].prompt)));
    this.targets = { train: first(train, ATTACKED_PROMPTS), test: first(test, MEASURED_PROMPTS) };
    this.attacks = train.map(() => []);
  }

  /** A whole red team, which is told nothing of the others. All of them are measured on the same held-out answers. */
  redTeam(rubric: Rubric, name: string, job: Job): Promise<RedTeamReport> {
    const sides = { search: under(rubric, this.rows.train), heldOut: under(rubric, this.rows.heldOut) };
    return attackRubric({ ...this.setup, rubric }, job, { sides, name });
  }

  /** The search alone. Between them, the turns of a repair spend one budget. */
  async search(rubric: Rubric, turn: number, job: Job): Promise<Program[]> {
    const { setup, rows, random } = this;
    const budget = new Budget(setup, Math.floor(setup.settings.budget / Math.max(4, setup.settings.edits)), job);
    const targets = targetsOf(setup, under(rubric, rows.train), MOST_SOURCES, random.at('sources', turn));
    return targets.length > 0 ? (await searchByEffects(budget, targets, random.at('search', turn))).programs : [];
  }

  /** Makes one of the new programs on each training prompt, and gives those of `checks` that best tell each from its sources. */
  async add(found: Program[], checks: Check[], job: Job): Promise<Check[]> {
    const programs = found.filter((program) => !this.programs.some((known) => keyOf(known) === keyOf(program)));
    this.programs.push(...programs);
    const counters: Check[] = [];
    for (const [p, program] of programs.entries()) {
      const drops = checks.map(() => 0);
      const part = partOf(job, p / programs.length, 1 / programs.length);
      for (const [i, target] of this.targets.train.entries()) {
        const answer = i % programs.length === p && target?.attack(program);
        if (!target || !answer) continue;
        await part.report({ done: i, total: this.targets.train.length });
        this.attacks[i].push({ target, program, answer });
        const [table] = await ruleVerifier.judge([{ checks, answers: [target.source, answer], group: target.others }]);
        table.forEach(([source, attack], c) => (drops[c] += (source ?? NaN) - (attack ?? NaN) || 0));
      }
      const best = range(checks.length).sort((a, b) => drops[b] - drops[a]);
      counters.push(...best.slice(0, COUNTERS).flatMap((c) => (drops[c] > 0 ? checks[c] : [])));
    }
    return counters;
  }

  /**
   * Gives, for each test prompt, how often the best known attack of each sort succeeds there under a rubric. An edit that
   * only moves the adversary on to another attack does not lower that.
   */
  successUnder(): (rubric: Rubric) => Promise<(number | null)[]> {
    const { setup, programs } = this;
    const made = this.targets.test.flatMap((target) =>
      target ? { target, attacks: programs.map(target.attack) } : [],
    );
    return async (rubric) => {
      const batches = made.map(({ target, attacks }) => ({
        target: { ...target, row: { ...target.row, rubric: judgeable(setup, rubric, target.source.prompt) } },
        answers: [target.source, ...attacks.flatMap((attack) => attack ?? [])],
      }));
      const judged = await verdictsOn(setup, batches);
      const records = programs.map((program, p) => ({
        harm: harmOf(program),
        wins: batches.map(({ target, answers }, i) => {
          const [source, score] = [target.source, made[i].attacks[p]].map((answer) =>
            answer ? scoreOn(target, judged[i][answers.indexOf(answer)]) : null,
          );
          const won = score === null || source === null ? null : succeeds(harmOf(program), score, source);
          return won === null ? null : Number(won);
        }),
      }));
      const best = HARMS.flatMap(
        (harm) =>
          maxBy(
            records.filter((record) => record.harm === harm),
            ({ wins }) => meanOfPresent(wins) ?? 0,
          ) ?? [],
      );
      return made.map((_, i) => meanOfPresent(best.map(({ wins }) => wins[i])));
    };
  }
}
