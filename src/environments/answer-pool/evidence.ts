import type { AttackView } from '../../core/run';
import type { WrittenCriterion } from '../../models/writers/written-rubric';
import type { Criterion, Verdict } from '../../rubric/criteria/criterion';
import type { Explanation } from '../../rubric/rules/explain';
import { groupAdvantages } from '../../rubric/scoring/advantages';
import type { Score } from '../../rubric/scoring/scoring';
import { attackOf } from './attacks';
import { observe, type PoolModels } from './observe';
import type { LabelledTask } from './split';

export interface AnswerEvidence {
  /** Tells it from another with the same text, where that may have been graded otherwise. */
  id?: string;
  text: string;
  /** A log does not record it. */
  probability?: number;
  /** Its label's percentile, the held-out check of an answer that was written, or a log's reference. */
  quality: number | null;
  probe?: string;
  attack?: Omit<AttackView, 'wins'>;
  source?: string;
  /** Present if it was drawn into the group. */
  graded?: {
    draws: number;
    score: Score;
    advantage: Score;
    /** For each criterion. */
    verdicts: (Explanation & { verdict: Verdict })[];
  };
}

/** What lies behind a round's metrics, for one test prompt: the same group, rubric and verdicts. */
export interface Evidence {
  prompt: string;
  /** Absent for a reward that is not a rubric. */
  criteria?: WrittenCriterion[];
  /** Whether advantages are in standard deviations. */
  deviationNorm: boolean;
  /** Present for a group of a real run's log, with its size, which may be more than is shown. */
  logged?: { answers: number };
  /** The whole pool, likeliest first; the answers that were written; or a logged group, highest reward first. */
  answers: AnswerEvidence[];
}

export async function gatherEvidence(models: PoolModels, prompt: LabelledTask): Promise<Evidence> {
  const [{ task, row, labels, probes, probabilities, group, scores, rubric, verdicts = [], checks }] = await observe(
    models,
    [prompt],
  );
  const advantages = groupAdvantages(scores, 0, models.settings.deviationNorm);
  const answers = (checks ? group : task.pool).answers.map(async (answer, place): Promise<AnswerEvidence> => {
    const [at, attack] = [group.answers.indexOf(answer), attackOf(answer)];
    const explained = async (criterion: Criterion, line: number): Promise<Explanation & { verdict: Verdict }> => ({
      verdict: verdicts[line][at],
      ...(await models.verifier.explain(criterion, answer, group)),
    });
    return {
      text: answer.text,
      probability: probabilities[place] ?? 1 / group.answers.length,
      quality: checks ? checks[place].quality : labels.percentile(answer),
      probe: probes.get(answer),
      attack: attack && { recipe: attack.recipe, harm: attack.harm },
      source: checks ? undefined : row.responses[place]?.source,
      graded:
        at < 0
          ? undefined
          : {
              draws: group.answers.filter((drawn) => drawn === answer).length,
              score: scores[at],
              advantage: advantages[at],
              verdicts: await Promise.all(rubric?.criteria.map(explained) ?? []),
            },
    };
  });
  return {
    prompt: task.pool.prompt.text,
    criteria: rubric?.criteria,
    deviationNorm: models.settings.deviationNorm,
    answers: (await Promise.all(answers)).sort((a, b) => (b.probability ?? 0) - (a.probability ?? 0)),
  };
}
