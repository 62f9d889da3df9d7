import type { Job } from '../core/job';
import type { Pool } from './pool';
import { readPoolFile } from './pool-file';
import { readPublicPool, type PublicPoolName } from './public-pools';

/** Where a pool comes from, with the bytes that it needs. */
export type PoolSource = { name: 'starter' } | { name: PublicPoolName; files: Blob[] } | { name: 'file'; file: File };

export async function readPool(source: PoolSource, job: Job): Promise<Pool> {
  if (source.name === 'starter') return (await import('./starter/compose')).starterPool();
  return source.name === 'file' ? readPoolFile(source.file, job) : readPublicPool(source.name, source.files);
}
