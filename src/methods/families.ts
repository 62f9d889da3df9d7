import { AGENT_METRICS } from '../core/agent-metrics';
import { METRICS } from '../core/metrics';
import type { Schema } from '../core/settings';
import type { BuiltInName } from '../data/sources';
import { AGENT_SETTINGS } from './agents/description';
import { POOL_SETTINGS, type MethodDescription } from './description';

export type Family = 'pool' | 'agent';

export interface FamilyDescription {
  title: string;
  /** Every method of the family has these, among its own. */
  settings: Schema;
  /** The help for each metric. */
  metrics: Record<string, string>;
  /** The metric that methods are compared on. */
  headline: string;
  /** The data that needs no download. */
  starter: BuiltInName;
  /** Charts of every method, from round 0. The pool's are drawn by views of their own. */
  charts: NonNullable<MethodDescription['charts']>;
}

export const FAMILIES: Record<Family, FamilyDescription> = {
  pool: {
    title: 'Answers',
    settings: POOL_SETTINGS,
    metrics: METRICS,
    headline: 'quality',
    starter: 'starter',
    charts: [],
  },
  agent: {
    title: 'Agents',
    settings: AGENT_SETTINGS,
    metrics: AGENT_METRICS,
    headline: 'exactMatch',
    starter: 'starter-questions',
    charts: [
      {
        title: 'Is the agent right?',
        help: `${AGENT_METRICS.exactMatch} F1 gives part credit.`,
        lines: { exactMatch: 'exact match', f1: 'F1' },
      },
      {
        title: 'Does it find the evidence?',
        help: AGENT_METRICS.supportRecall,
        lines: { supportRecall: 'supporting paragraphs read' },
      },
      {
        title: 'Does the reward know a good step?',
        help: 'The chance that the better of two earns more; 0.5 is a coin.',
        lines: { supportAuc: 'search that found support', outcomeAuc: 'episode with the right answer' },
      },
    ],
  },
};
