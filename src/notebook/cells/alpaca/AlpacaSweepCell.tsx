import { useState, type ReactNode } from 'react';
import { count, percent, signedInterval } from '../../../core/format';
import type { AlpacaSweep, SeedResult } from '../../../lab/alpaca-sweep';
import type { TieRule } from '../../../methods/alpaca/description';
import { GainHistogram } from '../../charts/GainHistogram';
import { Computed } from '../../controls/Provenance';
import { SaveFile } from '../../controls/SaveFile';
import { useAlpaca } from '../../stores/alpaca';
import { runSweep, useSweeps } from '../../stores/alpaca-sweeps';
import { CellFrame } from '../CellFrame';
import { SweepControls } from './SweepControls';

function Distribution({ sweep, rule }: { sweep: AlpacaSweep & { marked: SeedResult }; rule: TieRule }): ReactNode {
  const { runs, marked, settings, seconds } = sweep;
  const { gain, wins, draws, losses, ...accuracy } = sweep.summary[rule];
  const point = 100 / settings.testExamples;
  const gainOf = (run: SeedResult): number => point * (run.dynamic[rule] - run.static[rule]);
  return (
    <>
      <GainHistogram
        gains={runs.map(gainOf)}
        interval={gain}
        marked={{ label: `Seed ${marked.seed}`, gain: gainOf(marked) }}
        grain={rule === 'shared' ? point / 2 : point}
      />
      <p data-testid="sweep-summary">
        Over {count(runs.length)} {runs.length === 1 ? 'seed' : 'seeds'}, accuracy goes from {percent(accuracy.static)}{' '}
        to {percent(accuracy.dynamic)}: a gain of <b>{signedInterval(gain)} points</b>
        {gain.margin !== null && ' (95% interval, shaded)'}. The dynamic arm is ahead on {count(wins)}, level on{' '}
        {count(draws)} and behind on {count(losses)}. <span className="quiet">It took {seconds.toFixed(1)} s.</span>
      </p>
      <div className="row">
        <SaveFile
          label="Save every seed’s counts"
          file={() => new File([JSON.stringify({ ...sweep, marked: undefined })], 'alpaca-sweep.json')}
        />
      </div>
    </>
  );
}

export function AlpacaSweepCell(): ReactNode {
  const { sweep, sweepTask } = useSweeps();
  const settings = useAlpaca((state) => state.spec.settings);
  const [rule, setRule] = useState<TieRule>('shared');
  return (
    <CellFrame kind="Compare" title="The gain over many seeds" status={<Computed backend={sweep?.backend} />}>
      <SweepControls
        action="Run the sweep"
        task={sweepTask}
        onRun={runSweep}
        rule={rule}
        onRule={setRule}
        used={sweep?.settings}
        current={settings}
      />
      {sweep && <Distribution sweep={sweep} rule={rule} />}
    </CellFrame>
  );
}
