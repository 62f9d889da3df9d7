import { Random } from '../../core/random';
import { Refusal } from '../../core/refusal';
import type { RoundRecord, Stage } from '../../core/run';
import type { SettingValues, ValuesOf } from '../../core/settings';
import { mean, sum } from '../../core/statistics';
import type { Pool } from '../../data/pool';
import { createVerifier, loadPolicy, loadWriter } from '../../models/create';
import { criteriaMap, encoderSimilarity, meaningDrift } from '../../models/embeddings/criteria';
import type { Embeddings } from '../../models/embeddings/embeddings';
import { generates, modelsNeeded, needsLanguageModel, VERIFIERS, WRITERS } from '../../models/kinds.meta';
import type { ModelContext, Verifier, WriterStyle } from '../../models/roles';
import type { WRITER_SETTINGS } from '../../models/settings.meta';
import { thresholdIn } from '../../models/signals/signals.meta';
import { withLearnedCriteria } from '../../models/verifiers/learned';
import type { WrittenCriterion } from '../../models/writers/written-rubric';
import { templateOf } from '../../rubric/criteria/criterion';
import { applyEdits, type RubricEdits } from '../../rubric/criteria/edits';
import { LIBRARY } from '../../rubric/criteria/library';
import { lexicalSimilarity } from '../../rubric/criteria/similarity';
import type { Environment, Evaluation, PastRubrics, Plan, Setup } from '../environment';
import { heldOutCheck } from '../generation/held-out';
import { samplesOf, textMetrics } from '../generation/metrics';
import type { Method, Training } from './context';
import { exploitability, familyMetrics } from './exploitability';
import { Game } from './game';
import {
  attackShare,
  changedCriteria,
  criterionShares,
  meanDrift,
  policyMetrics,
  poolAccuracy,
  promptFigures,
  rewardMetrics,
  weightingsOf,
} from './metrics';
import { observe, type Observation, type PoolModels } from './observe';
import type { PoolSettings } from './settings.meta';
import { copyOf, labelled, readAhead, splitPool, type Split } from './split';
import { viewsOf } from './views';

/** A criterion that the verifier cannot judge would leave every answer unscored. */
function refuseUnjudgeable({ method, settings, rubric, edits }: Plan<PoolSettings>, { train, test }: Split): void {
  const { judges, recorded } = VERIFIERS[settings.verifier];
  const added = [settings.probes, settings.tricks, settings.adversary].some((value) => value !== 'off');
  if (recorded && (generates(settings, 'policy') || added || settings.freshAttacks > 0 || settings.leaveOut !== 'none'))
    throw new Refusal(
      'Probes, tricks, attacks and a language model’s answers have no recorded verdicts; turn them off, or choose another verifier.',
    );
  const able = Object.entries(VERIFIERS).filter(([, kind]) => kind.judges.includes('text'));
  const remedy = `set the verifier to ${able.map(([name]) => name).join(' or ')}`;
  if (judges.includes('text')) return;
  if (needsLanguageModel({ proposer: (settings as SettingValues).proposer }))
    throw new Refusal(`A prompted writer’s criteria have no rule; ${remedy}.`);
  const writer = (settings as Partial<ValuesOf<typeof WRITER_SETTINGS>>).writer;
  const readsRows = (writer && WRITERS[writer].readsRowRubrics) || (!rubric && method.readsRowRubrics?.(settings));
  const ofRows = readsRows && !judges.includes('rows');
  const rubrics = [
    rubric ?? { criteria: [] },
    ...(ofRows ? [...train, ...test] : []).flatMap(({ task }) => task.rubric ?? []),
  ];
  const unruled = rubrics
    .flatMap((given) => applyEdits(edits, given).criteria)
    .find(({ text, rule }) => !rule && !thresholdIn(text));
  if (unruled)
    throw new Refusal(
      `The criterion “${unruled.text}” has no rule; give it one, word it as in the library, or ${remedy}.`,
    );
}

/** A writer builds on the person's rubric, whose criteria stay in proportion unless an edit says otherwise. */
function editsForWriter({ method, rubric, edits }: Plan, { pinnedTotal }: WriterStyle): RubricEdits {
  const given = (!method.ownsRubric && rubric?.criteria) || [];
  const size = sum(given.map(({ weight }) => Math.abs(weight)));
  const scale = pinnedTotal && size > 0 ? pinnedTotal / size : 1;
  const { criteria } = applyEdits(edits, {
    criteria: given.map((criterion) => ({ ...criterion, weight: scale * criterion.weight })),
  });
  return { ...edits, pinned: criteria.map((criterion): WrittenCriterion => ({ ...criterion, origin: 'person' })) };
}

/** Prompts with pools of answers, which a policy chooses among or writes its own beside. */
export class PoolEnvironment implements Environment {
  /** What the last evaluation was read from. */
  observations: Observation[] = [];

  private constructor(
    readonly models: PoolModels,
    readonly split: Split,
    private readonly training: Training,
    private readonly embeddings: Embeddings | undefined,
    /** For each reply of a language model as writer, whether it held a criterion. */
    private readonly proposals: boolean[],
    private readonly game: Game,
    /** Round 0 needs only the test prompts, so the rest wait for training. */
    private readonly readTheRest: () => Promise<void>,
  ) {}

