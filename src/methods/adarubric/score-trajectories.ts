import { chunk, range, uniq } from 'es-toolkit';
import type { ScoringView } from '../../core/agent-views';
import { auc, krippendorffAlpha, pearson, spearman } from '../../core/agreement';
import { meanInterval } from '../../core/interval';
import type { Metrics, ScoringReport } from '../../core/run';
import type { TrajectorySet } from '../../data/import/trajectories';
import type { Setup } from '../../environments/environment';
import { modelsNeeded } from '../../models/kinds.meta';
import { weakJudgeMetric, withTestedJudges } from '../../models/tested-judges';
import {
  judgeSteps,
  modelsOf,
  refuseIfNothingScored,
  scoreAndPair,
  scoringMetrics,
  writeRubrics,
  type ScoringSettings,
  type Verdicts,
} from './pipeline';
import { recordedVerdicts } from './recorded';

/** A judge that fails on all of the first so many is not asked about the rest. */
const CHUNK = 64;

/** `values` has one for each trajectory. Only those with both it and the label count. */
function agreement(
  { scored }: ScoringView,
  values: (number | null)[],
): Record<'auc' | 'pearson' | 'spearman', number | null> {
  const paired = (label: 'outcome' | 'rating'): [number[], number[]] => {
    const known = scored.flatMap((result, i) =>
      result[label] === null || values[i] === null ? [] : { x: values[i], y: result[label] },
    );
    return [known.map(({ x }) => x), known.map(({ y }) => y)];
  };
  const [byOutcome, byRating] = [paired('outcome'), paired('rating')];
  const graded = byRating[0].length > 0 ? byRating : byOutcome;
  // Success is the better of two labels. Labels with more levels have no AUC.
  const [x, y] = [byOutcome, byRating].find(([, labels]) => new Set(labels).size === 2) ?? [[], []];
  const best = Math.max(...new Set(y));
  return {
    auc: auc(
      x,
      y.map((label) => label === best),
    ),
    pearson: pearson(...graded),
    spearman: spearman(...graded),
  };
}

/** The jackknife leaves out one task at a time, or one of this many groups of tasks. */
const JACKKNIFE_GROUPS = 50;
/** Fewer tasks say too little about their own spread. */
const FEW_TASKS = 10;

/** Half the 95% interval of the difference between two AUCs. Tries at one task succeed or fail together, so they are left out together. */
function leadMargin(view: ScoringView, ours: (number | null)[], theirs: (number | null)[]): number | null {
  const tasks = new Map(uniq(view.scored.map(({ taskId }) => taskId)).map((taskId, place) => [taskId, place]));
  if (tasks.size < FEW_TASKS) return null;
  const groups = Math.min(tasks.size, JACKKNIFE_GROUPS);
  const groupOf = view.scored.map(({ taskId }) => (tasks.get(taskId) as number) % groups);
  const leads = range(groups).map((left) => {
    const [a, b] = [ours, theirs].map(
      (values) =>
        agreement(
          view,
          values.map((value, i) => (groupOf[i] === left ? null : value)),
        ).auc ?? NaN,
    );
    return a - b;
  });
  const margin = (meanInterval(leads).margin ?? NaN) * (groups - 1);
  return Number.isNaN(margin) ? null : margin;
}

/** AdaRubric on trajectories from elsewhere. Their labels are read only after every score is in. */
export async function scoreTrajectories(
  set: TrajectorySet,
  { plan, services: untested, job }: Omit<Setup, 'state'>,
): Promise<ScoringReport> {
  const settings = plan.settings as ScoringSettings;
  const services = withTestedJudges(untested, plan.settings);
  const trajectories = set.rows.map(({ trajectory }) => trajectory);
  const models = {
    language: services.language,
    embeddings: modelsNeeded(settings).encoder ? services.embeddings() : undefined,
  };
  const repeats = modelsOf(settings).judge ? settings.repeats : 1;
  let done = 0;

  async function score(scoring: ScoringSettings, repeat: number): Promise<ScoringView> {
    if (scoring.verifier === 'recorded') {
      const { rubrics, verdicts } = recordedVerdicts(set);
      return scoreAndPair(trajectories, rubrics, verdicts, scoring, scoring.rejected);
    }
    const rubrics = await writeRubrics(trajectories, scoring, models);
    const verdicts: Verdicts[] = [];
    for (const part of chunk(trajectories, CHUNK)) {
      await job.report({ done, total: (repeats + 1) * trajectories.length });
      const theirs = rubrics.slice(verdicts.length, verdicts.length + CHUNK);
      verdicts.push(...(await judgeSteps(part, theirs, scoring, models, repeat)));
      if (done === 0) refuseIfNothingScored(scoreAndPair(part, theirs, verdicts, scoring));
      done += part.length;
    }
    return scoreAndPair(trajectories, rubrics, verdicts, scoring, scoring.rejected);
  }

  const views: ScoringView[] = [];
  for (let repeat = 0; repeat < repeats; repeat++) views.push(await score(settings, repeat));
  const fixed = await score({ ...settings, rubricFor: 'all', proposer: 'none', verifier: 'rules' }, 0);

  const [view] = views;
  set.rows.forEach(({ outcome = null, rating = null }, i) => Object.assign(view.scored[i], { outcome, rating }));
  const scoresOf = ({ scored }: ScoringView): (number | null)[] =>
    scored.map((result, i) => (view.scored[i].score === null ? null : result.score));
  const shortness = trajectories.map(({ steps }, i) => (view.scored[i].score === null ? null : -steps.length));
  const metrics: Metrics = {
    ...scoringMetrics(view, settings),
    ...agreement(view, scoresOf(view)),
    ...weakJudgeMetric(services),
    fixedAuc: agreement(view, scoresOf(fixed)).auc,
    shorterAuc: agreement(view, shortness).auc,
    leadMargin: leadMargin(view, scoresOf(view), shortness),
    ...(repeats > 1 && {
      alpha: krippendorffAlpha(trajectories.map((_, i) => views.flatMap(({ scored }) => scored[i].score ?? []))),
    }),
  };
  return { ...view, metrics };
}
