import type { Queue } from '../src/analysis/agreement/queue';
import type { AgreementSpec, QueueSpec } from '../src/analysis/agreement/report.meta';
import type { Job } from '../src/core/job';
import { recent } from '../src/core/memo';
import type { Log } from '../src/data/logs/log';
import { dataOf, type DataInput } from './pool';

const queues = recent<Queue>(1);

const logOf = async (data: DataInput, job: Job): Promise<Log> =>
  (await import('../src/analysis/agreement/steps')).judgedLog(await dataOf(data, job));

export const agreementHandlers = {
  async agreement({ data, spec }: { data: DataInput; spec: AgreementSpec }, job: Job) {
    const { abridged, reportAgreement } = await import('../src/analysis/agreement/agreement');
    return abridged(await reportAgreement(await logOf(data, job), spec, job));
  },
  async agreementQueue({ data, spec, position }: { data: DataInput; spec: QueueSpec; position?: number }, job: Job) {
    const { buildQueue, readQueue } = await import('../src/analysis/agreement/queue');
    const queue = await queues(JSON.stringify([data.key, spec]), async () => buildQueue(await logOf(data, job), spec));
    return readQueue(queue, position);
  },
  exportVerdicts: async (input: { data: DataInput; userJudge: AgreementSpec['own']; whole: boolean }, job: Job) =>
    (await import('../src/analysis/agreement/export')).exportVerdicts(
      await logOf(input.data, job),
      input.userJudge,
      input.whole,
      job,
    ),
};
