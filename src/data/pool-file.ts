import type { Job } from '../core/job';
import { Refusal } from '../core/refusal';
import type { ColumnMap } from './import/columns';
import type { Pool } from './pool';

/** A file that must hold prompts with answers. */
export async function readPoolFile(file: File, job: Job, map?: ColumnMap): Promise<Pool> {
  const read = await (await import('./import/read')).readDataFile(file, job, map);
  if (read.kind !== 'pool')
    throw new Refusal(`${file.name} holds agents’ trajectories, and this needs a pool of answers.`);
  return read.data;
}
