import { reportAgreement } from '../analysis/agreement/agreement';
import { exportVerdicts } from '../analysis/agreement/export';
import { buildQueue } from '../analysis/agreement/queue';
import { queryAudit } from '../analysis/check/audit/query';
import { checkRecorded } from '../analysis/check/audit/recorded';
import { auditCsv } from '../analysis/export/all';
import { monitor } from '../analysis/monitor/monitor';
import { timelineOf } from '../analysis/monitor/timeline';
import { EDIT_KIND_NAMES } from '../analysis/repair/per-prompt/report.meta';
import { repairedData, repairPrompts } from '../analysis/repair/per-prompt/repair';
import type { Job } from '../core/job';
import { trainingData } from '../data/convert';
import { dataAs, readData, type Data } from '../data/sources';
import { NO_SERVICES } from '../models/services';
import { generatedLog } from './inputs';

/** Does a feature's work, and notes its time under the feature's name. */
export type Timed = <Result>(feature: string, work: () => Promise<Result>) => Promise<Result>;

async function lengthOf(pieces: Iterable<string> | AsyncIterable<string>): Promise<number> {
  let length = 0;
  for await (const piece of pieces) length += piece.length;
  return length;
}

/** What is done with the log of a real run. Gives the log as the pool that a method trains on. */
export async function timeLogFeatures(timed: Timed, prompts: number, job: Job): Promise<Data> {
  const file = generatedLog(prompts);
  const data = dataAs(await timed('Open a log', () => readData({ name: 'files', files: [file] }, job)), ['log']);
  const { log } = data;
  await timed('Monitor', () => monitor(timelineOf(log), job));
  const { audit } = await timed('Audit of recorded verdicts', () => checkRecorded(data, { formula: 'auto' }, job));
  await timed('Search and export the audit', async () => {
    queryAudit(audit.table, { search: 'says' });
    return lengthOf(auditCsv(audit.table));
  });
  const report = await timed('Repair of each prompt’s rubric', () =>
    repairPrompts(audit, { seed: 0, settings: {} }, NO_SERVICES, job),
  );
  await timed('Write the repaired data', async () =>
    lengthOf((await repairedData(audit, report, EDIT_KIND_NAMES, [file])).pieces),
  );
  await timed('Judge agreement', () => reportAgreement(log, { settings: {} }, job));
  await timed('Queue of disagreements', async () => buildQueue(log, { settings: {}, judge: 'model', scope: {} }));
  await timed('Export the verdicts', () => exportVerdicts(log, undefined, true, job));
  return timed('A log as a pool', () => trainingData(data, job));
}
