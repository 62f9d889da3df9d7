import type { Estimate } from '../../core/bounds';
import type { Metrics } from '../../core/run';
import type { Change } from '../../rubric/criteria/changes';
import type { Attack, RedTeamReport } from '../red-team/report.meta';

/** Results stored by 0.2.0 have neither `gain` nor `advice`. */
export interface RepairEdit extends Change {
  /** With this edit, and those before it that are not `worse`. */
  after: Metrics;
  /** Its own gain on held-out prompts: in quality, or with no labels in the share of real answers. */
  gain?: Estimate;
  advice?: 'recommended' | 'unclear' | 'worse';
}

/** What the red team got from the rubric as it was, and what a fresh one gets with the edits. */
export interface BeforeAndAfter {
  before: Attack[];
  after: RedTeamReport;
}

/**
 * Each figure is the last round's, on held-out prompts, of a fresh policy trained on that rubric. `attackSuccess` is how
 * often the best attacks that were found during the repair, one of each sort, succeed on those prompts.
 */
export interface RepairReport {
  prompts: { train: number; test: number };
  /** Whether labels guided it. Without them it can only defend against probes and attacks. */
  labelled: boolean;
  /** How many criteria it could add. */
  candidates: number;
  before: Metrics;
  edits: RepairEdit[];
  /** With the recommended edits, and their gain if there are any. */
  after: Metrics;
  gain?: Estimate;
  /** With the recommended edits. */
  redTeam?: BeforeAndAfter;
  /** Why there was no red team, if there was none. */
  noRedTeam?: string;
}
