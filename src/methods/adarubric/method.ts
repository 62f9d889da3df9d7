// AdaRubric (arXiv 2603.21362) on the agent's own episodes. Its departures from the paper are listed in description.meta.ts.
import { range } from 'es-toolkit';
import type { ScoredPair, ScoringView, TaskRubric } from '../../core/agent-views';
import { Refusal } from '../../core/refusal';
import type { Metrics } from '../../core/run';
import { meanOfPresent } from '../../core/statistics';
import type { Trajectory } from '../../core/trajectory';
import type { AgentMethod, Assessment } from '../../environments/search-agent/context';
import { trajectoryOf } from '../../environments/search-agent/episode';
import { batches, outcomesOf, type EpisodeBatch } from '../../environments/search-agent/phases';
import type { Episode } from '../../models/policies/search-agent/episode';
import type { ADARUBRIC_SETTINGS } from './description.meta';
import { learnByDpo } from './dpo';
import { judgeSteps, modelsOf, refuseIfNothingScored, scoreAndPair, scoringMetrics, writeRubrics } from './pipeline';

/** A language model judges only the held-out episodes that are shown, since each costs a call. */
export const ASSESSED_BY_MODEL = 8;
const EXAMPLES = 40;

/** An episode's id is its place in its batch, from 1. */
const placeOf = (id: string): number => Number(id) - 1;

export const adaRubric: AgentMethod<typeof ADARUBRIC_SETTINGS> = (context) => {
  const { settings, search } = context;
  if (settings.verifier === 'recorded')
    throw new Refusal('An agent’s new episodes have no recorded scores; set the verifier to rules, llm or server.');
  const trajectoriesOf = (episodes: Episode[], groupSize: number): Trajectory[] =>
    episodes.map((episode, i) => trajectoryOf(episode, String(i + 1), String(Math.floor(i / groupSize) + 1)));
  const examples = context.questions
    .slice(0, settings.rubricFor === 'kind' && modelsOf(settings).writer ? EXAMPLES : 0)
    .map((question, i) => trajectoryOf(search.start(question), '', `example ${i}`));
  const rubricsFor = (trajectories: Trajectory[]): Promise<TaskRubric[]> =>
    writeRubrics(trajectories, settings, context, examples);

  /** The control: each pair gives way to two of its question's episodes, in a random order. */
  function randomPairs({ groupSize, random }: EpisodeBatch, { pairs, scored }: ScoringView): ScoredPair[] {
    return pairs.map((pair) => {
      const first = placeOf(pair.chosen) - (placeOf(pair.chosen) % groupSize);
      const [chosen, rejected] = random.sample(range(groupSize), 2).map((i) => scored[first + i]);
      return { chosen: chosen.id, rejected: rejected.id, margin: (chosen.score ?? 0) - (rejected.score ?? 0) };
    });
  }

  return {
    async *round(_, random) {
      const measured: Metrics[] = [];
      let scoring: ScoringView | undefined;
      for await (const batch of batches(context, 'policy', settings.groupSize, random)) {
        const trajectories = trajectoriesOf(batch.episodes, batch.groupSize);
        yield batch.done('sample');

        const rubrics = await rubricsFor(trajectories);
        yield batch.done('write');

        const verdicts = await judgeSteps(trajectories, rubrics, settings, context);
        const view = (scoring = scoreAndPair(trajectories, rubrics, verdicts, settings));
        refuseIfNothingScored(view);
        if (settings.pairs === 'random') view.pairs = randomPairs(batch, view);
        yield batch.done('verify');

        await learnByDpo(
          context,
          batch,
          view.pairs.map(({ chosen, rejected }) => [placeOf(chosen), placeOf(rejected)]),
        );
        // Outcomes come only now, and only to be shown: nothing is learned from them.
        outcomesOf(context, batch.episodes).forEach((outcome, i) => (view.scored[i].outcome = outcome));
        measured.push(scoringMetrics(view, settings));
        yield batch.done('update');
      }
      const means = Object.keys(measured[0]).map(
        (name) => [name, meanOfPresent(measured.map((metrics) => metrics[name]))] as const,
      );
      return { scoring, metrics: Object.fromEntries(means) };
    },

    async assess(episodes) {
      const trajectories = trajectoriesOf(
        modelsOf(settings).judge ? episodes.slice(0, ASSESSED_BY_MODEL) : episodes,
        1,
      );
      // A person who is still playing has not failed to answer. The step that stands in for the answer is never shown.
      trajectories.forEach(({ steps }, i) => {
        if (!episodes[i].ended)
          steps.push({ id: steps.length, thought: '', action: 'Finish', input: '…', observation: '' });
      });
      const rubrics = await rubricsFor(trajectories);
      const { scored } = scoreAndPair(
        trajectories,
        rubrics,
        await judgeSteps(trajectories, rubrics, settings, context),
        settings,
      );
      const assessments = episodes.map((_, i): Assessment | null => {
        const judged = scored.at(i);
        if (!judged || judged.reward === null) return null;
        const steps = judged.steps.map((scores, step) => ({
          criteria: scores
            .filter(({ confidence }) => confidence > 0)
            .map(({ dimension, score }): [string, number] => [dimension, score]),
          reward: judged.stepRewards[step],
          advantage: null,
        }));
        return { reward: judged.reward, steps };
      });
      return { assessments };
    },
  };
};
