import type { ScoringView, StepView } from '../../core/agent-views';
import type { Random } from '../../core/random';
import type { Metrics, Stage } from '../../core/run';
import type { Schema, ValuesOf } from '../../core/settings';
import type { AnswerKey, Question } from '../../data/questions';
import type { Embeddings } from '../../models/embeddings/embeddings';
import type { LanguageRole } from '../../models/kinds.meta';
import type { CachedModel } from '../../models/llm/cached';
import type { Episode } from '../../models/policies/search-agent/episode';
import type { Agent } from '../../models/policies/search-agent/roles';
import type { RunState } from '../../models/run-state';
import type { SearchTool } from './search-tool';
import type { AGENT_SETTINGS } from './settings.meta';

/** The pretrained models that a run has asked for. */
export interface PretrainedModels {
  language(role: LanguageRole): CachedModel;
  embeddings?: Embeddings;
}

/** What the lab hands an agent's method. It warms up the agent, and saves, restores and frees the models itself. */
export interface AgentContext<S extends Schema = typeof AGENT_SETTINGS> extends PretrainedModels {
  settings: ValuesOf<S>;
  /** Training questions only, and only their keys unless the method `needsLabels`. */
  questions: Question[];
  keyOf(episode: Episode): AnswerKey;
  search: SearchTool;
  agent: Agent;
  /** For a method with a model of its own: where its weights are kept, and the stream that they start from. */
  state: RunState;
  random: Random;
}

/** What a method's reward makes of an episode. */
export interface Assessment {
  reward: number;
  steps: (Pick<StepView, 'criteria' | 'advantage'> & { reward: number })[];
}

export interface AgentNotes {
  metrics?: Metrics;
  scoring?: ScoringView;
}

export interface AgentTraining {
  /** Before round 0, after the agent's own warm-up. */
  warmUp?(random: Random): Promise<void>;
  /** Round 1 is the first. It yields after each stage. */
  round(round: number, random: Random): AsyncGenerator<Stage, AgentNotes | undefined>;
  /** For measuring only: it learns nothing. Null for an episode that it has not scored. */
  assess(episodes: Episode[], outcomes: number[]): Promise<{ assessments: (Assessment | null)[]; metrics?: Metrics }>;
}

export type AgentMethod<S extends Schema = typeof AGENT_SETTINGS> = (context: AgentContext<S>) => AgentTraining;
