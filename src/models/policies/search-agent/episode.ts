import type { Paragraph } from '../../../data/questions';
import type { Inquiry } from './inquiry';

export interface Action {
  name: 'Search' | 'Finish' | 'Invalid';
  text: string;
}

export interface AgentTurn extends Action {
  /** The distinct paragraphs that had been read before it. */
  before: Paragraph[];
  found?: Paragraph;
}

/** All that the agent and the rubric know. It has no way to the answer, or to a paragraph that no search returned. */
export interface Episode {
  inquiry: Inquiry;
  /** After this many turns one is left, on which only Finish counts. */
  searches: number;
  turns: AgentTurn[];
  read: Paragraph[];
  ended: boolean;
}

/** Chooses the next action of each episode. */
export type Actor = (episodes: Episode[]) => Action[] | Promise<Action[]>;
