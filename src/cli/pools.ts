import { existsSync } from 'node:fs';
import { counted } from '../core/format';
import { Refusal } from '../core/refusal';
import { CATALOG } from '../data/catalog/catalog';
import { poolOf } from '../data/convert';
import { describeColumns, type ColumnMap } from '../data/import/columns';
import { NO_DATA_FILES } from '../data/logs/bytes';
import type { Pool } from '../data/pool';
import {
  DATA_NAMES,
  DATA_SETS,
  describeCounts,
  isPublic,
  readData,
  summariseData,
  type Data,
  type DataSource,
} from '../data/sources';
import { loadSet } from './data-host';
import { openPaths } from './files';
import { withProgress, type TrackProgress } from './output';

export const POOL_NAMES = DATA_NAMES.filter((name) => DATA_SETS[name].kind === 'pool').join(', ');
const REFUSALS_SHOWN = 5;

export async function sourceOf(given: string[], map?: ColumnMap): Promise<DataSource> {
  const name = DATA_NAMES.find((known) => given.length === 1 && known === given[0]);
  if (name && map) throw new Refusal(`--map names the columns of a file, and ${name} is not one.`);
  if (name) return isPublic(name) ? { name, files: await loadSet(CATALOG[name]) } : { name };
  const missing = given.find((path) => !existsSync(path));
  if (missing !== undefined)
    throw new Refusal(`"${missing}" is neither a file nor the name of a data set (${DATA_NAMES.join(', ')}).`);
  const files = await openPaths(given);
  if (files.length === 0) throw new Refusal(NO_DATA_FILES);
  return { name: 'files', files, map };
}

/** Loads data by name, by paths of files and folders, or by source, and says on standard error what was read, counted and refused. */
export async function loadData(
  name: string | string[] | DataSource,
  map?: ColumnMap,
  track: TrackProgress = withProgress,
): Promise<Data> {
  const source = typeof name === 'string' || Array.isArray(name) ? await sourceOf([name].flat(), map) : name;
  const data = await track('Reading', (job) => readData(source, job));
  const summary = summariseData(data);
  const { title, notes, refused, imported } = summary;
  const used = imported?.map ? [`Columns used: ${describeColumns(imported.map)}.`] : [];
  console.error([`${title}: ${describeCounts(summary)}.`, ...used, ...notes].join(' '));
  for (const { row, reason } of refused.slice(0, REFUSALS_SHOWN)) console.error(`Row ${row} refused: ${reason}.`);
  if (refused.length > REFUSALS_SHOWN)
    console.error(
      `${counted(summary.log?.refused ?? refused.length, 'row')} refused in all; "lab inspect --json" lists them.`,
    );
  return data;
}

export async function loadPool(name: string | string[] | DataSource, map?: ColumnMap): Promise<Pool> {
  return poolOf(await loadData(name, map));
}
