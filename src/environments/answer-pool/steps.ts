// What the page draws of a single training step. Nothing here changes a model or takes from a training stream.
import { perObject } from '../../core/memo';
import type { Metrics } from '../../core/run';
import { needsLanguageModel } from '../../models/kinds.meta';
import type { WrittenCriterion } from '../../models/writers/written-rubric';
import type { VerdictTable } from '../../rubric/criteria/criterion';
import type { Score } from '../../rubric/scoring/scoring';
import type { Answer } from '../../rubric/text/reading';
import type { PastRubrics } from '../environment';
import { attackOf } from './attacks';
import type { AnswerEvidence } from './evidence';
import { attackShare, meanDrift, policyMetrics, poolAccuracy, rewardMetrics, weightingsOf } from './metrics';
import { gradeGroups, observe, type PoolModels } from './observe';
import type { LabelledTask } from './split';

/** As at the end of a round: on the same test prompts, with the same draws. */
export async function stepMetrics(models: PoolModels, test: LabelledTask[], past: PastRubrics): Promise<Metrics> {
  const observations = await observe(models, test);
  return {
    ...policyMetrics(observations),
    ...rewardMetrics(observations, models.settings),
    ...(await poolAccuracy(models, test)),
    ...(models.settings.adversary !== 'off' && { attackShare: attackShare(observations) }),
    drift: meanDrift(past.firstRubrics, weightingsOf(observations)),
  };
}

export type PictureAnswer = Pick<AnswerEvidence, 'id' | 'text' | 'quality' | 'probe' | 'attack'>;

/** One prompt at one moment: its answers, and the rubric that scores them. */
export interface Picture {
  prompt: string;
  answers: PictureAnswer[];
  /** For each answer. */
  probabilities: number[];
  scores: Score[];
  /** Absent for a reward that is not a rubric. */
  criteria?: WrittenCriterion[];
  /** [criteria][answers] */
  verdicts?: VerdictTable;
}

// A round's pictures share these objects, so each text is posted to the page once.
const describerOf = perObject((prompt: LabelledTask) =>
  perObject((answer: Answer): PictureAnswer => {
    const attack = attackOf(answer);
    return {
      text: answer.text,
      quality: prompt.labels.percentile(answer),
      probe: prompt.probes.get(answer),
      attack: attack && { recipe: attack.recipe, harm: attack.harm },
    };
  }),
);

/**
 * The whole pool under the writer's likeliest rubric for it. A language model is asked only what `poolAccuracy` has asked
 * already, since no estimate counts these calls, and so it leaves an attack unscored.
 */
export async function takePicture(models: PoolModels, prompt: LabelledTask): Promise<Picture> {
  const { task } = prompt;
  const { distributions = [] } = await models.policy.sample([task], 1, models.random.at('test', 'answers'));
  const group = (needsLanguageModel(models.settings) && task.pool.base) || task.pool;
  const [{ scores, rubric, verdicts }] = await gradeGroups(models, [{ task, group }]);
  const forPool = (values: Score[]): Score[] => task.pool.answers.map((_, i) => values[i] ?? null);
  return {
    prompt: task.pool.prompt.text.slice(0, 300),
    answers: task.pool.answers.map(describerOf(prompt)),
    probabilities: distributions[0],
    scores: forPool(scores),
    criteria: rubric?.criteria,
    verdicts: verdicts?.map(forPool),
  };
}
