import { ChevronDown, Cpu } from 'lucide-react';
import type { ReactNode } from 'react';
import { Notice } from '../controls/Notice';
import { BACKEND_LABELS } from '../controls/Provenance';
import { Segmented } from '../controls/Segmented';
import { chooseBackend, useCompute } from '../stores/compute';

export function BackendMenu(): ReactNode {
  const { choice, info, failure } = useCompute();
  return (
    <>
      <button type="button" popoverTarget="backend-menu" data-testid="backend">
        <Cpu />
        {info ? (
          <span>
            <span className="if-room">Running on </span>
            {BACKEND_LABELS[info.name]}
          </span>
        ) : failure ? (
          'Stopped'
        ) : (
          'Starting…'
        )}
        <ChevronDown />
      </button>
      <div id="backend-menu" popover="auto" className="menu">
        <div className="stack">
          <h3>Where to compute</h3>
          <Segmented
            label="Back end"
            value={choice}
            options={BACKEND_LABELS}
            onChange={(next) => void chooseBackend(next)}
          />
          <p>{info ? `${info.reason} It passed the gradient self-test.` : (failure ?? 'Starting…')}</p>
          <p className="quiet">
            Automatic times each kind of work once on this device, and takes the faster.{' '}
            {info && info.large !== info.name && `Language models run on ${BACKEND_LABELS[info.large]}. `}
            <a href="#/benchmark">Benchmark this device</a>
          </p>
        </div>
      </div>
    </>
  );
}

export function BackendAlert(): ReactNode {
  const { choice, failure } = useCompute();
  if (!failure) return null;
  return (
    <Notice kind="error">
      <div className="row">
        <span className="grow">{failure} Finished rounds are kept.</span>
        <button type="button" onClick={() => void chooseBackend(choice)}>
          Restart
        </button>
        {choice !== 'cpu' && (
          <button type="button" onClick={() => void chooseBackend('cpu')}>
            Use the CPU
          </button>
        )}
      </div>
    </Notice>
  );
}
