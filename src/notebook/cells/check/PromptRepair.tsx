import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { createStore, useStore, type StoreApi } from 'zustand';
import {
  describeAttackOnRepair,
  describePromptRepair,
  describeRewording,
  EDIT_KINDS,
  RECORDED_ONLY,
  repairLines,
  type EditKind,
} from '../../../analysis/repair/per-prompt/report.meta';
import { beforeAndAfterRows } from '../../../analysis/repair/text.meta';
import { perObject } from '../../../core/memo';
import { FilePicker } from '../../controls/DropZone';
import { Notice } from '../../controls/Notice';
import { saveFile } from '../../controls/SaveFile';
import { callLab, defineAction } from '../../open/call';
import { useCell } from '../../open/cell';
import { useSetup } from '../../stores/models';
import { Status } from '../lifecycle/Status';
import {
  acceptedKinds,
  checkOf,
  promptRepairOf,
  settingsOf,
  shownInput,
  type CheckCell,
  type CheckCellSpec,
} from './checking';
import { SetUp } from './ModelOffer';
import { AfterRepair, JudgeOffer } from './RedTeam';
import { Stage } from './Stage';

/** The file that was chosen to take the edits, if one was, and what the last saving had to say. */
const savingIn = perObject<CheckCell, StoreApi<{ into?: File; notes: string[] }>>(() =>
  createStore(() => ({ notes: [] })),
);

export const repairedDataOf = defineAction<CheckCellSpec>({
  async compute(cell, options): Promise<undefined> {
    const [report, check] = [promptRepairOf(cell).fresh, checkOf(cell).fresh];
    if (!report || !check) throw new Error('Run the check and look for repairs first.');
    const input = {
      ...shownInput(cell, check),
      report,
      accepted: acceptedKinds(cell, report),
      into: savingIn(cell).getState().into,
    };
    const { content, name, notes } = await callLab('writeRepaired', input, options);
    saveFile(new File([content], name));
    savingIn(cell).setState({ notes: [`Saved as ${name}.`, ...notes] });
  },
});

/** The cost is shown, and waits for approval, before the model is called. */
function RewordOffer({ cell }: { cell: CheckCell }): ReactNode {
  const { server, llm } = useSetup();
  if (!server && !llm) return <SetUp cell={cell} label="Set up a model" />;
  const ask = (): void => {
    const { settings } = cell.state.spec;
    cell.change({ settings: { ...settings, proposer: server ? 'server' : 'llm' }, accepted: undefined });
    void promptRepairOf(cell).run();
  };
  return (
    <button type="button" onClick={ask}>
      Ask {server?.model ?? llm?.name}…
    </button>
  );
}

export function PromptRepair({ cell }: { cell: CheckCell }): ReactNode {
  const { spec } = useCell(cell);
  const { notes } = useStore(savingIn(cell));
  const [output, saving] = [promptRepairOf(cell), repairedDataOf(cell)];
  const report = output.result?.figures;
  const accepted = report ? acceptedKinds(cell, report) : [];
  const { columns = [], lines = [] } = report ? repairLines(report) : {};
  const toggle = (kind: EditKind): void =>
    cell.change({
      accepted: accepted.includes(kind) ? accepted.filter((other) => other !== kind) : [...accepted, kind],
    });
  const save = (into?: File): void => {
    savingIn(cell).setState({ into, notes: [] });
    void saving.run();
  };
  return (
    <Stage
      output={output}
      title="Repair"
      about="Pause the criteria that never vary, merge duplicates and reweight. Each edit is tried on answers that had no part in choosing it, and nothing is deleted."
      action="Look for repairs"
    >
      {report && <p data-testid="repair-summary">{describePromptRepair(report, accepted)}</p>}
      {report && (
        <div className="scroll">
          <table className="prompt-edits" aria-label="Edits">
            <thead>
              <tr>
                {['Edit', ...columns].map((name) => (
                  <th key={name}>{name}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {lines.map(({ label, kind, cells }) => (
                <tr key={label} className={kind ? '' : 'baseline'}>
                  <th>
                    {kind ? (
                      <label>
                        <input
                          type="checkbox"
                          checked={accepted.includes(kind)}
                          disabled={report.edits[kind].criteria === 0}
                          onChange={() => toggle(kind)}
                        />
                        <span>
                          {label} <small>{EDIT_KINDS[kind].help}</small>
                        </span>
                      </label>
                    ) : (
                      label
                    )}
                  </th>
                  {kind === 'reword' && settingsOf(spec).proposer === 'none' ? (
                    <td colSpan={cells.length}>
                      <RewordOffer cell={cell} />
                    </td>
                  ) : (
                    cells.map((figure, i) => <td key={i}>{figure}</td>)
                  )}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      {report && report.rewordings.length > 0 && (
        <ul className="rewordings" aria-label="Rewordings" tabIndex={0}>
          {report.rewordings.map((rewording) => (
            <li key={rewording.criterion}>{describeRewording(rewording)}</li>
          ))}
        </ul>
      )}
      {output.fresh && accepted.length > 0 && (
        <div className="row">
          <button type="button" className="primary" disabled={Boolean(saving.activity.cancel)} onClick={() => save()}>
            <Download />
            Save the repaired data set
          </button>
          <FilePicker label="Repair a copy of my rubric file…" onFiles={([file]) => save(file)} />
        </div>
      )}
      <Status output={saving} />
      <Notice>{notes.join(' ')}</Notice>
      {report?.redTeam && (
        <AfterRepair
          about={describeAttackOnRepair(report)}
          rows={beforeAndAfterRows(report.redTeam)}
          report={report.redTeam.after}
        />
      )}
      {report?.noRedTeam === RECORDED_ONLY ? (
        <JudgeOffer cell={cell} why={RECORDED_ONLY} action="Attack the repair" run={() => output.run()} />
      ) : (
        report?.noRedTeam && <p className="quiet">{describeAttackOnRepair(report)}</p>
      )}
    </Stage>
  );
}
