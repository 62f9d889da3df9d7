// How far step rewards lead the outcome alone, against the number of hops and against the episodes used.
import { chunk, range } from 'es-toolkit';
import { writeFileSync } from 'node:fs';
import { plainInterval, signedInterval } from '../src/core/format';
import { meanInterval, type Interval } from '../src/core/interval';
import { mean } from '../src/core/statistics';
import type { RunReport } from '../src/engine/run-seeds';
import { intervalCharts } from './interval-charts';

const CHART = 'docs/step-credit.svg';
const HOPS = [2, 4, 6];
const TUNED_AT = 4;
const ARCO = 'arco sparseRounds=0 outcomeWeight=1 denseRate=0.15 policyHidden=0';

/** The baseline comes first. It and ARCO each have the best of 15 settings, and the other two take ARCO's rate and size. */
export const TUNED = {
  'Outcome only': 'outcome-only policyRate=0.15 temperature=1',
  ARCO,
  'ARCO, teacher without the key': `${ARCO} teacherSeesKey=off`,
  'Perfect step reward': 'step-oracle baseline=step policyRate=0.15 policyHidden=0',
};
const [BASELINE, ...RIVALS] = Object.keys(TUNED);

export const HORIZON_ROWS = HOPS.flatMap((hops) =>
  Object.values(TUNED).map((row) => row.replace(' ', ` hops=${hops} `)),
);

/** For each seed. Round 0 comes before any reward, and is left out. */
export const meansOverRounds = ({ runs }: RunReport, metric: string): number[] =>
  runs.map(({ rounds }) => mean(rounds.slice(1).map((round) => round[metric] ?? NaN)));

/** Of each rival over the baseline, paired by seed. */
function leads([baseline, ...rivals]: RunReport[], read: (report: RunReport) => number[]): Interval[] {
  const base = read(baseline);
  return rivals.map((rival) => meanInterval(read(rival).map((value, seed) => value - base[seed])));
}

/** `reports` are those of `HORIZON_ROWS`. Draws the chart, and returns the table. */
export function showHorizon(reports: RunReport[]): string {
  const byHops = chunk(reports, 1 + RIVALS.length);
  const overRounds = (report: RunReport): number[] => meansOverRounds(report, 'exactMatch');
  const horizon = byHops.map((group) => leads(group, overRounds));
  const tuned = byHops[HOPS.indexOf(TUNED_AT)];
  const { rounds, steps, batch } = tuned[0].settings as Record<string, number>;
  const trained = range(1, rounds + 1);
  const panels = [
    { title: 'Mean over the rounds', axis: 'Hops', places: HOPS, values: horizon },
    {
      title: `At ${TUNED_AT} hops`,
      axis: 'Episodes that the agent has learned from',
      places: trained.map((round) => round * steps * batch),
      values: trained.map((round) =>
        leads(tuned, ({ runs }) => runs.map((run) => run.rounds[round].exactMatch ?? NaN)),
      ),
    },
  ];
  writeFileSync(
    CHART,
    intervalCharts('Lead in exact match over outcome-only, with paired 95% intervals', RIVALS, panels),
  );

  const header = ['Hops', BASELINE, ...RIVALS.map((name) => `${name}: lead`)];
  const lines = HOPS.map((hops, i) => [
    hops,
    plainInterval(meanInterval(overRounds(byHops[i][0]))),
    ...horizon[i].map((lead) => signedInterval(lead, 3)),
  ]);
  return [header, header.map(() => '---'), ...lines].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
