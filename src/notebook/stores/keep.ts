import { Connection } from '../../../workers/connection';
import type { KeepHandlers } from '../../../workers/keep.worker';

let connection: Connection<KeepHandlers> | undefined;

/** Packs and checks files and links, off the page's thread. */
export function keepWorker(): Connection<KeepHandlers> {
  connection ??= new Connection(
    new Worker(new URL('../../../workers/keep.worker.ts', import.meta.url), { type: 'module', name: 'keep' }),
    () => (connection = undefined),
  );
  return connection;
}
