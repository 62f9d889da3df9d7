// DynamicRubric (arXiv 2607.20083). Its departures from the paper are listed in description.ts.
import type { Random } from '../../core/random';
import type { Stage } from '../../core/run';
import { judgeRubrics, scoreRubrics } from '../../models/judge-rubrics';
import { groupAdvantages } from '../../rubric/advantages';
import { labelledTasks, phase, policyPhase, rubricReward } from '../loop';
import type { Method } from '../method';
import type { DYNAMIC_RUBRIC_SETTINGS } from './description';
import { anchorReward, discriminabilityReward } from './objectives';

export const dynamicRubric: Method<typeof DYNAMIC_RUBRIC_SETTINGS> = (context) => {
  const { settings, policy, verifier, labelsOf } = context;
  const anchored = settings.anchorWeight > 0;
  const tasks = anchored
    ? labelledTasks(context, 'the anchor objective needs; set anchorWeight to 0 to train without labels')
    : context.tasks;
  const writer = context.createWriter(settings);
  const reward = rubricReward(writer, verifier);

  async function* writerPhase(random: Random): AsyncGenerator<Stage> {
    for (const step of phase(context, 'writer', tasks, random)) {
      const { outputs: groups } = await policy.sample(step.tasks, settings.groupSize, step.random.at('answers'));
      yield step.done('sample');

      // The writer sees the policy's answers, and never the anchors that its rubrics are then tried on.
      const rubrics = await writer.explore(groups, settings.rubrics, step.random.at('rubrics'));
      yield step.done('write');

      const anchors = step.tasks.map((task) =>
        anchored
          ? labelsOf(task).rankedList(settings.anchorSize, step.random.at('anchors', task.id))
          : { answers: [], pairs: [] },
      );
      const onGroups = await judgeRubrics(
        verifier,
        groups.map(({ group }, i) => ({ group, answers: group.answers, rubrics: rubrics.outputs[i] })),
      );
      const onAnchors = await scoreRubrics(
        verifier,
        groups.map(({ group }, i) => ({ group, answers: anchors[i].answers, rubrics: rubrics.outputs[i] })),
      );
      yield step.done('verify');

      // The two objectives are combined as advantages, so that neither one's scale matters.
      const advantages = rubrics.outputs.map((own, i) => {
        const splits = groupAdvantages(own.map((rubric, r) => discriminabilityReward(rubric, onGroups[i][r])));
        const ranks = groupAdvantages(onAnchors[i].map((scores) => anchorReward(scores, anchors[i].pairs)));
        return splits.map((split, r) => {
          const rank = ranks[r];
          return split === null || rank === null
            ? null
            : settings.discriminabilityWeight * split + settings.anchorWeight * rank;
        });
      });
      await rubrics.learn(advantages);
      yield step.done('update');
    }
  }

  return {
    reward,
    async *round(round, random) {
      if (round <= settings.writerRounds) yield* writerPhase(random);
      return yield* policyPhase(context, reward, random);
    },
  };
};
