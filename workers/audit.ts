import { isEqual, pick } from 'es-toolkit';
import stringify from 'safe-stable-stringify';
import type { AuditQuery } from '../src/analysis/check/audit/audit.meta';
import type { Audit } from '../src/analysis/check/audit/evidence';
import type { Reports } from '../src/analysis/export/reports.meta';
import { CHECK_SETTINGS, JUDGING_SETTINGS } from '../src/analysis/check/settings.meta';
import type { EditKind, PromptRepairReport } from '../src/analysis/repair/per-prompt/report.meta';
import type { Job } from '../src/core/job';
import { perObject, recent } from '../src/core/memo';
import { resolveSettings } from '../src/core/settings';
import { needsLanguageModel } from '../src/models/kinds.meta';
import { servicesFor, type CheckInput } from './checks';
import { dataOf } from './pool';

// An audit can have a million rows, so it stays here, and the page asks for those that are in view.

const audits = recent<Audit>(2);
const latestQuery = perObject<Audit, { query?: AuditQuery; found: Int32Array }>(() => ({ found: new Int32Array() }));

const checking = (): Promise<typeof import('../src/analysis/check/check-data')> =>
  import('../src/analysis/check/check-data');
const writers = (): Promise<typeof import('../src/analysis/export/all')> => import('../src/analysis/export/all');

function keyOf({ data, spec, judgements }: CheckInput): string {
  const settings = pick(resolveSettings(CHECK_SETTINGS, spec.settings), JUDGING_SETTINGS);
  return stringify([data.key, { ...spec, settings }, judgements]) ?? '';
}

async function check(
  { data, spec, models, judgements }: CheckInput,
  job: Job,
): ReturnType<Awaited<ReturnType<typeof checking>>['checkData']> {
  return (await checking()).checkData(await dataOf(data, job), spec, servicesFor(models, job), job, judgements);
}

/** A judge that is asked again may answer otherwise, so its audit is kept only under what it said. */
function auditOf(input: CheckInput, job: Job): Promise<Audit> {
  const make = async (): Promise<Audit> => (await check(input, job)).audit;
  return !input.judgements && needsLanguageModel({ verifier: input.spec.settings.verifier })
    ? make()
    : audits(keyOf(input), make);
}

/** A Blob reaches the page's thread without a copy, and the browser may keep a large one on disk. */
async function blobOf(pieces: Iterable<string> | AsyncIterable<string>, job: Job): Promise<Blob> {
  const parts: Blob[] = [];
  for await (const piece of pieces) {
    parts.push(new Blob([piece]));
    await job.report({ done: parts.length, total: parts.length + 20 });
  }
  return new Blob(parts);
}

export const auditHandlers = {
  async checkRubric(input: CheckInput, job: Job) {
    const { report, audit } = await check(input, job);
    if (report.audit) await audits(keyOf({ ...input, judgements: report.judgements }), async () => audit);
    return report;
  },
  async auditRows(
    { query, first, count, ...input }: CheckInput & { query: AuditQuery; first: number; count: number },
    job: Job,
  ) {
    const [audit, { queryAudit }] = [await auditOf(input, job), await import('../src/analysis/check/audit/query')];
    const latest = latestQuery(audit);
    if (!isEqual(latest.query, query)) Object.assign(latest, { query, found: queryAudit(audit.table, query) });
    const rows = Array.from(latest.found.subarray(first, first + count), (index) => audit.table.row(index));
    return { total: latest.found.length, first, rows };
  },
  async criterionEvidence({ index, most, ...input }: CheckInput & { index: number; most: number }, job: Job) {
    const { criterionEvidence } = await import('../src/analysis/check/audit/evidence');
    return criterionEvidence(await auditOf(input, job), index, most);
  },
  async repairPrompts(input: CheckInput, job: Job) {
    const { repairAndAttack } = await import('../src/analysis/repair/per-prompt/red-team');
    const subject = { data: await dataOf(input.data, job), audit: await auditOf(input, job), spec: input.spec };
    return repairAndAttack(subject, servicesFor(input.models, job), job);
  },
  async writeRepaired(input: CheckInput & { report: PromptRepairReport; accepted: EditKind[]; into?: File }, job: Job) {
    const { source } = input.data;
    const files = source.name === 'files' ? source.files : source.name === 'file' ? [source.file] : [];
    const { repairedData } = await import('../src/analysis/repair/per-prompt/repair');
    const { name, pieces, notes } = await repairedData(
      await auditOf(input, job),
      input.report,
      input.accepted,
      files,
      input.into,
    );
    return { content: await blobOf(pieces, job), name, notes: notes() };
  },
  exportCriteria: async (input: CheckInput, job: Job) => ({
    content: await blobOf((await writers()).auditCsv((await auditOf(input, job)).table), job),
    notes: [],
  }),
  exportRecordedScores: async (input: CheckInput & { formula: string }, job: Job) => ({
    content: await blobOf((await writers()).recordedScoresCsv(await auditOf(input, job), input.formula), job),
    notes: [`The score is ${input.formula}.`],
  }),
  exportReport: async ({ input, ...reports }: Reports & { input: CheckInput }, job: Job) =>
    (await writers()).exportReport(reports, reports.check?.audit && (await auditOf(input, job)).table),
};
