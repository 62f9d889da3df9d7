import { clearSign, signedInterval } from '../../core/format';
import type { Metrics } from '../../core/run';

/** Whether the scores predict success better than the number of steps does. Undefined without outcomes. */
export function againstShorter({ auc, shorterAuc, leadMargin = null }: Metrics): string | undefined {
  if (typeof auc !== 'number' || typeof shorterAuc !== 'number') return undefined;
  const lead = { mean: auc - shorterAuc, margin: leadMargin };
  const sign = clearSign(lead, 2);
  const figures = `an AUC of ${auc.toFixed(2)} against ${shorterAuc.toFixed(2)}`;
  if (sign === null) return `There are too few tasks to tell these scores from “shorter wins”: ${figures}.`;
  const verdict = ['worse than', 'no better than', 'better than'][sign + 1];
  return `These scores predict success ${verdict} “shorter wins”, which only counts the steps: ${figures}, a difference of ${signedInterval(lead, 2)}.`;
}
