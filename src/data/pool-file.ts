import type { Job } from '../core/job';
import type { ColumnMap } from './import/columns';
import { readDataFile } from './import/read';
import type { Pool } from './pool';
import { dataAs } from './sources';

/** A file that must hold prompts with answers. */
export async function readPoolFile(file: File, job: Job, map?: ColumnMap): Promise<Pool> {
  return dataAs((await readDataFile(file, job, map)).data, ['pool']);
}
