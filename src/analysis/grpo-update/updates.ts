import type { Backend } from '../../compute/backend';
import type { Job } from '../../core/job';
import type { ValuesOf } from '../../core/settings';
import { mean, standardDeviation } from '../../core/statistics';
import type { Pool } from '../../data/pool';
import { Run } from '../../engine/run';
import { PoolEnvironment } from '../../environments/answer-pool/environment';
import type { PolicyRollout } from '../../models/roles';
import type { UPDATE_SETTINGS } from './settings.meta';
import { groupAdvantages } from '../../rubric/scoring/advantages';
import type { Criterion, Verdict } from '../../rubric/criteria/criterion';
import { gradeGroups } from '../../environments/answer-pool/observe';
import { planOf, type RunSpec } from '../../engine/plan';
import { NO_ADVERSARY } from '../../environments/answer-pool/settings.meta';
import { NO_SERVICES } from '../../models/services';

export type UpdateSpec = ValuesOf<typeof UPDATE_SETTINGS> & { seed: number };

export interface Update {
  prompt: string;
  criteria: Criterion[];
  /** One for each draw, so an answer can stand twice. */
  group: {
    text: string;
    probe?: string;
    verdicts: Verdict[];
    score: number;
    advantage: number;
    /** The policy's probability of this answer. */
    before: number;
    after: number;
  }[];
  mean: number;
  spread: number;
}

const TEXT_SHOWN = 240;

/** The first `count` updates of a linear policy under the fixed rubric, each on a batch of the same one prompt. */
export async function takeUpdates(
  backend: Backend,
  pool: Pool,
  { seed, prompt, ...settings }: UpdateSpec,
  count: number,
  job: Job,
): Promise<Update[]> {
  const spec: RunSpec = { method: 'fixed', seed, settings: { ...settings, ...NO_ADVERSARY, policyHidden: 0 } };
  const run = await Run.open({ backend, services: NO_SERVICES }, { ...pool, kind: 'pool' }, planOf(spec), job);
  const { models, split } = run.environmentAs(PoolEnvironment);
  const { task, probes } = split.train[(prompt - 1) % split.train.length];
  const sample = (number: number): Promise<PolicyRollout> =>
    models.policy.sample([task], settings.groupSize, models.random.at('update', number));
  return run.use(async () => {
    const updates: Update[] = [];
    let rollout = await sample(0);
    while (updates.length < count) {
      const [{ scores, verdicts = [], rubric }] = await gradeGroups(models, rollout.outputs);
      const advantages = groupAdvantages(scores);
      await rollout.learn([advantages]);
      const [before, after] = [rollout, (rollout = await sample(updates.length + 1))];
      updates.push({
        prompt: task.pool.prompt.text.slice(0, TEXT_SHOWN),
        criteria: rubric?.criteria ?? [],
        // Rules decide every criterion here, so no score is missing.
        mean: mean(scores as number[]),
        spread: standardDeviation(scores as number[]),
        group: before.outputs[0].group.answers.map((answer, i) => {
          const place = task.pool.answers.indexOf(answer);
          return {
            text: answer.text.slice(0, TEXT_SHOWN),
            probe: probes.get(answer),
            verdicts: verdicts.map((row) => row[i]),
            score: scores[i] as number,
            advantage: advantages[i] as number,
            before: before.distributions?.[0][place] ?? 0,
            after: after.distributions?.[0][place] ?? 0,
          };
        }),
      });
    }
    return updates;
  });
}
