import { summarisePool, type PoolSummary } from '../pool';
import type { DataFile, ImportReport } from './read';

export type FileReport = ImportReport & PoolSummary & Pick<DataFile, 'kind'>;

/** A trajectory counts as a response, and its task as a prompt. */
export function reportOn(file: DataFile): FileReport {
  const { data, ...report } = file;
  if (file.kind === 'pool') return { ...report, ...summarisePool(file.data) };
  const { rows, ...set } = file.data;
  return {
    ...report,
    ...set,
    prompts: new Set(rows.map(({ trajectory }) => trajectory.taskId)).size,
    responses: data.rows.length,
    labelled: rows.filter(({ outcome, rating }) => (outcome ?? rating) !== undefined).length,
  };
}
