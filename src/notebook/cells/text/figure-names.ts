import { MEASURES } from '../../../analysis/agreement/text.meta';
import { ALERT_TITLES, STEP_METRICS } from '../../../analysis/monitor/report.meta';
import { AGENT_METRICS, SCORING_METRICS } from '../../../core/agent-metrics';
import { METRICS } from '../../../core/metrics';

const NAMES = new Set([
  ...[METRICS, AGENT_METRICS, SCORING_METRICS, STEP_METRICS, ALERT_TITLES, MEASURES].flatMap(Object.keys),
  ...['rounds', 'seeds', 'gain', 'marked', 'mean', 'spread', 'advantage', 'above', 'below'],
]);

/** Whether a name is meant as a figure even where no cell has a number for it, unlike the `answer` of a prompt template. */
export function namesAFigure(name: string): boolean {
  return NAMES.has(name) || /^(?:\d+|trained|untrained|static|dynamic)\.\w|@\d+$/.test(name);
}
