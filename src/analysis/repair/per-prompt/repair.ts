import { mapValues } from 'es-toolkit';
import { partOf, type Job } from '../../../core/job';
import { perObject } from '../../../core/memo';
import { resolveSettings } from '../../../core/settings';
import type { FileBytes } from '../../../data/logs/bytes';
import { modelCalledBy, PROPOSERS } from '../../../models/kinds.meta';
import type { Services } from '../../../models/services';
import { hasWeakJudge, withTestedJudges } from '../../../models/tested-judges';
import { isConstant } from '../../check/audit/audit.meta';
import { diagnose } from '../../check/audit/diagnose';
import type { Audit } from '../../check/audit/evidence';
import { promptVerdicts } from '../../check/audit/prompt-verdicts';
import type { AuditTable } from '../../check/audit/table';
import { CHECK_SETTINGS } from '../../check/settings.meta';
import type { CheckSpec } from '../../check/setup';
import { adjustments, outcomesOf, pauses, type Edit, type Outcome } from './edits';
import { measureHeldOut } from './held-out';
import { EDIT_KINDS, type EditKind, type PromptRepairReport, type Rewording } from './report.meta';
import { reword } from './reword';
import { writeBack, type Repaired } from './write-back';

/** Pausing and merging are not recommended where they keep less of the order than this. */
const ENOUGH_ORDER = 0.9;

const latestEdits = perObject<AuditTable, { pauseAfter?: number; edits: Edit[] }>(() => ({ edits: [] }));

/** Every edit on offer, chosen on all of each prompt's answers. */
function editsOf({ table }: Audit, pauseAfter: number, rewordings: Rewording[]): Edit[] {
  const latest = latestEdits(table);
  if (latest.pauseAfter !== pauseAfter) {
    Object.assign(latest, { pauseAfter, edits: [] });
    for (const verdicts of promptVerdicts(table.log, table.counted)) {
      const { criteria } = verdicts;
      for (const edit of pauses(criteria, pauseAfter)) latest.edits.push(edit);
      for (const edit of adjustments(criteria, diagnose(table.log, verdicts), pauseAfter)) latest.edits.push(edit);
    }
  }
  const reworded = rewordings.flatMap(({ criterion, parts }): Edit[] =>
    parts.length > 0
      ? [{ kind: 'reword', criterion, weight: table.weight[criterion], parts: parts.map(({ text }) => text) }]
      : [],
  );
  return [...latest.edits, ...reworded];
}

/** What the edits of some kinds make of each criterion that they touch. */
export const outcomesIn = (
  audit: Audit,
  { pauseAfter, rewordings }: PromptRepairReport,
  kinds: EditKind[],
): Map<number, Outcome> => outcomesOf(editsOf(audit, pauseAfter, rewordings), kinds);

/** The data set with the accepted edits made. `into` is a file of rubrics that is not among the data's own `files`. */
export function repairedData(
  audit: Audit,
  report: PromptRepairReport,
  accepted: EditKind[],
  files: FileBytes[],
  into?: FileBytes,
): Promise<Repaired> {
  return writeBack(audit, outcomesIn(audit, report, accepted), files, into);
}

/** The part of a repair that calls a model, if the settings name one. */
export async function rewordingsOf(audit: Audit, { settings }: CheckSpec, services: Services): Promise<Rewording[]> {
  const { proposer, rewrites, allowWeakJudge } = resolveSettings(CHECK_SETTINGS, settings);
  const role = modelCalledBy(PROPOSERS[proposer]);
  // The model also judges the answers by what it has written.
  const tested = withTestedJudges(services, { verifier: proposer, allowWeakJudge });
  return role ? reword(audit, tested.language(role), rewrites) : [];
}

export async function repairPrompts(
  audit: Audit,
  spec: CheckSpec,
  services: Services,
  job: Job,
): Promise<PromptRepairReport> {
  const { table } = audit;
  const { pauseAfter } = resolveSettings(CHECK_SETTINGS, spec.settings);
  const heldOut = await measureHeldOut(audit, pauseAfter, spec.seed, partOf(job, 0, 0.8));
  const tested = withTestedJudges(services, { ...spec.settings, verifier: spec.settings.proposer });
  const rewordings = await rewordingsOf(audit, spec, tested);
  const counts = mapValues(EDIT_KINDS, () => 0);
  for (const { kind } of editsOf(audit, pauseAfter, rewordings)) counts[kind]++;

  const helps = (kind: EditKind): boolean => {
    if (kind === 'reword') return true;
    const { orderKept, accuracyGain: gain } = heldOut.with[kind];
    if (kind !== 'reweight') return (orderKept?.mean ?? 1) >= ENOUGH_ORDER;
    return gain !== null && gain.mean > (gain.margin ?? Infinity);
  };
  let tooFew = 0;
  for (let index = 0; index < table.size; index++)
    if (isConstant(table.statusOf(index)) && table.answers[index] < pauseAfter) tooFew++;
  return {
    pauseAfter,
    criteria: table.size,
    tooFew,
    edits: mapValues(counts, (criteria, kind) => ({ criteria, recommended: criteria > 0 && helps(kind) })),
    rewordings,
    heldOut,
    ...((audit.weakJudge || hasWeakJudge(tested)) && { weakJudge: true }),
  };
}
