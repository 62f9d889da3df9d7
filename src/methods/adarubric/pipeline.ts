// AdaRubric's stages, for an agent's own episodes and for trajectories from a file alike.
import { group as groupBy } from 'd3-array';
import { counted } from '../../core/format';
import type { DimensionScore, ScoredTrajectory, ScoringView, TaskRubric } from '../../core/agent-views';
import { Refusal } from '../../core/refusal';
import type { Metrics } from '../../core/run';
import type { ValuesOf } from '../../core/settings';
import { mean, meanOfPresent } from '../../core/statistics';
import type { Trajectory } from '../../core/trajectory';
import type { PretrainedModels } from '../../environments/search-agent/context';
import { modelCalledBy, PROPOSERS, VERIFIERS, type LanguageRole } from '../../models/kinds.meta';
import type { Failure } from '../../models/llm/model';
import { aggregate } from './aggregate';
import type { SCORING_SETTINGS } from './description.meta';
import { absoluteFilter, chainFilters, dimensionFilter, percentileFilter, type Filter } from './filters';
import { judgeRequest, readDimensions, readScores, scoresSchema, writerRequest } from './prompted';
import { centredRewards, linearRewards, preferencePairs, stepCredit } from './rewards';
import { judgeByRules, kindOf, templateFor } from './templates';

export type ScoringSettings = ValuesOf<typeof SCORING_SETTINGS>;
export type Verdicts = DimensionScore[][] | Failure;

/** The language models that write the dimensions and that judge by them, where it is not templates and rules that do. */
export function modelsOf({
  proposer,
  verifier,
}: ScoringSettings): Record<'writer' | 'judge', LanguageRole | undefined> {
  return { writer: modelCalledBy(PROPOSERS[proposer]), judge: modelCalledBy(VERIFIERS[verifier]) };
}

/** Each trajectory's rubric. Those with the same one share the object. */
export async function writeRubrics(
  trajectories: Trajectory[],
  settings: ScoringSettings,
  models: PretrainedModels,
  examples = trajectories,
): Promise<TaskRubric[]> {
  const { rubricFor, dimensions: count } = settings;
  const { writer, judge } = modelsOf(settings);
  if (writer && !judge)
    throw new Refusal('A prompted writer’s dimensions have no rule; set the verifier to llm or server.');
  const plans = new Map<string, { task: Trajectory; rubric: TaskRubric }>();
  const planFor = (tries: Trajectory[]): { task: Trajectory; rubric: TaskRubric } => {
    const [task] = tries;
    const rubric = templateFor(rubricFor === 'all' ? 'Any task' : kindOf(tries), task, count);
    const perTask = rubricFor === 'task' && writer;
    const key = JSON.stringify(
      perTask
        ? [task.taskId]
        : [rubric.title, rubricFor !== 'all' && task.domain, rubric.dimensions.map(({ name }) => name)],
    );
    if (!plans.has(key))
      plans.set(key, { task, rubric: perTask ? { ...rubric, title: `Task ${task.taskId}` } : rubric });
    return plans.get(key) as { task: Trajectory; rubric: TaskRubric };
  };
  const tasksOf = (tries: Trajectory[]): Map<string, Trajectory[]> => groupBy(tries, ({ taskId }) => taskId);
  // A kind's rubric is written from its first example, so the same examples always give the same rubric.
  if (examples !== trajectories) tasksOf(examples).forEach(planFor);
  const byTask = new Map([...tasksOf(trajectories)].map(([taskId, tries]) => [taskId, planFor(tries)]));

  if (writer && rubricFor !== 'all') {
    let open = [...new Set(byTask.values())].map((plan) => ({ plan, problem: undefined as string | undefined }));
    for (let attempt = 0; attempt < 2; attempt++) {
      const requests = open.map(({ plan, problem }) => writerRequest(plan.task, count, rubricFor === 'kind', problem));
      const replies = await models.language(writer).complete(requests);
      for (const [i, pending] of open.entries()) {
        const read = await readDimensions(replies[i], count, models.embeddings);
        pending.problem = 'problem' in read ? read.problem : undefined;
        Object.assign(
          pending.plan.rubric,
          'problem' in read ? { origin: 'fallback' } : { origin: 'model', dimensions: read },
        );
      }
      open = open.filter(({ problem }) => problem !== undefined);
    }
  }
  return trajectories.map(({ taskId }) => byTask.get(taskId)?.rubric as TaskRubric);
}

export async function judgeSteps(
  trajectories: Trajectory[],
  rubrics: TaskRubric[],
  settings: ScoringSettings,
  models: PretrainedModels,
  repeat = 0,
): Promise<Verdicts[]> {
  const { judge } = modelsOf(settings);
  if (!judge) return trajectories.map((trajectory, i) => judgeByRules(rubrics[i], trajectory));
  const model = models.language(judge);
  const requests = trajectories.map((trajectory, i) => judgeRequest(rubrics[i], trajectory, repeat));
  const replies = await model.complete(requests);
  const verdicts = replies.map((reply, i) => readScores(reply, rubrics[i], trajectories[i]));
  // A server can hold a small model to the form that it missed. The local model would only say the same again.
  const missed = [...replies.keys()].filter(
    (i) => judge === 'server' && 'text' in replies[i] && 'problem' in verdicts[i],
  );
  const again = await model.complete(
    missed.map((i) => ({ ...requests[i], schema: scoresSchema(rubrics[i], trajectories[i]) })),
  );
  missed.forEach((i, k) => 'text' in again[k] && (verdicts[i] = readScores(again[k], rubrics[i], trajectories[i])));
  return verdicts;
}

