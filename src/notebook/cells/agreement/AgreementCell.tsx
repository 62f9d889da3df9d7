import { useState, type ReactNode } from 'react';
import { ALL_PEOPLE, type AgreementReport, type Scope } from '../../../analysis/agreement/report.meta';
import { AGREEMENT_CELL_SETTINGS } from '../../../analysis/agreement/settings.meta';
import { counted } from '../../../core/format';
import { resolveSettings } from '../../../core/settings';
import { Notice } from '../../controls/Notice';
import { changedValues, SettingsPanel } from '../../controls/SettingsPanel';
import { useCell } from '../../open/cell';
import { CellFrame } from '../CellFrame';
import { NoData } from '../data/NoData';
import { RunButton, Status } from '../lifecycle/Status';
import { Figures } from './Figures';
import { isCaughtUp, reportOf, type AgreementCell } from './measuring';
import { People } from './People';
import { QueuePanel } from './QueuePanel';
import './agreement.css';

export { figure, start } from './measuring';
export const outputs = [reportOf];

interface ChoiceProps {
  label: string;
  value: string;
  names: string[];
  onChange(name: string): void;
}

function JudgeChoice({ label, value, names, onChange }: ChoiceProps): ReactNode {
  return (
    <span className="field compact">
      {label}
      <select aria-label={label} value={value} onChange={(event) => onChange(event.target.value)}>
        {[...new Set([...names, value])].map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </select>
    </span>
  );
}

function Report({ cell, report }: { cell: AgreementCell; report: AgreementReport }): ReactNode {
  const { spec, data } = useCell(cell);
  const [scope, setScope] = useState<Scope>({});
  const { roster, judges, reference, ownName } = report;
  const judge = judges.find((one) => one.judge === spec.judge) ?? judges.at(0);
  const recorded = roster.filter(({ name }) => name !== ownName);
  const pooled = recorded.filter(({ person }) => person).length > 1 ? [ALL_PEOPLE] : [];
  // With one judge the queue comes first, so that it stays in place as the figures appear.
  const alone = recorded.length === 1;
  const queue = data && <QueuePanel cell={cell} data={data.input} report={report} judge={judge?.judge} scope={scope} />;
  return (
    <>
      {alone && (
        <p>
          This log has one judge, with {counted(recorded[0].verdicts, 'verdict')}. To measure it, judge a random sample
          yourself. The figures appear below, and become reliable at about 20 prompts.
        </p>
      )}
      {alone && queue}
      {roster.length > 1 && (
        <div className={`row wide ${alone ? 'panel' : ''}`}>
          {judge && (
            <JudgeChoice
              label="Judge"
              value={judge.judge}
              names={judges.map((one) => one.judge)}
              onChange={(name) => cell.change({ judge: name })}
            />
          )}
          <JudgeChoice
            label="Reference"
            value={reference}
            names={[...roster.map(({ name }) => name), ...pooled]}
            onChange={(name) => cell.change({ reference: name })}
          />
        </div>
      )}
      {judge && (
        <Figures
          report={report}
          judge={judge}
          scope={scope}
          onScope={setScope}
          onJudge={(name) => cell.change({ judge: name })}
        />
      )}
      {!alone && <div className="panel">{queue}</div>}
      <Notice>{report.notes.join(' ')}</Notice>
      <div>
        <People cell={cell} report={report} />
        <SettingsPanel
          schema={AGREEMENT_CELL_SETTINGS}
          values={resolveSettings(AGREEMENT_CELL_SETTINGS, spec.settings)}
          onChange={(values) => cell.change({ settings: changedValues(AGREEMENT_CELL_SETTINGS, values) })}
          note="Your verdicts are kept when these change."
        />
      </div>
    </>
  );
}

export function View({ cell }: { cell: AgreementCell }): ReactNode {
  const { data } = useCell(cell);
  const output = reportOf(cell);
  const { snapshot, stale } = output.shown;
  const report = snapshot && !output.changedData(snapshot) ? output.result?.figures : undefined;
  const busy = output.activity.cancel !== undefined;
  const behind = Boolean(stale) || !isCaughtUp(cell);
  return (
    <CellFrame
      cell={cell}
      kind="Agreement"
      title="Can the judge be trusted?"
      status={report && <span className="tag computed">{behind && output.ready ? 'Updating…' : 'Computed here'}</span>}
    >
      <NoData cell={cell} />
      {data && !output.ready && (
        <Notice>
          {data.summary.title} holds no verdicts. Choose a log of judged answers in the Data cell, such as LLM-Rubric,
          or drop your own. To test a language model against labels, add a Judge cell.
        </Notice>
      )}
      {output.ready && (!report || (!busy && (stale || output.activity.error))) && <Status output={output} />}
      {output.ready && !report && !busy && (
        <div className="row">
          <RunButton output={output}>Compare the judges</RunButton>
        </div>
      )}
      {report && <Report key={data?.input.key} cell={cell} report={report} />}
    </CellFrame>
  );
}
