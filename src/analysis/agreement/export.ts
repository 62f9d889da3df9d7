import { chunk, range } from 'es-toolkit';
import type { Job } from '../../core/job';
import { labRecord } from '../../data/logs/lab-rows';
import type { Log } from '../../data/logs/log';
import { withUserVerdicts } from './added-verdicts';
import type { AgreementSpec } from './report.meta';

const ROWS_AT_ONCE = 500;

/** In the lab's log format, with the person as one more judge: the answers that they judged, or the `whole` log. */
export async function exportVerdicts(
  recorded: Log,
  userJudge: AgreementSpec['own'],
  whole: boolean,
  job: Job,
): Promise<Blob> {
  const { log, found } = withUserVerdicts(recorded, userJudge);
  const answers = whole
    ? range(log.answers.count)
    : [...new Set(found.map(({ answer }) => answer))].sort((a, b) => a - b);
  const parts: Blob[] = [];
  for (const some of chunk(answers, ROWS_AT_ONCE)) {
    await job.report({ done: parts.length * ROWS_AT_ONCE, total: answers.length });
    parts.push(new Blob((await log.rows(some)).map((row) => `${JSON.stringify(labRecord(row))}\n`)));
  }
  return new Blob(parts);
}
