import { sum } from '../../core/statistics';
import type { AnswerKey } from '../../data/questions';
import type { AgentMethod } from '../../environments/search-agent/context';
import { answerOf, foundSupport } from '../../environments/search-agent/episode';
import { batches, reinforce } from '../../environments/search-agent/phases';
import type { Episode } from '../../models/policies/search-agent/episode';
import { exactMatch } from '../../rubric/scoring/exact-match';
import { denseAdvantages } from '../arco/credit';
import type { STEP_ORACLE_SETTINGS } from './description.meta';

/** Each new supporting paragraph and the right answer earn equal shares of 1. */
export function perfectRewards(episode: Episode, key: AnswerKey): number[] {
  return episode.turns.map(
    (turn) =>
      (turn.name === 'Finish' ? exactMatch(answerOf(episode), key.answer) : Number(foundSupport(turn, key))) /
      (key.supporting.length + 1),
  );
}

/** ARCO's dense rounds, with the answer key in place of the rubric model. */
export const stepOracle: AgentMethod<typeof STEP_ORACLE_SETTINGS> = (context) => {
  const { settings, keyOf } = context;
  const rewardsOf = (episodes: Episode[]): number[][] =>
    episodes.map((episode) => perfectRewards(episode, keyOf(episode)));
  return {
    async *round(_, random) {
      for await (const batch of batches(context, 'policy', settings.groupSize, random)) {
        yield batch.done('sample');
        const advantages = denseAdvantages(batch.episodes, rewardsOf(batch.episodes), settings, settings.groupSize);
        yield batch.done('verify');
        await reinforce(context, batch, advantages, settings.policyRate, settings.policyKl);
        yield batch.done('update');
      }
      return undefined;
    },
    async assess(episodes) {
      const rewards = rewardsOf(episodes);
      const advantages = denseAdvantages(episodes, rewards, settings);
      return {
        assessments: rewards.map((steps, i) => ({
          reward: sum(steps),
          steps: steps.map((reward, t) => ({ criteria: [], reward, advantage: advantages[i][t] })),
        })),
      };
    },
  };
};
