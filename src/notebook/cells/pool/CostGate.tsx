import { useCallback, type ReactNode } from 'react';
import { describeEstimate } from '../../../methods/model-tools';
import { Notice } from '../../controls/Notice';
import { useLatest } from '../../controls/useLatest';
import { approveLanes, fetchEstimate, type Lane } from '../../stores/pool-run';

/** Stands between a run and its first call to a language model. */
export function CostGate({ lanes }: { lanes: Lane[] }): ReactNode {
  const { value, error } = useLatest(
    useCallback(async () => ({ lanes, estimates: await Promise.all(lanes.map(fetchEstimate)) }), [lanes]),
  );
  const estimates = value?.lanes === lanes ? value.estimates : undefined;
  return (
    <Notice kind={error ? 'error' : 'info'}>
      <div className="row" data-testid="cost">
        <div className="grow">
          <b>No language model has been called yet.</b> {error ?? (!estimates && 'Counting the calls…')}
          {estimates?.map((estimate, i) => (
            <p key={i}>
              {lanes[i].title}: {describeEstimate(estimate)}
            </p>
          ))}
          <p className="quiet">Fewer steps, fewer prompts a step and smaller groups all cost less.</p>
        </div>
        <button type="button" className="primary" disabled={!estimates && !error} onClick={approveLanes}>
          Start
        </button>
      </div>
    </Notice>
  );
}
