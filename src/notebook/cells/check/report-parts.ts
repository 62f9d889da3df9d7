import { isEqual } from 'es-toolkit';
import type { Reports } from '../../../analysis/export/reports.meta';
import { editNumbers } from '../../../analysis/repair/text.meta';
import {
  acceptedKinds,
  checkOf,
  isMade,
  promptRepairOf,
  redTeamOf,
  repairOf,
  rubricWithout,
  trainingOf,
  type CheckCell,
} from './checking';

/** What goes into the HTML report. Training that only accepted edits have outdated stays, and says which it had. */
export function reportParts(cell: CheckCell): Omit<Reports, 'title'> {
  const [training, repair] = [trainingOf(cell), repairOf(cell)];
  const edits = repair.fresh?.edits ?? [];
  const { snapshot } = training.shown;
  const trainedOn = snapshot?.spec ?? { criteria: [] };
  const { spec } = cell.state;
  const overlooked = snapshot && isEqual(rubricWithout(trainedOn, edits), rubricWithout(spec, edits));
  const byPrompt = promptRepairOf(cell).fresh;
  const stale = {
    training: overlooked
      ? training.outdated(snapshot) || training.changedInput(snapshot, { ...spec, criteria: trainedOn.criteria })
      : training.shown.stale,
    repair: repair.shown.stale,
    'red team': redTeamOf(cell).shown.stale,
  };
  return {
    check: checkOf(cell).fresh,
    redTeam: redTeamOf(cell).fresh,
    training: stale.training ? undefined : training.result?.figures,
    repair: repair.fresh,
    promptRepair: byPrompt && { report: byPrompt, accepted: acceptedKinds(cell, byPrompt) },
    accepted: editNumbers(edits, (edit) => isMade(spec, edit)),
    trainedWith: editNumbers(edits, (edit) => isMade(trainedOn, edit)),
    leftOut: Object.entries(stale).flatMap(([part, why]) =>
      why ? `The ${part} is left out, because ${why} since it was computed.` : [],
    ),
  };
}
