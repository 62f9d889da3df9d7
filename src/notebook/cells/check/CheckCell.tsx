import type { ReactNode } from 'react';
import type { CheckReport } from '../../../analysis/check/report.meta';
import { CHECK_SETTINGS } from '../../../analysis/check/settings.meta';
import {
  criterionRows,
  describeProbes,
  describeSample,
  headlineFigures,
  probeRows,
} from '../../../analysis/check/text.meta';
import { DataTable } from '../../charts/ChartFrame';
import { Computed } from '../../controls/Provenance';
import { Segmented } from '../../controls/Segmented';
import { Tiles } from '../../controls/Tiles';
import { useCell } from '../../open/cell';
import { CellFrame } from '../CellFrame';
import { Misfit, NoData } from '../data/NoData';
import { ServerUsageLine } from '../real-models/ServerPanel';
import { Audit } from './Audit';
import {
  byModel,
  byModelOf,
  byRecord,
  byRulesOf,
  checkOf,
  hasSubject,
  promptRepairOf,
  redTeamOf,
  repairOf,
  trainingOf,
  type CheckCell,
} from './checking';
import { CheckSettings } from './CheckSettings';
import { exportOf, Exports } from './Exports';
import { Findings } from './Findings';
import { Formulas } from './Formulas';
import { ModelOffer, SampleOffer, SampleOutcome, samplingOf } from './ModelOffer';
import { PromptRepair, repairedDataOf } from './PromptRepair';
import { RecordedCheck } from './RecordedCheck';
import { attackSuiteOf, RedTeam } from './RedTeam';
import { Repair } from './Repair';
import { RowRubrics } from './RowRubrics';
import { RubricEditor } from './RubricEditor';
import { Stage } from './Stage';
import { Training } from './Training';
import './check.css';

export { figure } from './checking';
export { start } from './RowRubrics';

export const outputs = [
  byRulesOf,
  byModelOf,
  redTeamOf,
  attackSuiteOf,
  trainingOf,
  repairOf,
  promptRepairOf,
  repairedDataOf,
  exportOf,
  samplingOf,
];

function Results({ cell, report }: { cell: CheckCell; report: CheckReport }): ReactNode {
  return (
    <>
      {report.audit && report.verdicts !== 0 && <Audit key={report.data.checksum} cell={cell} report={report} />}
      <Tiles figures={headlineFigures(report)} />
      <Findings label="Findings" findings={report.findings} />
      <details className="drawer">
        <summary>Every criterion and probe</summary>
        <DataTable label="Criteria" rows={criterionRows(report)} />
        <DataTable label="Probes" rows={probeRows(report)} />
        <ul className="quiet">
          {describeProbes(report).map((line) => (
            <li key={line}>{line}</li>
          ))}
        </ul>
      </details>
      {report.formulas && (
        <details className="drawer">
          <summary>The score’s formula</summary>
          <Formulas cell={cell} formulas={report.formulas} />
        </details>
      )}
    </>
  );
}

/** Once a model has been chosen, either view is a click away. */
function JudgeSwitch({ cell }: { cell: CheckCell }): ReactNode {
  const { settings } = byModel(cell) ? cell.state.spec : (byModelOf(cell).shown.snapshot?.spec ?? {});
  const model = settings?.verifier;
  const choose = (part: string): void =>
    cell.change({ settings: { ...cell.state.spec.settings, verifier: (part === 'model' && model) || 'rules' } });
  return (
    model && (
      <Segmented
        label="Judge"
        value={byModel(cell) ? 'model' : 'rules'}
        options={{ rules: 'Rules, on every answer', model: 'With the model, on a sample' }}
        onChange={choose}
      />
    )
  );
}

export function View({ cell }: { cell: CheckCell }): ReactNode {
  const { spec, data } = useCell(cell);
  const check = checkOf(cell);
  if (byRecord(cell) || (!data && check.result?.figures.recordedBy))
    return (
      <CellFrame
        cell={cell}
        kind="Rubric check"
        title="Which criteria are wasted?"
        status={<Computed backend={check.result?.backend} />}
      >
        <NoData cell={cell} />
        <RecordedCheck cell={cell} />
      </CellFrame>
    );

  const ready = hasSubject(cell);
  const shown =
    (ready || (!data && spec.criteria.length > 0)) && !check.result?.figures.recordedBy ? check.result : undefined;
  const report = check.fresh;
  // Until a model has given scores, what the rules found stays on show.
  const byRules = byModel(cell) && !shown?.figures.scoredAnswers ? byRulesOf(cell).fresh : undefined;
  const unjudged = (spec.criteria.length > 0 ? spec.criteria : (report?.criteria ?? [])).filter(
    ({ rule }) => !rule,
  ).length;
  const answered = data?.summary.responses !== 0;

  return (
    <CellFrame
      cell={cell}
      kind="Rubric check"
      title="Will this rubric saturate or be gamed?"
      status={<Computed backend={shown?.backend} />}
    >
      <NoData cell={cell} />
      <Misfit data={data} needed="pool" />
      <RowRubrics cell={cell} />
      <RubricEditor cell={cell} report={byRules ?? report ?? (check.activity.cancel && shown?.figures)} />
      {ready && answered && unjudged > 0 && !byModel(cell) && <ModelOffer cell={cell} unjudged={unjudged} />}
      {(ready || shown) && (
        <Stage
          output={check}
          title="Without training"
          about={shown ? describeSample(shown.figures) : 'How the rubric scores the answers as they are.'}
          action="Run the check"
        >
          <JudgeSwitch cell={cell} />
          {shown && <Results cell={cell} report={shown.figures} />}
          {byRules && byRules.scoredAnswers > 0 && (
            <section className="stack" aria-label="By rules alone">
              <p className="quiet">
                Until the model has given scores, these are by rules alone: {describeSample(byRules)}
              </p>
              <Results cell={cell} report={byRules} />
            </section>
          )}
          {ready && (!answered || (report?.grouped === false && report.meanScore !== null)) && (
            <SampleOffer cell={cell} />
          )}
          <SampleOutcome cell={cell} />
          {byModel(cell) && <ServerUsageLine />}
        </Stage>
      )}
      {(ready || shown) && answered && <RedTeam cell={cell} />}
      {(ready || shown) && answered && <Training cell={cell} />}
      {(ready || shown) && answered && spec.criteria.length > 0 && <Repair cell={cell} />}
      {Boolean(report?.audit && report.verdicts) && <PromptRepair cell={cell} />}
      {ready && <Exports cell={cell} />}
      {ready && (
        <CheckSettings
          cell={cell}
          schema={CHECK_SETTINGS}
          note="Rules check the rubric again after every change. A model, the red team, training and repair wait for a click."
        />
      )}
    </CellFrame>
  );
}