function filtersOf({ filter, minScore, minDimension, percentile }: ScoringSettings): [string, Filter][] {
  const absolute: [string, Filter] = [`Score of ${minScore} or more`, absoluteFilter(minScore)];
  const dimension: [string, Filter] = [`Every dimension ${minDimension} or more`, dimensionFilter(minDimension)];
  const chains: Record<typeof filter, [string, Filter][]> = {
    none: [],
    absolute: [absolute],
    dimension: [dimension],
    composite: [absolute, dimension],
    percentile: [[`Percentile ${percentile} or above`, percentileFilter(percentile)]],
  };
  return chains[filter];
}

/** Aggregates, filters and pairs. A trajectory that the judge failed on has no score, and takes part in nothing. */
export function scoreAndPair(
  trajectories: Trajectory[],
  rubrics: TaskRubric[],
  verdicts: Verdicts[],
  settings: ScoringSettings,
  rejected: ScoringSettings['rejected'] = 'survivors',
): ScoringView {
  const places = new Map([...new Set(rubrics)].map((rubric, place) => [rubric, place]));
  const scored = trajectories.map(({ id, taskId }, i): ScoredTrajectory => {
    const verdict = verdicts[i];
    const steps = 'problem' in verdict ? [] : verdict;
    const { score, dimensions } = aggregate(rubrics[i].dimensions, steps, settings);
    // Whatever confidence does to a score, a judge that has none has said nothing.
    const judged = steps.some((step) => step.some(({ confidence }) => confidence > 0));
    const counted =
      settings.confidence === 'weighs' ? steps.map((step) => step.filter(({ confidence }) => confidence > 0)) : steps;
    return {
      ...{ id, taskId, steps, dimensions: judged ? dimensions : {}, rubric: places.get(rubrics[i]) as number },
      score: judged ? score : null,
      problem: 'problem' in verdict ? verdict.problem : judged ? null : 'the judge had no confidence in any score',
      stepRewards: judged ? stepCredit(counted, settings.finalBonus, settings.normaliseSteps) : [],
      ...{ reward: null, failed: null, outcome: null, rating: null },
    };
  });
  const evaluations = scored.filter((result): result is ScoredTrajectory & { score: number } => result.score !== null);
  const scores = evaluations.map(({ score }) => score);
  const rewards = settings.scaler === 'linear' ? linearRewards(scores) : centredRewards(scores, settings.scaler);
  const filters = filtersOf(settings);
  const survivors = chainFilters(
    filters.map(([, filter]) => filter),
    evaluations,
  );
  const passed = survivors.map((stage) => new Set(stage));
  evaluations.forEach((evaluation, i) => {
    const failed = passed.findIndex((stage) => !stage.has(evaluation));
    Object.assign(evaluation, { reward: rewards[i], failed: failed < 0 ? null : failed });
  });
  return {
    rubrics: [...places.keys()],
    scored,
    funnel: filters.map(([filter], stage) => ({ filter, survivors: survivors[stage].length })),
    thresholds: { score: settings.minScore, dimension: settings.minDimension },
    pairs: preferencePairs(
      rejected === 'any' ? evaluations : (survivors.at(-1) ?? evaluations),
      settings.margin,
      settings.pairsEach,
      ({ failed }) => failed === null,
    ),
    trajectories,
  };
}

/** Going on would spend more calls to learn nothing. */
export function refuseIfNothingScored({ scored }: ScoringView): void {
  if (scored.every(({ score }) => score === null))
    throw new Refusal(
      `The judge scored none of ${counted(scored.length, 'trajectory')}; on the first, ${scored[0].problem}.`,
    );
}

/** Labels must have joined the view by now. */
export function scoringMetrics({ scored, pairs, rubrics }: ScoringView, settings: ScoringSettings): Metrics {
  const labels = new Map(scored.map(({ id, rating, outcome }) => [id, { rating, outcome }]));
  const kind = scored.some(({ rating }) => rating !== null) ? 'rating' : 'outcome';
  const order = ({ chosen, rejected }: ScoringView['pairs'][number]): number | null => {
    const [a, b] = [chosen, rejected].map((id) => labels.get(id)?.[kind] ?? null);
    return a === null || b === null || a === b ? null : Number(a > b);
  };
  return {
    score: meanOfPresent(scored.map(({ score }) => score)),
    passShare: meanOfPresent(scored.map(({ score, failed }) => (score === null ? null : Number(failed === null)))),
    pairs: pairs.length,
    pairAccuracy: meanOfPresent(pairs.map(order)),
    unscoredShare: mean(scored.map(({ score }) => Number(score === null))),
    ...(modelsOf(settings).writer && {
      fallbackShare: mean(rubrics.map(({ origin }) => Number(origin === 'fallback'))),
    }),
  };
}
