import type { ReactNode } from 'react';
import { clearSign, counted, percent, signedInterval } from '../../../core/format';
import type { Interval } from '../../../core/interval';
import type { TieRule } from '../../../methods/alpaca/description.meta';
import type { AlpacaSweep } from '../../../methods/alpaca/sweep';
import { IntervalBar } from '../../charts/IntervalBar';
import { Computed } from '../../controls/Provenance';
import { useCell, type Origin } from '../../open/cell';
import { CellFrame } from '../CellFrame';
import { alpacaOrigin } from './origin';
import { SweepControls } from './SweepControls';
import { defineSweeps, tieRuleOf, type SweepCell } from './sweeps';

const REPAIRS = [
  { label: 'Neither repair', wordPairs: false, matchedArms: false },
  { label: 'See word order', wordPairs: true, matchedArms: false },
  { label: 'Match the variants', wordPairs: false, matchedArms: true },
  { label: 'Both repairs', wordPairs: true, matchedArms: true },
];

// The two switches are what this cell varies, so flipping them does not make it stale.
const repairsOf = defineSweeps('The four repairs', (settings, seeds) =>
  REPAIRS.map(({ label, ...repair }) => ({ label, settings: { ...settings, ...repair }, seeds })),
);

export const outputs = [repairsOf];

export const origin = (cell: SweepCell): Partial<Origin> =>
  alpacaOrigin(tieRuleOf(cell), repairsOf(cell).result?.figures.runs);

function verdict(gain: Interval): string {
  const sign = clearSign(gain, 2);
  if (sign === null) return 'One seed cannot tell that from chance.';
  return sign === 0
    ? 'That is no clear difference.'
    : `The dynamic rubric is ${sign > 0 ? 'ahead' : 'behind'} by more than chance explains.`;
}

function RepairsTable({ repairs, rule }: { repairs: AlpacaSweep[]; rule: TieRule }): ReactNode {
  const summaries = repairs.map(({ summary }) => summary[rule]);
  const gains = summaries.map(({ gain }) => gain);
  const left = gains[gains.length - 1];
  return (
    <>
      <div className="scroll" tabIndex={0} role="group" aria-label="Repairs">
        <table className="stacked">
          <thead>
            <tr>
              <th>Mean of {counted(repairs[0].runs.length, 'seed')}</th>
              <th>Static</th>
              <th>Dynamic</th>
              <th>Gain, in points</th>
              <th className="flush">Its 95% interval, against zero</th>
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

export function View({ cell }: { cell: SweepCell }): ReactNode {
  useCell(cell);
  const repairs = repairsOf(cell).shown.results.flatMap((result) => result?.figures ?? []);
  const done = repairs.length === REPAIRS.length;
  const rule = tieRuleOf(cell);
  return (
    <CellFrame
      kind="Compare"
      title="What is left after the repairs"
      status={<Computed backend={repairs.at(0)?.backend} />}
      cell={cell}
    >
      <SweepControls output={repairsOf(cell)} action="Run all four" />
      {done && <RepairsTable repairs={repairs} rule={rule} />}
    </CellFrame>
  );
}
