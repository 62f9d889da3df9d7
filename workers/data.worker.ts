import type { Job } from '../src/core/job';
import { CATALOG, type CatalogName } from '../src/data/catalog';
import { acceptFiles, cachedSet, downloadSet } from '../src/data/download';
import { browserCache, browserDataHost } from './data-host';
import { expose } from './expose';

const handlers = {
  cached: (name: CatalogName) => cachedSet(CATALOG[name], browserCache),
  download: ({ name, configUrl }: { name: CatalogName; configUrl: string }, job: Job) =>
    downloadSet(CATALOG[name], browserDataHost(configUrl), job),
  accept: ({ name, files }: { name: CatalogName; files: File[] }) => acceptFiles(CATALOG[name], files, browserCache),
  readRubric: async (file: File) => (await import('../src/rubric/rubric-file')).readRubricFile(file),
};

export type DataHandlers = typeof handlers;
expose(handlers);
