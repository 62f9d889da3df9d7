import { lazy, Suspense, type ReactNode } from 'react';
import { count } from '../../../core/format';
import { Notice } from '../../controls/Notice';
import { Computed } from '../../controls/Provenance';
import { TaskBar } from '../../controls/TaskBar';
import { runComparison, useCompare } from '../../stores/compare';
import { usePoolData } from '../../stores/pool-data';
import { CellFrame } from '../CellFrame';
import { CompareSetupForm } from './CompareSetupForm';

// Its statistics are large, and needed only once there is a result.
const CompareResults = lazy(async () => ({ default: (await import('./CompareResults')).CompareResults }));

export function CompareCell(): ReactNode {
  const { setup, plan, finished, refusals, cost, task } = useCompare();
  const data = usePoolData((state) => state.inUse);
  const stale = plan && (plan.setup !== setup || plan.data !== data?.input);
  const keys = plan?.keys.flat() ?? [];
  const missing = keys.filter((key) => !finished.has(key)).length;

  return (
    <CellFrame
      kind="Compare"
      title="Methods side by side, over several seeds"
      status={<Computed backend={plan?.backend} />}
    >
      <fieldset className="stack" disabled={!data || task.cancel !== undefined}>
        <CompareSetupForm />
        {cost && (
          <Notice>
            {cost.lines.map((line) => (
              <p key={line}>{line}</p>
            ))}
          </Notice>
        )}
        <div className="row">
          <button type="button" className="primary" onClick={() => void runComparison()}>
            {plan && !stale && missing > 0 ? 'Resume' : cost ? 'Start, at this cost' : 'Compare'}
          </button>
          <span className="quiet" data-testid="compare-status">
            {plan
              ? `${count(keys.length - missing)} of ${count(keys.length)} runs on ${plan.title} are done.`
              : `On ${data?.summary.title ?? 'the data in use'}.`}{' '}
            Finished runs are not repeated.
          </span>
        </div>
      </fieldset>
      <TaskBar task={task} describe={({ done, total }) => `${Math.floor((100 * done) / total)}%`} />
      {Object.entries(refusals).map(([label, reason]) => (
        <Notice key={label} kind="error">
          {label}: {reason}
        </Notice>
      ))}
      {stale && <Notice>Stale: the data or the set-up has changed since these figures were computed.</Notice>}
      <Suspense>{plan && missing < keys.length && <CompareResults plan={plan} finished={finished} />}</Suspense>
    </CellFrame>
  );
}
