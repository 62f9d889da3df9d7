import { range } from 'es-toolkit';
import { useState, type CSSProperties, type ReactNode } from 'react';
import { plainInterval, signedInterval } from '../../../core/format';
import type { Results } from '../../../core/notebook';
import { ENVIRONMENTS } from '../../../environments/list.meta';
import { environmentOf } from '../../../methods/list.meta';
import { hadWeakJudge } from '../../../models/llm/judge-test/result.meta';
import { SERIES_STYLES } from '../../charts/axes';
import { BandChart } from '../../charts/BandChart';
import { IntervalBar } from '../../charts/IntervalBar';
import { RankerTeacherPlot } from '../../charts/RankerTeacherPlot';
import { SaveFile } from '../../controls/SaveFile';
import { Segmented } from '../../controls/Segmented';
import { WeakJudgeMark } from '../../controls/WeakJudge';
import { savedAs } from '../../saving/whole-table';
import { runsOf, type Plan } from './comparison';
import { HeatMaps } from './HeatMaps';
import { DIGITS, intervalOf, pairedDifference, readerOf, sentenceOf, type Outcome } from './summary';

export default function CompareResults({ plan, results }: { plan: Plan; results: Results }): ReactNode {
  const family = environmentOf(plan.variants[0].method);
  const { metrics, headline } = ENVIRONMENTS[family];
  const [picked, setMetric] = useState(headline);
  const metric = picked in metrics ? picked : headline;
  const [baseLabel, setBase] = useState<string>();
  // Over two or three seeds a band can be so wide that it flattens every line.
  const [showBands, setShowBands] = useState(true);
  const banded = showBands && plan.seeds.length > 1;
  const [side, setSide] = useState<'source' | 'target'>('source');
  const {
    target,
    setup: { axes },
  } = plan;
  const transferred = side === 'target' && target !== undefined;
  const where = transferred ? ` on ${target.title}` : '';
  const read = readerOf(metric, transferred);
  const outcomes = plan.variants.map((variant, v): Outcome => ({
    ...variant,
    runs: runsOf(plan, results, v),
  }));
  const base = outcomes.find(({ label }) => label === baseLabel) ?? outcomes[0];
  const differences = outcomes.map((outcome) => (outcome === base ? null : pairedDifference(outcome, base, read)));
  const meanOf = ({ runs }: Outcome, name: string): number | undefined =>
    intervalOf(runs.map((run) => readerOf(name, transferred)(run)))?.mean;
  const seedsOf = ({ runs }: Outcome): string => String(runs.filter((run) => read(run) !== null).length);
  const finalOf = ({ runs }: Outcome): string => plainInterval(intervalOf(runs.map((run) => read(run))));
  const everyRow = (): string[][] => [
    ['Method', 'Seeds', `Final ${metric}`, 'Paired difference'],
    ...outcomes.map((outcome, i) => [
      outcome.label + (outcome === base ? ' (baseline)' : ''),
      seedsOf(outcome),
      finalOf(outcome),
      differences[i] ? signedInterval(differences[i], DIGITS) : '–',
    ]),
  ];
  // A metric of another kind of policy or writer would draw an empty chart.
  const measured = Object.keys(metrics).filter(
    (name) =>
      name === metric || outcomes.some(({ runs }) => runs.some((run) => run?.rounds.some((round) => name in round))),
  );

  return (
    <section className="stack panel" aria-label="Comparison">
      <div className="row wide">
        <label className="field compact">
          Metric
          <select value={metric} onChange={(event) => setMetric(event.target.value)}>
            {measured.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
        <label className="field compact">
          Baseline
          <select value={base.label} onChange={(event) => setBase(event.target.value)}>
            {outcomes.map(({ label }) => (
              <option key={label}>{label}</option>
            ))}
          </select>
        </label>
        {plan.seeds.length > 1 && (
          <label className="field compact">
            <input
              type="checkbox"
              role="switch"
              checked={showBands}
              onChange={({ target: { checked } }) => setShowBands(checked)}
            />
            Show 95% bands
          </label>
        )}
        {target && (
          <Segmented
            label="Data"
            value={side}
            options={{ source: `Trained on ${plan.data.title}`, target: `Frozen, on ${target.title}` }}
            onChange={setSide}
          />
        )}
      </div>
      <div className="charts">
        <BandChart
          title={`Mean ${metric} by round${where}`}
          measure={metric}
          help={`${metrics[metric]}${banded ? ' Bands are 95% intervals of the mean over seeds.' : ''}`}
          series={outcomes.map(({ label, runs, settings }) => ({
            label,
            bands: range(Number(settings.rounds) + 1).map((round) => {
              const band = intervalOf(runs.map((run) => read(run, round)));
              return band && !banded ? { ...band, margin: null } : band;
            }),
          }))}
        />
        {family === 'pool' && (
          <RankerTeacherPlot
            points={outcomes.map((outcome) => ({
              label: outcome.label,
              accuracy: meanOf(outcome, 'poolAccuracy'),
              quality: meanOf(outcome, 'quality'),
            }))}
          />
        )}
      </div>
      {axes.length > 0 && <HeatMaps outcomes={outcomes} axes={axes} read={read} metric={metric} />}
      <div className="scroll" tabIndex={0} role="group" aria-label="Paired differences">
        <table
          className="differences stacked"
          aria-label={`Final ${metric}${where} and paired differences, with 95% intervals`}
          ref={savedAs(everyRow)}
        >
          <thead>
            <tr>
              <th>Method</th>
              <th>Seeds</th>
              <th>Final {metric}</th>
              <th>Paired difference</th>
              <th className="flush">Its 95% interval, against zero</th>
            </tr>
          </thead>
          <tbody>
            {outcomes.map(({ label, runs }, i) => {
              const difference = differences[i];
              return (
                <tr key={label} style={{ '--policy': SERIES_STYLES.at(i)?.colour ?? 'var(--muted)' } as CSSProperties}>
                  <th>
                    <WeakJudgeMark shown={runs.some((run) => run?.rounds.some(hadWeakJudge))} />
                    {label}
                    {outcomes[i] !== base && <small>{sentenceOf(base.label, metric, difference)}</small>}
                  </th>
                  <td>{seedsOf(outcomes[i])}</td>
                  <td>{finalOf(outcomes[i])}</td>
                  <td>
                    {difference && <b>{signedInterval(difference, DIGITS)}</b>}
                    {outcomes[i] === base && <span className="quiet">Baseline</span>}
                  </td>
                  <td className="flush">
                    {difference && (
                      <IntervalBar interval={difference} all={differences.filter((other) => other !== null)} />
                    )}
                  </td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      <div className="row">
        <SaveFile
          label="Save every run"
          file={() =>
            new File(
              [
                JSON.stringify({
                  format: 'rubric-lab-comparison',
                  formatVersion: 1,
                  data: plan.data.title,
                  backend: plan.backend,
                  variants: outcomes,
                }),
              ],
              'comparison.json',
            )
          }
        />
        <span className="quiet grow footnote">
          Each ± is half of a 95% interval over seeds. A paired difference is taken seed by seed.
          {outcomes.length > 2 &&
            ' The intervals are not corrected for multiple comparisons, so about one in twenty excludes zero by chance.'}
        </span>
      </div>
    </section>
  );
}
