import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { createStore, useStore, type StoreApi } from 'zustand';
import type { CallOptions } from '../../../../workers/connection';
import type { LabHandlers } from '../../../../workers/lab.worker';
import type { InputOf } from '../../../../workers/protocol';
import { EXPORT_NAMES, EXPORTS, isOfTraining, type ExportNeeding } from '../../../analysis/export/formats.meta';
import { toJson } from '../../../core/json';
import { perObject } from '../../../core/memo';
import { SCORE_FORMULA } from '../../../rubric/scoring/scoring';
import { Notice } from '../../controls/Notice';
import { saveFile } from '../../controls/SaveFile';
import { callLab, defineAction, quoteCall } from '../../open/call';
import { useCell } from '../../open/cell';
import { Status } from '../lifecycle/Status';
import { byRecord, checkOf, settingsOf, shownInput, trainingOf, type CheckCell, type CheckCellSpec } from './checking';
import { reportParts } from './report-parts';

const TITLES = {
  criteria: { title: 'Criteria', suffix: 'criteria.csv', help: 'Every criterion with its status, as CSV' },
  ...EXPORTS,
};
type Offered = keyof typeof TITLES;

/** The chart has its own button for saving it as a picture. */
const OFFERED: Offered[] = ['criteria', ...EXPORT_NAMES.filter((name) => name !== 'svg')];
const RECORDED: Offered[] = ['html', 'criteria', 'scores', 'trl-dpo', 'trl-grpo', 'healthbench', 'promptfoo'];

/** The export that was last asked for, and what it has to say. */
const latestIn = perObject<CheckCell, StoreApi<{ name: Offered; notes: string[] }>>(() =>
  createStore(() => ({ name: 'html', notes: [] })),
);

function dataInput(cell: CheckCell, name: ExportNeeding<'scores' | 'rubrics'>): InputOf<LabHandlers, 'exportData'> {
  const { spec, ...input } = shownInput(cell, checkOf(cell).fresh);
  return {
    ...input,
    spec: byRecord(cell) ? { ...spec, settings: { ...spec.settings, verifier: 'recorded' } } : spec,
    name,
  };
}

function exported(
  cell: CheckCell,
  name: Offered,
  options: CallOptions,
): Promise<{ content: BlobPart; notes: string[] }> {
  const title = `Rubric check on ${cell.requireData().summary.title}`;
  const report = checkOf(cell).fresh;
  const input = shownInput(cell, report);
  if (name === 'html') return callLab('exportReport', { title, input, ...reportParts(cell) }, options);
  if (name === 'criteria') return callLab('exportCriteria', input, options);
  if (name === 'scores' && report?.recordedBy)
    return callLab('exportRecordedScores', { ...input, formula: report.formula }, options);
  if (!isOfTraining(name)) return callLab('exportData', dataInput(cell, name), options);
  const training = trainingOf(cell).fresh;
  if (!training) throw new Error('Train a policy first.');
  return callLab('exportTraining', { name, title, training }, options);
}

/** It gives a file, and no result. Scores need the judge wherever the check on show has not asked it. */
export const exportOf = defineAction<CheckCellSpec>({
  settings: (cell) => {
    const { name } = latestIn(cell).getState();
    const judges = name !== 'criteria' && EXPORTS[name].needs === 'scores' && !byRecord(cell);
    return judges ? [{ ...settingsOf(cell.state.spec), proposer: 'none', attacker: 'none' }] : [];
  },
  quote: (cell) => quoteCall('exportData', dataInput(cell, 'scores')),
  async compute(cell, options): Promise<undefined> {
    const { name } = latestIn(cell).getState();
    const stem = cell
      .requireData()
      .summary.title.replace(/\.\w+(\.gz)?$/, '')
      .replace(/[^\p{L}\p{N}]+/gu, '-');
    const { content, notes } = await exported(cell, name, options);
    saveFile(new File([content], `${stem}.${TITLES[name].suffix}`));
    latestIn(cell).setState({ notes: [`Saved as ${TITLES[name].title}.`, ...notes] });
  },
});

export function Exports({ cell }: { cell: CheckCell }): ReactNode {
  const { spec } = useCell(cell);
  const { notes } = useStore(latestIn(cell));
  const [output, training] = [exportOf(cell), trainingOf(cell)];
  const save = (name: Offered): Promise<void> => {
    latestIn(cell).setState({ name, notes: [] });
    return output.run();
  };
  const lacks = (name: Offered): string | false =>
    name !== 'criteria' && isOfTraining(name)
      ? !training.fresh && (training.result ? 'Train again first' : 'Train a policy first')
      : (name === 'html' || name === 'criteria') && !checkOf(cell).fresh && 'Run the check first';
  const item = (title: string, help: string, disabled: boolean, onClick: () => void): ReactNode => (
    <button key={title} type="button" disabled={disabled} onClick={onClick}>
      <Download />
      <span>
        {title} <small>{help}</small>
      </span>
    </button>
  );

  return (
    <section className="stack panel" aria-label="Export">
      <div>
        <h3>Export</h3>
        <p className="quiet" hidden={byRecord(cell)}>
          To train a large model on this rubric, save it and run <code>rubric-lab reward-server rubric.json</code>; TRL,
          verl and OpenRLHF call that through its adapters.
        </p>
      </div>
      <div className="exports">
        {!byRecord(cell) &&
          item('Rubric', 'With its rules, for the command line', spec.criteria.length === 0, () =>
            saveFile(new File([toJson({ formula: SCORE_FORMULA, criteria: spec.criteria }, 2)], 'rubric.json')),
          )}
        {(byRecord(cell) ? RECORDED : OFFERED).map((name) =>
          item(
            TITLES[name].title,
            lacks(name) || TITLES[name].help,
            Boolean(lacks(name) || output.activity.cancel),
            () => void save(name),
          ),
        )}
      </div>
      <Status output={output} />
      <Notice>{notes.join(' ')}</Notice>
    </section>
  );
}
