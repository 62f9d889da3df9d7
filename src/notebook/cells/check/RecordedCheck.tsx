import type { ReactNode } from 'react';
import { AUDIT_SETTINGS } from '../../../analysis/check/settings.meta';
import { describeSample } from '../../../analysis/check/text.meta';
import { useCell } from '../../open/cell';
import { RunButton, Status } from '../lifecycle/Status';
import { AddCriteria, useImporting } from './AddCriteria';
import { Audit } from './Audit';
import { checkOf, hasSubject, type CheckCell } from './checking';
import { CheckSettings } from './CheckSettings';
import { Exports } from './Exports';
import { Findings } from './Findings';
import { Formulas } from './Formulas';
import { PromptRepair } from './PromptRepair';
import { RedTeam } from './RedTeam';

function JudgeChoice({ cell }: { cell: CheckCell }): ReactNode {
  const { spec, data } = useCell(cell);
  const judges = data?.summary.log?.judges ?? [];
  if (judges.length < 2 && spec.judge === undefined) return null;
  return (
    <label className="field compact">
      Judge
      <select
        value={spec.judge === undefined ? -1 : judges.indexOf(spec.judge)}
        onChange={({ target }) => cell.change({ judge: judges[Number(target.value)] })}
      >
        <option value={-1}>The first listed</option>
        {judges.map((judge, i) => (
          <option key={judge} value={i}>
            {judge || 'Unnamed'}
          </option>
        ))}
      </select>
    </label>
  );
}

/** The cell's body on a log that holds its own verdicts. There is no rubric to write and no model to call. */
export function RecordedCheck({ cell }: { cell: CheckCell }): ReactNode {
  useCell(cell);
  const check = checkOf(cell);
  const report = check.result?.figures.recordedBy ? check.result.figures : undefined;
  const ready = hasSubject(cell);
  const importing = useImporting(cell);
  return (
    <>
      <div className="lead">
        <p className="quiet">{report ? describeSample(report) : 'Auditing the recorded verdicts.'}</p>
        <JudgeChoice cell={cell} />
        {ready && !check.activity.cancel && (!check.fresh || check.shown.madeBy) && (
          <RunButton output={check}>Run the audit</RunButton>
        )}
      </div>
      <Status output={check} />
      {report && <Audit key={report.data.checksum} cell={cell} report={report} />}
      {report && <PromptRepair cell={cell} />}
      {report?.formulas && (
        <section className="stack panel" aria-label="Scores">
          <h3>Scores</h3>
          <Formulas cell={cell} formulas={report.formulas} />
          <Findings label="Findings" findings={report.findings} />
        </section>
      )}
      {report && <RedTeam cell={cell} />}
      {ready && <Exports cell={cell} />}
      {ready && (
        <div>
          <details className="drawer">
            <summary>Check another rubric on these answers</summary>
            <AddCriteria cell={cell} empty importing={importing} />
          </details>
          <CheckSettings
            cell={cell}
            schema={AUDIT_SETTINGS}
            note="The audit follows every change. A repair waits for a click."
          />
        </div>
      )}
    </>
  );
}