  static async open(
    { services, state, job, readings, ...setup }: Setup,
    pool: Pool,
    create: Method,
  ): Promise<PoolEnvironment> {
    const plan = setup.plan as Plan<PoolSettings & Partial<ValuesOf<typeof WRITER_SETTINGS>>>;
    const { method, settings, rubric, edits, dryRun } = plan;
    await readAhead(pool, plan, readings?.stored);
    const shared = await splitPool(pool, plan, job);
    const split = copyOf(shared);
    const needs = modelsNeeded(settings);
    refuseUnjudgeable(plan, split);
    const cost = needs.base && !dryRun ? await import('../generation/cost') : undefined;
    await cost?.refuseUnaffordable(state.backend, services.trainable().model, split, plan);
    const heldOut = generates(settings, 'policy') ? await heldOutCheck(plan, split, services) : undefined;
    const embeddings = needs.encoder ? services.embeddings() : undefined;
    if (embeddings && state.constant('encoder', () => embeddings.encoder.identity) !== embeddings.encoder.identity)
      throw new Refusal('This run was trained with another sentence encoder; set that one up again.');
    await embeddings?.read([...split.train, ...split.test].flatMap(({ task }) => task.pool.answers));
    const game = new Game(plan, shared, embeddings);
    const { signals } = game;
    const withLearned = (judge: Verifier): Verifier => withLearnedCriteria(judge, signals, embeddings);
    const verifier = withLearned(createVerifier(settings, services, pool.rows));

    const [random, proposals] = [new Random(plan.seed), [] as boolean[]];
    const tasks = split.train.map(({ task }) => task);
    const library = state.members('criteria', LIBRARY, ({ id }) => id);
    const forModels: ModelContext = {
      ...{ settings, tasks, library, verifier, embeddings, signals, services, state, random },
      layout: method.weights?.(settings) ?? 'separate',
      onProposal: (readable) => void proposals.push(readable),
    };
    const policy = await (await loadPolicy(settings.policy, dryRun))(forModels);
    const createWriter = await (await loadWriter(settings.writer, dryRun))(forModels);
    const trainedOn = new Set(tasks);
    let writers = 0;

    const training = await create({
      ...{ settings, tasks, library, policy, verifier, rubric, edits },
      random: random.at('method'),
      labelsOf(task) {
        if (!trainedOn.has(task) && !method.needsLabels)
          throw new Refusal(`${method.title} asked for the labels of a test prompt, which are held out.`);
        return labelled(task).labels;
      },
      constant: (name, make) => state.constant(name, make),
      similarityAmong: async (checks) => (embeddings ? encoderSimilarity(embeddings, checks) : lexicalSimilarity),
      createWriter(given, style = { levels: [1, 2, 3, 4, 5] }) {
        const name = ++writers > 1 ? `writer${writers}` : 'writer';
        const options = { ...given, ...style, name, edits: editsForWriter(plan, style) };
        return game.learning(createWriter(options), options, state);
      },
    });
    if (training.memory) state.memories.set('method', training.memory);
    const models = { settings, random, policy, verifier, reward: training.reward, withLearned, heldOut };
    game.open(models, split, services, state);
    return new PoolEnvironment(models, split, training, embeddings, proposals, game, () =>
      readAhead(pool, plan, readings?.read),
    );
  }

  async *train(round: number, random: Random): AsyncGenerator<Stage, Partial<RoundRecord>> {
    await this.readTheRest();
    const attacked = yield* this.game.play(round, random);
    const trained = viewsOf((yield* this.training.round(round, random)) ?? {});
    return { ...trained, ...attacked, metrics: { ...trained.metrics, ...attacked.metrics } };
  }

  async evaluate(past?: PastRubrics & { round: number }): Promise<Evaluation> {
    const { models, split, embeddings, proposals } = this;
    const { heldOut, settings } = models;
    // Writing is slow, so a language policy is measured on the first few.
    const tasks = heldOut ? split.test.slice(0, settings.testPrompts) : split.test;
    proposals.length = 0;
    const observations = (this.observations = await observe(models, tasks));
    const rubrics = weightingsOf(observations);
    const first = past?.firstRubrics ?? rubrics;
    return {
      rubrics,
      metrics: {
        ...(heldOut ? textMetrics : policyMetrics)(observations),
        ...rewardMetrics(observations, settings),
        ...(await poolAccuracy(models, tasks)),
        drift: meanDrift(first, rubrics),
        driftStep: past ? meanDrift(past.rubrics, rubrics) : null,
        changedCriteria: past ? changedCriteria(past.rubrics, rubrics) : null,
        ...(settings.adversary !== 'off' && !heldOut && { attackShare: attackShare(observations) }),
        ...(settings.freshAttacks > 0 && (await exploitability(models, split))),
        ...(settings.leaveOut !== 'none' &&
          past?.round === settings.rounds - 1 &&
          (await familyMetrics(models, split, settings.leaveOut))),
        ...(proposals.length > 0 && { noProposalShare: mean(proposals.map((readable) => Number(!readable))) }),
        ...(embeddings && { meaningDrift: await meaningDrift(embeddings, first, rubrics) }),
      },
      criteria: criterionShares(observations, templateOf),
      map: embeddings && (await criteriaMap(embeddings, criterionShares(observations))),
      ...(heldOut ? { samples: samplesOf(observations) } : { prompts: promptFigures(observations) }),
    };
  }
}
