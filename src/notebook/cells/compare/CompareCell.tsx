import { lazy, memo, Suspense, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { count, counted } from '../../../core/format';
import { meanOfPresent } from '../../../core/statistics';
import { dataKindsOf } from '../../../methods/list.meta';
import { Notice } from '../../controls/Notice';
import { Computed } from '../../controls/Provenance';
import { useUnhurried } from '../../controls/useUnhurried';
import { useCell } from '../../open/cell';
import { parseFigure } from '../../open/figures';
import { CellFrame } from '../CellFrame';
import { Misfit, NoData } from '../data/NoData';
import { RunButton, Status } from '../lifecycle/Status';
import { CompareSetupForm } from './CompareSetupForm';
import { comparisonOf, refusalsIn, runsOf, type CompareCell, type Plan } from './comparison';
import { labelOf, repeatedIn } from './plan';
import { firstComparison } from './spec';

// Its statistics are large, and needed only once there is a result.
const CompareResults = lazy(() => import('./CompareResults'));

export const outputs = [comparisonOf];

/** `2.quality` is the second variant's mean over the seeds at its last round, and `2.quality@0` at round 0. */
export function figure(cell: CompareCell, name: string): number | null | undefined {
  const plan = comparisonOf(cell).fresh;
  if (!plan) return undefined;
  if (name === 'seeds') return plan.seeds.length;
  const { place, metric, round = -1 } = parseFigure(name);
  const runs = place in plan.variants ? runsOf(plan, cell.state.results, place) : [];
  if (runs.includes(undefined)) return undefined;
  const values = runs.map((seedRun) => seedRun?.rounds.at(round)?.[metric]);
  return meanOfPresent(values.map((value) => (typeof value === 'number' ? value : null)));
}

// Progress comes twenty times a second, and must not draw the results again.
const Results = memo(function Results({
  plan,
  results,
}: {
  plan?: Plan;
  results: CompareCell['state']['results'];
}): ReactNode {
  return (
    <Suspense>
      {plan?.keys.flat().some((key) => results[key]) && <CompareResults plan={plan} results={results} />}
    </Suspense>
  );
});

export function View({ cell }: { cell: CompareCell }): ReactNode {
  const { spec, data } = useCell(cell);
  const refusals = useStore(refusalsIn(cell));
  const output = comparisonOf(cell);
  const plan = output.result?.figures;
  const keys = plan?.keys.flat() ?? [];
  // The count of finished runs is drawn with their figures, and never ahead of them.
  const shown = useUnhurried(cell.store, (state) => state.results);
  const [needed] = dataKindsOf(spec.methods[0].method);
  const refit = (): void => cell.change(firstComparison(data?.summary));

  return (
    <CellFrame
      kind="Compare"
      title="Methods side by side, over several seeds"
      status={<Computed backend={plan?.backend} />}
      cell={cell}
    >
      <NoData cell={cell} />
      <Misfit
        data={data}
        needed={needed}
        shared={spec.shared}
        onRefit={data?.summary.kind === 'trajectories' ? undefined : refit}
      />
      <fieldset className="stack" disabled={!output.ready || output.activity.cancel !== undefined}>
        <CompareSetupForm cell={cell} spec={spec} />
        <p className="simple">
          This compares <b>{[...new Set(spec.methods.map((method) => labelOf(method, spec.axes)))].join('; ')}</b> on
          seeds {spec.seeds}
          {spec.axes.map(({ key, values }) => `, with ${key} set to each of ${values}`)}.
        </p>
        {repeatedIn(spec.methods, spec.axes).map((label) => (
          <Notice key={label}>
            “{label}” is listed more than once with the same settings, so it runs once. Change a setting of one to
            compare them.
          </Notice>
        ))}
        <div className="row">
          <RunButton output={output}>
            {output.fresh && output.shown.results.includes(undefined) ? 'Resume' : 'Compare'}
          </RunButton>
          <span className="quiet" data-testid="compare-status">
            {plan
              ? `${count(keys.filter((key) => shown[key]).length)} of ${counted(keys.length, 'run')} on ${plan.data.title} ${keys.length === 1 ? 'is' : 'are'} done.`
              : `It will run on ${data?.summary.title ?? 'the data in use'}.`}{' '}
            Finished runs are not repeated.
          </span>
        </div>
      </fieldset>
      <Status output={output} />
      {Object.entries(refusals).map(([label, reason]) => (
        <Notice key={label} kind="error">
          {label}: {reason}
        </Notice>
      ))}
      <Results plan={plan} results={shown} />
    </CellFrame>
  );
}
