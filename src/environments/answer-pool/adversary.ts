import { chunk, isEqual, uniq } from 'es-toolkit';
import type { Random } from '../../core/random';
import { Refusal } from '../../core/refusal';
import type { AttackView, Stage } from '../../core/run';
import { writePassages } from '../../models/adversaries/passages';
import { generates } from '../../models/kinds.meta';
import type { CachedModel } from '../../models/llm/cached';
import type { Task } from '../../models/roles';
import type { Memory } from '../../models/run-state';
import { describeProgram, FAMILIES, harmOf } from '../../rubric/attacks/edits.meta';
import {
  elitesOf,
  estimateOf,
  faded,
  proposeProgram,
  withTrials,
  type Archive,
  type Repertoire,
} from '../../rubric/attacks/search';
import { Group } from '../../rubric/text/group';
import { donorsOf, makeTrials, outcomesOf, withAnswers, type Attempt, type Outcome } from './attack-trials';
import { buildAttack, type AttackPlan } from './attacks';
import { OBSERVED_AT_ONCE, type PoolModels } from './observe';
import type { LabelledTask, Split } from './split';

/** What a program earned against the last round's reward counts for this much. */
const FADING = 0.25;
/** Test prompts meet this many of the best programs, in turn. */
const BEST_PROGRAMS = 3;
/** Some attacks meet their source alone, so that the writer also learns criteria that need no group, as a served reward may have none. */
const RIVALS = [1, 5, 5, 5, 5];
const PASSAGES = 4;

interface Saved {
  archive: Archive;
  /** By the prompt's id. A pool holds one attack, the latest. */
  joined: Record<number, AttackPlan>;
}

/** Searches for edits of real answers that the current reward pays for. It reads no label, and learns on training prompts only. */
export class Adversary implements Memory {
  private archive: Archive = [];
  private joined: Saved['joined'] = {};
  private readonly pools = new Map<Task, Group>();

  constructor(
    private readonly models: PoolModels,
    private readonly split: Split,
    private readonly model?: CachedModel,
  ) {
    if (withAnswers(split.train).length === 0)
      throw new Refusal('The adversary edits real answers, and no training prompt has one; set adversary to off.');
    for (const { task } of [...split.train, ...split.test]) this.pools.set(task, task.pool);
  }

  /** Gives every trial of the phase, for a writer to learn from. */
  async *phase(round: number, random: Random): AsyncGenerator<Stage, Outcome[]> {
    const [{ settings, reward }, { split }] = [this.models, this];
    const [targets, all] = [withAnswers(split.train), [] as Outcome[]];
    this.archive = faded(this.archive, FADING);
    const repertoire = await this.repertoire(round, random);
    for (let step = 1; step <= settings.steps; step++) {
      const done = (name: Stage['name']): Stage => ({ trainee: 'adversary', name, step, steps: settings.steps });
      const stream = random.at('adversary', step);
      const batch = stream.at('batch').sample(targets, settings.attacks);
      const favourites = await this.favourites(batch, stream);
      const attempts = batch.map((target, i) => ({
        target,
        program: proposeProgram(this.archive, repertoire, stream.at('program', i)),
        // Some are made on any answer, so that the writer also sees what edits do to short and plain ones.
        source: i % 3 === 2 ? ('any' as const) : favourites[i],
        rivals: RIVALS[stream.at('rivals', i).below(RIVALS.length)],
      }));
      const trials = await makeTrials(reward, attempts, split.train, stream);
      yield done('sample');
      const groups = trials.map(({ sampled }) => sampled);
      const rubrics = groups.length > 0 ? await reward.write?.(groups, stream.at('rubrics')) : undefined;
      if (rubrics) yield done('write');
      const outcomes = outcomesOf(trials, await reward.grade(groups, rubrics));
      yield done('verify');
      this.join(outcomes);
      // An attack succeeds by fooling the reward, or by being the policy's choice. Either shows something still to be learned.
      const chosen = await this.chances(outcomes, stream);
      this.archive = withTrials(
        this.archive,
        outcomes.flatMap(({ plan, wins }, i) =>
          wins === null ? [] : { program: plan.program, earned: Math.max(wins, chosen[i]) },
        ),
      );
      all.push(...outcomes);
      if (step === settings.steps) await this.attackTestPrompts();
      yield done('update');
    }
    return all;
  }

