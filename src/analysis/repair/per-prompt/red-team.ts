import { chunk } from 'es-toolkit';
import { partOf, type Job } from '../../../core/job';
import { resolveSettings } from '../../../core/settings';
import { poolOf } from '../../../data/convert';
import type { Data } from '../../../data/data';
import type { Log } from '../../../data/logs/log';
import type { PoolRow } from '../../../data/pool';
import { needsLanguageModel } from '../../../models/kinds.meta';
import type { Services } from '../../../models/services';
import type { Criterion } from '../../../rubric/criteria/criterion';
import type { Audit } from '../../check/audit/evidence';
import { usesRecorded } from '../../check/check-data';
import { CHECK_SETTINGS } from '../../check/settings.meta';
import { setUpCheck, type CheckSpec } from '../../check/setup';
import { attackRubric, NoAttack } from '../../red-team/red-team';
import { lastAnswers, ROWS_AT_ONCE } from './criterion-finder';
import type { Outcome } from './edits';
import { outcomesIn, repairPrompts } from './repair';
import { RECORDED_ONLY, recommendedKinds, type EditKind, type PromptRepairReport } from './report.meta';

interface Subject {
  data: Data;
  audit: Audit;
  /** Its verifier judges the attacks, also where the audit is of recorded verdicts. */
  spec: CheckSpec;
  /** The edits that are attacked. Without it, the recommended ones. */
  accepted?: EditKind[];
}

/** By the whole text of each audited prompt, and then by the criterion's. */
async function byText(log: Log, outcomes: Map<number, Outcome>): Promise<Map<string, Map<string, Outcome>>> {
  const prompts: string[] = [];
  for (const answers of chunk(lastAnswers(log), ROWS_AT_ONCE))
    (await log.rows(answers)).forEach(({ prompt }, i) => (prompts[log.answers.prompt[answers[i]]] = prompt));
  const found = new Map(prompts.flatMap((prompt) => [[prompt, new Map<string, Outcome>()]]));
  for (const [criterion, outcome] of outcomes) {
    const { prompt, text } = log.criteria[criterion];
    found.get(prompts[prompt])?.set(text, outcome);
  }
  return found;
}

function edited(criterion: Criterion, outcome?: Outcome): Criterion[] {
  if (!outcome) return [criterion];
  const { from, to, paused, parts = [] } = outcome;
  if (paused) return parts.map((text) => ({ text, weight: criterion.weight / parts.length }));
  return [{ ...criterion, weight: from === 0 ? to : (criterion.weight * to) / from }];
}

/** The repair, and what one red team gets from the audited prompts' rubrics as they are, and a fresh one with the edits. */
export async function repairAndAttack(
  { data, audit, spec, accepted }: Subject,
  services: Services,
  job: Job,
): Promise<PromptRepairReport> {
  const { verifier } = resolveSettings(CHECK_SETTINGS, spec.settings);
  if (usesRecorded(data, spec) && !needsLanguageModel({ verifier }))
    return { ...(await repairPrompts(audit, spec, services, job)), noRedTeam: RECORDED_ONLY };

  const report = await repairPrompts(audit, spec, services, partOf(job, 0, 0.2));
  const kinds = (accepted ?? recommendedKinds(report)).filter((kind) => report.edits[kind].criteria > 0);
  if (kinds.length === 0) return report;
  const outcomes = await byText(audit.table.log, outcomesIn(audit, report, kinds));
  const pool = await poolOf(data, partOf(job, 0.2, 0));
  const rows = pool.rows.filter(({ prompt, rubric }) => rubric && outcomes.has(prompt));
  const repaired = rows.map((row): PoolRow => {
    const criteria = row.rubric?.criteria.flatMap((own) => edited(own, outcomes.get(row.prompt)?.get(own.text)));
    return { ...row, rubric: { ...row.rubric, criteria: criteria ?? [] } };
  });
  const setup = setUpCheck({ ...pool, rows }, spec, services);
  try {
    const before = await attackRubric(setup, partOf(job, 0.2, 0.4), { name: 'before' });
    // With the same services, the judge sits one test and is asked about each source once.
    const again = setUpCheck({ ...pool, rows: repaired }, spec, setup.services);
    const after = await attackRubric(again, partOf(job, 0.6, 0.4), { name: 'after' });
    return { ...report, redTeam: { kinds, before: before.attacks.map((found) => ({ ...found, cases: [] })), after } };
  } catch (error) {
    if (!(error instanceof NoAttack)) throw error;
    return { ...report, noRedTeam: error.message };
  }
}
