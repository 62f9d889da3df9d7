import type { EpisodeView } from '../../core/agent-views';
import { Refusal } from '../../core/refusal';
import {
  answerDecision,
  optionProbabilities,
  searchDecision,
  type Decision,
} from '../../models/policies/search-agent/decisions';
import { STOP } from '../../models/policies/search-agent/search-menu';
import { exactMatch } from '../../rubric/scoring/exact-match';
import type { SearchEnvironment } from './environment';
import { answerOf, parseAction } from './episode';
import { episodeView } from './metrics';

const SUGGESTIONS = 3;
const LONGEST_ACTION = 2000;

export interface PlayedEpisode extends EpisodeView {
  searchesLeft: number;
  /** What the agent would try next, likeliest first. */
  queries: string[];
  answers: string[];
  /** How many held-out questions there are to choose from. */
  questions: number;
}

/** A person's actions on a held-out question, each `Search[…]` or `Finish[…]`, scored as the agent's would be. */
export async function playEpisode(
  { context: { search }, agent, training, heldOut }: SearchEnvironment,
  question: number,
  actions: string[],
): Promise<PlayedEpisode> {
  if (actions.some(({ length }) => length > LONGEST_ACTION))
    throw new Refusal('A query or an answer holds at most 2,000 characters.');
  const row = heldOut[question % heldOut.length];
  const episode = search.start(row.question);
  for (const action of actions) if (!episode.ended) await search.step([episode], [parseAction(action)]);

  const likeliest = async (decision: Decision | undefined): Promise<string[]> => {
    if (!decision || episode.ended) return [];
    const [rows] = await agent.probabilities([decision]);
    const chances = optionProbabilities(decision, rows);
    return [...chances.keys()]
      .filter((option) => chances[option] > 0 && (decision.head === 'answer' || option !== STOP))
      .sort((a, b) => chances[b] - chances[a])
      .slice(0, SUGGESTIONS)
      .map((option) => decision.menu.options[option]);
  };
  const outcome = exactMatch(answerOf(episode), row.key.answer);
  const [assessment] = actions.length > 0 ? (await training.assess([episode], [outcome])).assessments : [null];
  const view = episodeView(episode, row, assessment);
  return {
    ...view,
    steps: view.steps.map((step) => ({ ...step, advantage: null })),
    searchesLeft: Math.max(0, episode.searches - episode.turns.length),
    queries: await likeliest(searchDecision(episode)),
    answers: await likeliest(episode.read.length > 0 ? answerDecision(episode) : undefined),
    questions: heldOut.length,
  };
}
