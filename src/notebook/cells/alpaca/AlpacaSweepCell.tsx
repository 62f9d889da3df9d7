import type { ReactNode } from 'react';
import { count, counted, percent, signedInterval } from '../../../core/format';
import { PUBLISHED, type TieRule } from '../../../methods/alpaca/description.meta';
import type { AlpacaSweep, SeedResult } from '../../../methods/alpaca/sweep';
import { GainHistogram } from '../../charts/GainHistogram';
import { Computed } from '../../controls/Provenance';
import { SaveFile } from '../../controls/SaveFile';
import { useCell, type Origin } from '../../open/cell';
import { CellFrame } from '../CellFrame';
import { alpacaOrigin } from './origin';
import { SweepControls } from './SweepControls';
import { defineSweeps, tieRuleOf, type SweepCell } from './sweeps';

// The published seed is run apart if need be, so that it never joins a sweep that left it out.
const sweepsOf = defineSweeps('The gain over many seeds', (settings, seeds) => [
  { label: 'The Alpaca sweep', settings, seeds },
  ...(seeds.includes(PUBLISHED.seed)
    ? []
    : [{ label: `Alpaca, seed ${PUBLISHED.seed} apart`, settings, seeds: [PUBLISHED.seed] }]),
]);

export const outputs = [sweepsOf];

export const origin = (cell: SweepCell): Partial<Origin> =>
  alpacaOrigin(tieRuleOf(cell), sweepsOf(cell).result?.figures.runs);

/** With ties shared, in points: `gain` is the mean over the seeds, and `marked` the published seed's. */
export function figure(cell: SweepCell, name: string): number | null | undefined {
  const [sweep, marked] = [sweepsOf(cell).fresh, markedIn(cell)];
  if (!sweep || !marked) return undefined;
  const markedGain = (100 * (marked.dynamic.shared - marked.static.shared)) / sweep.settings.testExamples;
  return (
    new Map([
      ['gain', sweep.summary.shared.gain.mean],
      ['marked', markedGain],
      ['seeds', sweep.runs.length],
    ]).get(name) ?? null
  );
}

function markedIn(cell: SweepCell): SeedResult | undefined {
  return sweepsOf(cell)
    .shown.results.flatMap((result) => result?.figures.runs ?? [])
    .find(({ seed }) => seed === PUBLISHED.seed);
}

function Distribution({ sweep, marked, rule }: { sweep: AlpacaSweep; marked: SeedResult; rule: TieRule }): ReactNode {
  const { runs, settings, seconds } = sweep;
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
        Over {counted(runs.length, 'seed')}, accuracy goes from {percent(accuracy.static)} to{' '}
        {percent(accuracy.dynamic)}: a gain of <b>{signedInterval(gain)} points</b>
        {gain.margin !== null && ' (95% interval, shaded)'}. The dynamic variant is ahead on {count(wins)}, level on{' '}
        {count(draws)} and behind on {count(losses)}. <span className="quiet">It took {seconds.toFixed(1)} s.</span>
      </p>
      <div className="row">
        <SaveFile
          label="Save every seed’s counts"
          file={() => new File([JSON.stringify(sweep)], 'alpaca-sweep.json')}
        />
      </div>
    </>
  );
}

export function View({ cell }: { cell: SweepCell }): ReactNode {
  useCell(cell);
  const [sweep, marked] = [sweepsOf(cell).result?.figures, markedIn(cell)];
  const rule = tieRuleOf(cell);
  return (
    <CellFrame
      kind="Compare"
      title="The gain over many seeds"
      status={<Computed backend={sweep?.backend} />}
      cell={cell}
    >
      <SweepControls output={sweepsOf(cell)} action="Run the sweep" />
      {sweep && marked && <Distribution sweep={sweep} marked={marked} rule={rule} />}
    </CellFrame>
  );
}
