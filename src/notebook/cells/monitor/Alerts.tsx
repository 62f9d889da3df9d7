import type { ReactNode } from 'react';
import { ALERT_TITLES, describePhrases } from '../../../analysis/monitor/report.meta';
import { counted } from '../../../core/format';
import type { Focus, ShownRun } from './runs';

interface Props {
  runs: ShownRun[];
  focus: { run: number; step: number };
  onPick(focus: Focus): void;
}

export const countAlerts = (runs: ShownRun[]): number => runs.flatMap(({ report }) => report.alerts).length;

export function AlertCount({ runs }: { runs: ShownRun[] }): ReactNode {
  return countAlerts(runs) > 0 && <span className="tag probe">{counted(countAlerts(runs), 'alert')}</span>;
}

export function Alerts({ runs, focus, onPick }: Props): ReactNode {
  return (
    <ul className="alerts" aria-label="Alerts" tabIndex={0}>
      {runs.map(({ name, report: { alerts, steps, phrases } }, run) => {
        const tag = runs.length > 1 && <span className="tag">{name}</span>;
        const watched = steps.some(({ reference }) => reference !== null);
        return [
          ...alerts.map(({ step, kind, sentence }, i) => (
            <li key={`${run} ${i}`} className="finding bad">
              <button
                type="button"
                aria-pressed={focus.run === run && focus.step === step}
                title="Show this step’s rollouts"
                onClick={() => onPick({ run, query: { step, place: 0 } })}
              >
                <b>{ALERT_TITLES[kind]}</b> {tag} <span className="when">Step {step}</span>
              </button>
              <p>{sentence}</p>
            </li>
          )),
          alerts.length === 0 && (
            <li key={run} className="finding good">
              <p>
                {tag} <b>No alert in {counted(steps.length, 'step')}.</b> Nothing beyond chance points to saturation, a
                takeover by one criterion, a gain that follows length{watched ? ', a falling reference' : ''} or a
                failing judge.
                {!watched && ' With no reference in the log, gaming may go unseen.'}
                {` ${describePhrases(phrases)}`}
              </p>
            </li>
          ),
        ];
      })}
    </ul>
  );
}
