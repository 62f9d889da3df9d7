import { perObject } from '../../core/memo';
import { Random } from '../../core/random';
import type { RoundRecord, Stage } from '../../core/run';
import { meanOfPresent } from '../../core/statistics';
import type { Embeddings } from '../../models/embeddings/embeddings';
import { ADVERSARIES, modelCalledBy } from '../../models/kinds.meta';
import type { Writer, WriterOptions } from '../../models/roles';
import type { RunState } from '../../models/run-state';
import type { Services } from '../../models/services';
import { Signals } from '../../models/signals/signals';
import type { Contrast } from '../../models/writers/fit-criteria';
import { LearnedCriteria } from '../../models/writers/learned-criteria';
import { harmOf } from '../../rubric/attacks/edits.meta';
import { shareOutscored } from '../../rubric/attacks/wins';
import { scoreAnswers } from '../../rubric/scoring/scoring';
import type { Plan } from '../environment';
import { Adversary } from './adversary';
import { withAnswers, type Outcome } from './attack-trials';
import type { PoolModels } from './observe';
import type { PoolSettings } from './settings.meta';
import type { Split } from './split';

/** Runs on one split share their signals, if they share their embeddings too. */
const signalsOf = perObject<Split, Map<object | undefined, Signals>>(() => new Map());

/** What opens each round of any pool method: the adversary attacks the reward, and the method's writers learn criteria from that. */
export class Game {
  private adversary?: Adversary;
  private readonly learners: LearnedCriteria[] = [];

  constructor(
    private readonly plan: Plan<PoolSettings>,
    private readonly shared: Split,
    private readonly embeddings?: Embeddings,
  ) {}

  readonly signals = (): Signals => {
    const { shared, embeddings } = this;
    const known = signalsOf(shared);
    let signals = known.get(embeddings?.memory);
    if (!signals) {
      const pools = withAnswers(shared.train).map(({ real }) => real);
      known.set(
        embeddings?.memory,
        (signals = new Signals(pools, new Random(this.plan.seed).at('signals'), embeddings)),
      );
    }
    return signals;
  };

  /** The writer, with the criteria that it learns. */
  learning(writer: Writer, options: WriterOptions, state: RunState): Writer {
    if (options.learnedCriteria === 0) return writer;
    const learner = new LearnedCriteria(this.signals, options, this.embeddings);
    this.learners.push(learner);
    state.memories.set(`${options.name} criteria`, learner);
    return learner.addedTo(writer);
  }

  /** Once the method has made its reward. */
  open(models: PoolModels, split: Split, services: Services, state: RunState): void {
    const { settings } = models;
    if (settings.adversary === 'off') return;
    const role = modelCalledBy(ADVERSARIES[settings.adversary]);
    this.adversary = new Adversary(models, split, role && services.language(role));
    state.memories.set('adversary', this.adversary);
  }

  async *play(round: number, random: Random): AsyncGenerator<Stage, Partial<RoundRecord>> {
    const { adversary, learners, plan } = this;
    if (!adversary) return {};
    const outcomes = yield* adversary.phase(round, random);
    if (learners.length > 0 && plan.method.phases(plan.settings, round).some((trainee) => trainee !== 'policy')) {
      await this.embeddings?.read(outcomes.map(({ attack }) => attack));
      const contrasts = outcomes.map((outcome, i) => this.contrastOf(outcome, random.at('contrast', i)));
      for (const learner of learners) learner.learn(contrasts, round);
    }
    const learned = learners[0]?.views;
    const metrics = {
      attackWins: meanOfPresent(outcomes.map(({ wins }) => wins)),
      ...(learned && { learnedCount: learned.length }),
    };
    return { attacks: adversary.views, learned, metrics };
  }

  /** A destroyed answer should lose to any real one. A padded one should only not beat its source. */
  private contrastOf(
    { plan, sampled: { group }, attack, source, rubric, verdicts = [] }: Outcome,
    random: Random,
  ): Contrast {
    const count = group.answers.length - 1;
    const place = harmOf(plan.program) === 'padded' ? group.answers.indexOf(source) : random.below(count);
    // Without the learned criteria, or one would be let off for failing the answers that it had itself put last.
    const criteria = rubric?.criteria.map((criterion) =>
      criterion.origin === 'learned' ? { ...criterion, weight: 0 } : criterion,
    );
    const scores = scoreAnswers({ criteria: criteria ?? [] }, verdicts, count);
    return {
      kind: plan.program[0].name,
      attack: this.signals().levels(attack, group),
      real: this.signals().levels(group.answers[place], group),
      rank: Math.round(100 * (shareOutscored(scores[place], scores) ?? 0.5)),
    };
  }
}
