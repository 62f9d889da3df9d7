import type { CheckReport, TrainingReport } from '../check/report.meta';
import type { RedTeamReport } from '../red-team/report.meta';
import type { EditKind, PromptRepairReport } from '../repair/per-prompt/report.meta';
import type { RepairReport } from '../repair/report.meta';

/** The parts of the HTML report. */
export interface Reports {
  title: string;
  check?: CheckReport;
  redTeam?: RedTeamReport;
  training?: TrainingReport;
  repair?: RepairReport;
  promptRepair?: { report: PromptRepairReport; accepted: EditKind[] };
  /** The numbers of the repair's edits that the rubric now has, and that it had in `training`. */
  accepted?: number[];
  trainedWith?: number[];
  /** Why a part that was computed is missing, a sentence each. */
  leftOut?: string[];
}
