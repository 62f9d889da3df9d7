import { useState, type ReactNode } from 'react';
import { count, percent, signedInterval } from '../../../core/format';
import type { Interval } from '../../../core/interval';
import type { AlpacaSweep } from '../../../lab/alpaca-sweep';
import type { TieRule } from '../../../methods/alpaca/description';
import { IntervalBar } from '../../charts/IntervalBar';
import { Computed } from '../../controls/Provenance';
import { useAlpaca } from '../../stores/alpaca';
import { REPAIRS, runRepairs, useSweeps } from '../../stores/alpaca-sweeps';
import { CellFrame } from '../CellFrame';
import { SweepControls } from './SweepControls';

function verdict({ mean, margin }: Interval): string {
  if (margin === null) return 'One seed cannot tell that from chance.';
  if (Math.abs(mean) <= margin) return 'That is no clear difference.';
  return `The dynamic rubric is ${mean > 0 ? 'ahead' : 'behind'} by more than chance explains.`;
}

function RepairsTable({ repairs, rule }: { repairs: AlpacaSweep[]; rule: TieRule }): ReactNode {
  const summaries = repairs.map(({ summary }) => summary[rule]);
  const gains = summaries.map(({ gain }) => gain);
  const left = gains[gains.length - 1];
  return (
    <>
      <div className="scroll" tabIndex={0} role="group" aria-label="Repairs">
        <table>
          <thead>
            <tr>
              <th>Mean of {count(repairs[0].runs.length)} seeds</th>
              <th>Static</th>
              <th>Dynamic</th>
              <th>Gain, in points</th>
              <th>95% interval against zero</th>
            </tr>
          </thead>
          <tbody>
            {summaries.map((summary, i) => (
              <tr key={i}>
                <th>{REPAIRS[i].label}</th>
                <td>{percent(summary.static)}</td>
                <td>{percent(summary.dynamic)}</td>
                <td>
                  <b>{signedInterval(summary.gain)}</b>
                </td>
                <td className="flush">
                  <IntervalBar interval={summary.gain} all={gains} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p>
        With both repairs, what is left of the gain is <b>{signedInterval(left)} points</b>. {verdict(left)}
      </p>
    </>
  );
}

export function AlpacaRepairsCell(): ReactNode {
  const { repairs, repairsTask } = useSweeps();
  const settings = useAlpaca((state) => state.spec.settings);
  const [rule, setRule] = useState<TieRule>('shared');
  // The two switches are what this cell varies, so flipping them does not make it stale.
  const current = { ...settings, wordPairs: false, matchedArms: false };
  return (
    <CellFrame
      kind="Compare"
      title="What is left after the repairs"
      status={<Computed backend={repairs?.[0].backend} />}
    >
      <SweepControls
        action="Run all four"
        task={repairsTask}
        onRun={runRepairs}
        rule={rule}
        onRule={setRule}
        used={repairs?.[0].settings}
        current={current}
      />
      {repairs && <RepairsTable repairs={repairs} rule={rule} />}
    </CellFrame>
  );
}
