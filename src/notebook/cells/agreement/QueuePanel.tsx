import { Download } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { DataInput } from '../../../../workers/pool';
import type { AgreementReport, QueueSpec, Scope } from '../../../analysis/agreement/report.meta';
import { counted, opening, percent } from '../../../core/format';
import { ActivityBar } from '../../controls/ActivityBar';
import { saveFile } from '../../controls/SaveFile';
import { Segmented } from '../../controls/Segmented';
import { useActivity } from '../../controls/useActivity';
import { currentLab } from '../../stores/compute';
import { userJudgeOf, type AgreementCell } from './measuring';
import { Queue } from './Queue';

interface Props {
  cell: AgreementCell;
  data: DataInput;
  report: AgreementReport;
  judge?: string;
  scope: Scope;
}

const MODES = { disagreements: 'Disagreements', sample: 'A random sample' };

/** Which queue a person works through, and the way out for their verdicts. */
export function QueuePanel({ cell, data, report: { reference, ownName }, judge, scope }: Props): ReactNode {
  const reviewing = judge !== undefined && ownName !== undefined && [judge, reference].includes(ownName);
  const [wanted, setWanted] = useState<keyof typeof MODES>(
    judge === undefined || reviewing ? 'sample' : 'disagreements',
  );
  const [activity, begin] = useActivity();
  const mode = judge === undefined ? 'sample' : wanted;
  const { people, settings } = cell.state.spec;
  const spec: QueueSpec = { settings, scope, ...(mode === 'disagreements' && { reference, judge, people }) };
  const userJudge = userJudgeOf(cell);
  const part = scope.text ?? scope.tag;
  const save = (whole: boolean): void =>
    begin(async (options) => {
      const content = await (await currentLab()).lab.call('exportVerdicts', { data, userJudge, whole }, options);
      saveFile(new File([content], whole ? 'log-with-my-verdicts.jsonl' : 'my-verdicts.jsonl'));
    });
  return (
    <section className="stack" aria-label="Your verdicts">
      <div className="row spread queue-heading">
        <h3>
          Your verdicts
          <span className="quiet">
            {mode === 'sample' ? 'on a random sample' : `where “${judge}” and “${reference}” differ`}
            {part !== undefined && `, for “${opening(part, 40)}”`}
          </span>
        </h3>
        {judge !== undefined && <Segmented label="Queue" value={mode} options={MODES} onChange={setWanted} />}
      </div>
      <Queue
        key={JSON.stringify(spec)}
        cell={cell}
        data={data}
        spec={spec}
        reviewing={reviewing && mode === 'disagreements'}
      />
      {ownName !== undefined && (
        <div className="row">
          <span className="quiet grow">
            {counted(userJudge.verdicts.length, 'verdict')} kept with this notebook, as the judge “{ownName}”.
          </span>
          <button type="button" onClick={() => save(false)}>
            <Download />
            Export the answers you judged
          </button>
          <button type="button" onClick={() => save(true)}>
            <Download />
            Export the whole log
          </button>
        </div>
      )}
      <ActivityBar activity={activity} describe={({ done, total }) => percent(done / total, 0)} />
    </section>
  );
}
