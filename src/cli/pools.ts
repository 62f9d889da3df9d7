import { existsSync } from 'node:fs';
import { count } from '../core/format';
import { Refusal } from '../core/refusal';
import { CATALOG } from '../data/catalog';
import type { ColumnMap } from '../data/import/columns';
import { summarisePool, type Pool } from '../data/pool';
import { PUBLIC_POOLS } from '../data/public-pools';
import { readPool, type PoolSource } from '../data/sources';
import { loadSet, openFile } from './data-host';
import { withProgress } from './output';

export const POOL_NAMES = ['starter', ...PUBLIC_POOLS].join(', ');
const REFUSALS_SHOWN = 5;

async function sourceOf(data: string): Promise<PoolSource> {
  if (data === 'starter') return { name: data };
  const name = PUBLIC_POOLS.find((known) => known === data);
  if (name) return { name, files: await loadSet(CATALOG[name]) };
  if (!existsSync(data))
    throw new Refusal(`"${data}" is neither a file nor a pool of answers by name (${POOL_NAMES}).`);
  return { name: 'file', file: await openFile(data) };
}

/** Loads a pool by name or path, and says on standard error what was read, counted and refused. */
export async function loadPool(data: string, map?: ColumnMap): Promise<Pool> {
  const source = await sourceOf(data);
  const pool = await withProgress('Reading', (job) =>
    readPool(source.name === 'file' ? { ...source, map } : source, job),
  );
  const { title, prompts, responses, labelled, notes, refused } = summarisePool(pool);
  console.error(
    [`${title}: ${count(prompts)} prompts, ${count(responses)} answers, ${count(labelled)} labelled.`, ...notes].join(
      ' ',
    ),
  );
  for (const { row, reason } of refused.slice(0, REFUSALS_SHOWN)) console.error(`Row ${row} refused: ${reason}.`);
  if (refused.length > REFUSALS_SHOWN)
    console.error(`${count(refused.length)} rows refused in all; --json lists them.`);
  return pool;
}
