import { range } from 'es-toolkit';
import type { BackendName } from '../../core/backends';
import { extraLab, labOn, type Lab } from './compute';
import { refreshUsage } from './models';

const MAX_WORKERS = 4;

/** Lends workers to spread runs over. One worker holds the budget and the large models, so `costly` runs take turns there. */
export async function withLabs(
  backend: BackendName,
  costly: boolean,
  work: (labs: Promise<Lab>[]) => Promise<unknown>,
): Promise<void> {
  if (costly) {
    const lab = await labOn(backend);
    await work([Promise.resolve(lab)]).finally(() => refreshUsage(lab));
    return;
  }
  const pool = range(Math.min(MAX_WORKERS, navigator.hardwareConcurrency)).map(() => extraLab(backend));
  try {
    await work(pool.map(({ started }) => started));
  } finally {
    for (const { lab } of pool) lab.die('Its runs have ended.');
  }
}