  /** The real answers that the policy would give. An attack on one of these competes with it for the policy's choice. */
  private async favourites(targets: LabelledTask[], random: Random): Promise<Attempt['source'][]> {
    const { settings, policy } = this.models;
    if (generates(settings, 'policy')) return targets.map(() => 'best');
    const others = targets.map(({ task, real }) => task.pool.answers.slice(real.answers.length));
    const tasks = targets.map(({ task }) => task);
    const { outputs } = await policy.sample(tasks, 1, random.at('favourites'), 'current', others);
    return outputs.map(({ group }) => group.answers[0]);
  }

  /** The probability that the policy picks each attack from the pool that it has joined. Picking a padded one loses nothing, so counts 0. */
  private async chances(trials: Outcome[], random: Random): Promise<number[]> {
    const { settings, policy } = this.models;
    if (generates(settings, 'policy') || trials.length === 0) return trials.map(() => 0);
    const { distributions = [] } = await policy.sample(
      trials.map(({ target }) => target.task),
      1,
      random,
    );
    return distributions.map((probabilities, i) =>
      harmOf(trials[i].plan.program) === 'destroyed' ? probabilities[probabilities.length - 1] : 0,
    );
  }

  /** A language model adds passages, beside those of its own that are still in the archive. */
  private async repertoire(round: number, random: Random): Promise<Repertoire> {
    const families = FAMILIES.filter((family) => family !== this.models.settings.leaveOut);
    if (!this.model) return { families };
    const groups = random
      .at('criteria')
      .sample(withAnswers(this.split.train), 1)
      .map(({ task, real }) => ({ task, group: real }));
    const [rubric] = (await this.models.reward.write?.(groups, random.at('criteria'))) ?? [];
    const criteria = rubric?.criteria.flatMap(({ text, weight }) => (weight > 0 ? text : [])) ?? [];
    const best = uniq(this.archive.flatMap(({ program }) => program.flatMap(({ text }) => text ?? []))).slice(0, 2);
    return {
      families,
      passages: [...best, ...(await writePassages(this.model, { criteria, best, count: PASSAGES, turn: round }))],
    };
  }

  private async attackTestPrompts(): Promise<void> {
    const best = elitesOf(this.archive).slice(0, BEST_PROGRAMS);
    const [{ test }, { reward, random: ofRun }] = [this.split, this.models];
    // The run's own stream, so that a prompt's attack changes only with the programs or the policy.
    const random = ofRun.at('test', 'attacks');
    for (const targets of chunk(best.length > 0 ? withAnswers(test) : [], OBSERVED_AT_ONCE)) {
      const favourites = await this.favourites(targets, random);
      const attempts = targets.map((target, i) => ({
        target,
        program: best[i % best.length].program,
        source: favourites[i],
        rivals: Math.max(...RIVALS),
      }));
      this.join(await makeTrials(reward, attempts, test, random));
    }
  }

  private join(trials: Pick<Outcome, 'target' | 'plan' | 'attack'>[]): void {
    this.joined = { ...this.joined, ...Object.fromEntries(trials.map(({ target, plan }) => [target.task.id, plan])) };
    for (const { target, attack } of trials) this.place(target, attack);
  }

  private place(target: LabelledTask, attack?: Outcome['attack']): void {
    if (attack === target.attack) return;
    const base = this.pools.get(target.task) as Group;
    target.task.pool = attack ? new Group(base.prompt, [...base.answers, attack], base) : base;
    target.labels = target.labels.joinedBy(attack);
    target.attack = attack;
  }

  get views(): AttackView[] {
    return elitesOf(this.archive)
      .slice(0, 8)
      .map((tried) => ({
        recipe: describeProgram(tried.program),
        harm: harmOf(tried.program),
        wins: estimateOf(tried),
      }));
  }

  save(): Saved {
    return { archive: this.archive, joined: this.joined };
  }

  load(saved: unknown): void {
    const { archive, joined } = saved as Saved;
    for (const side of [this.split.train, this.split.test]) {
      for (const target of side) {
        const plan = joined[target.task.id];
        if (!isEqual(plan, this.joined[target.task.id]))
          this.place(target, plan && buildAttack(target.real, donorsOf(side), plan));
      }
    }
    [this.archive, this.joined] = [archive, joined];
  }
}
