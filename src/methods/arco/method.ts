// ARCO (arXiv 2606.21262). Its departures from the paper are listed in description.meta.ts.
import { sum } from '../../core/statistics';
import type { AgentMethod } from '../../environments/search-agent/context';
import { batches, outcomeAdvantages, outcomesOf, reinforce } from '../../environments/search-agent/phases';
import { denseAdvantages } from './credit';
import type { ARCO_SETTINGS } from './description.meta';
import { decompositionLoss } from './loss';
import { RubricModel } from './rubric-model';
import { annotate } from './step-criteria';

/** The teacher marks one episode on each of this many training questions. */
const ANNOTATED = 1000;

export const arco: AgentMethod<typeof ARCO_SETTINGS> = (context) => {
  const { settings, search, agent } = context;
  const rubricModel = new RubricModel(context);

  return {
    async warmUp(random) {
      // The teacher marks the agent's episodes and not its own, whose wrong answers are only wild guesses.
      const questions = random.at('questions').sample(context.questions, ANNOTATED);
      const episodes = await search.play(questions, agent.explore(new Map(), random.at('actions')));
      const outcomes = outcomesOf(context, episodes);
      const annotations = episodes.map((episode, i) =>
        annotate(
          episode,
          settings.teacherSeesKey ? context.keyOf(episode) : undefined,
          outcomes[i],
          rubricModel.library,
        ),
      );
      await rubricModel.warmUp(episodes, annotations, random);
    },

    async *round(round, random) {
      // After the sparse rounds, the outcome reaches the agent only through the rubric model, unless it has a weight of its own.
      const sparse = round <= settings.sparseRounds;
      const [groupSize, rate, kl] = sparse
        ? [settings.groupSize, settings.policyRate, 0]
        : [settings.denseGroup, settings.denseRate, settings.policyKl];
      for await (const batch of batches(context, 'both', groupSize, random)) {
        const { episodes } = batch;
        yield batch.done('sample');

        const judging = await rubricModel.judge(episodes);
        yield batch.done('write');

        const outcomes = outcomesOf(context, episodes);
        const rewards = judging.rewards.map((steps, i) =>
          steps.with(-1, steps[steps.length - 1] + settings.outcomeWeight * outcomes[i]),
        );
        const advantages = sparse
          ? outcomeAdvantages(episodes, outcomes, groupSize)
          : denseAdvantages(episodes, rewards, settings, groupSize);
        yield batch.done('verify');

        await reinforce(context, batch, advantages, rate, kl);
        judging.learn(outcomes);
        yield batch.done('update');
      }
      return undefined;
    },

    async assess(episodes, outcomes) {
      const { criteria, rewards } = await rubricModel.judge(episodes);
      const advantages = denseAdvantages(episodes, rewards, settings);
      return {
        assessments: rewards.map((steps, i) => ({
          reward: sum(steps),
          steps: steps.map((reward, t) => ({ criteria: criteria[i][t], reward, advantage: advantages[i][t] })),
        })),
        metrics: { decompositionLoss: decompositionLoss(rewards, outcomes) },
      };
    },
  };
};
