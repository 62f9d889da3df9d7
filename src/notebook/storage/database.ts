import { openDB, type DBSchema, type IDBPDatabase } from 'idb';
import {
  NOTEBOOK_VERSION,
  type Attachment,
  type Bundle,
  type Computation,
  type NotebookDoc,
} from '../../core/notebook';

export interface NotebookRow {
  id: string;
  formatVersion: number;
  /** Counts its commits. A tab may write only over the revision that it last saw. */
  revision: number;
  savedAt: number;
  doc: NotebookDoc;
  /** The checksums of the imported data that it needs. */
  files: string[];
}

/** A change to what a notebook stores. A result that grows is written a part at a time; `part` −1 is the rest of it. */
export type Write =
  | { type: 'result'; cell: string; key: string; part: number; value: unknown }
  | ({ type: 'attach' } & Attachment)
  | ({ type: 'detach' } & Omit<Attachment, 'value'>)
  | { type: 'forget'; cell: string; key: string }
  | { type: 'file'; checksum: string; file: Blob };

interface Stores extends DBSchema {
  notebooks: { key: string; value: NotebookRow };
  results: { key: [notebook: string, cell: string, key: string, part: number]; value: unknown };
  attachments: { key: [notebook: string, cell: string, key: string, name: string]; value: unknown };
  files: { key: string; value: Blob };
}

/** Another tab has changed or deleted the notebook since this one read it. */
export class Conflict extends Error {}

const STORES = ['notebooks', 'results', 'attachments', 'files'] as const;
let opened: Promise<IDBPDatabase<Stores>> | undefined;

/** Browsers close connections of their own accord, so after any failure the next use connects afresh. */
export async function withDatabase<Result>(work: (database: IDBPDatabase<Stores>) => Promise<Result>): Promise<Result> {
  try {
    opened ??= openDB<Stores>('rubric-lab-notebooks', 1, {
      upgrade: (database) => STORES.forEach((name) => database.createObjectStore(name)),
      terminated: () => (opened = undefined),
    });
    return await work(await opened);
  } catch (error) {
    void opened?.then((database) => database.close(), Boolean);
    opened = undefined;
    throw error;
  }
}

/** Every key that begins with `prefix`. An array sorts after any string or number. */
export const under = (...prefix: string[]): IDBKeyRange => IDBKeyRange.bound(prefix, [...prefix, []]);

/** Writes all or nothing, and resolves once it is on disk. */
export function commit(row: Omit<NotebookRow, 'formatVersion' | 'savedAt'>, writes: Write[]): Promise<void> {
  return withDatabase(async (database) => {
    const transaction = database.transaction(STORES, 'readwrite', { durability: 'strict' });
    const [notebooks, results, attachments, files] = [
      transaction.objectStore('notebooks'),
      transaction.objectStore('results'),
      transaction.objectStore('attachments'),
      transaction.objectStore('files'),
    ];
    const { id } = row;
    const requestsOf = (write: Write): Promise<unknown>[] => {
      switch (write.type) {
        case 'result':
          return [results.put(write.value, [id, write.cell, write.key, write.part])];
        case 'attach':
          return [attachments.put(write.value, [id, write.cell, write.key, write.name])];
        case 'detach':
          return [attachments.delete([id, write.cell, write.key, write.name])];
        case 'forget':
          return [results, attachments].map((store) => store.delete(under(id, write.cell, write.key)));
        case 'file':
          return [files.put(write.file, write.checksum)];
      }
    };
    // When a request fails, the transaction tells only that it was aborted.
    let cause: unknown;
    const write = async (): Promise<void> => {
      try {
        if (((await notebooks.get(id))?.revision ?? 0) !== row.revision - 1) throw new Conflict();
        const own = notebooks.put({ ...row, formatVersion: NOTEBOOK_VERSION, savedAt: Date.now() }, id);
        for (const request of [own, ...writes.flatMap(requestsOf)])
          request.catch((error: unknown) => (cause ??= error));
      } catch (error) {
        transaction.abort();
        throw error;
      }
    };
    for (const end of await Promise.allSettled([write(), transaction.done]))
      if (end.status === 'rejected')
        throw cause instanceof DOMException && cause.name !== 'AbortError' ? cause : end.reason;
  });
}

export function listNotebooks(): Promise<NotebookRow[]> {
  return withDatabase(async (database) => (await database.getAll('notebooks')).sort((a, b) => b.savedAt - a.savedAt));
}

export function readNotebook(id: string): Promise<(NotebookRow & Pick<Bundle, 'results'>) | undefined> {
  return withDatabase(async (database) => {
    const transaction = database.transaction(['notebooks', 'results']);
    const store = transaction.objectStore('results');
    const [row, keys, values] = await Promise.all([
      transaction.objectStore('notebooks').get(id),
      store.getAllKeys(under(id)),
      store.getAll(under(id)),
    ]);
    if (row && row.formatVersion > NOTEBOOK_VERSION)
      throw new Error('This notebook was saved by a newer Rubric Lab; reload the page to update it.');
    const results: Bundle['results'] = {};
    keys.forEach(([, cell, key, part], i) => {
      const own = (results[cell] ??= {});
      if (part < 0) own[key] = values[i];
      else (own[key] as Computation<never, unknown[]>).figures[part] = values[i];
    });
    return row && { ...row, results };
  });
}

export function readAttachment(id: string, { cell, key, name }: Omit<Attachment, 'value'>): Promise<unknown> {
  return withDatabase((database) => database.get('attachments', [id, cell, key, name]));
}

export function readAttachments(id: string, ...prefix: string[]): Promise<Attachment[]> {
  return withDatabase(async (database) => {
    const { store } = database.transaction('attachments');
    const [keys, values] = await Promise.all([
      store.getAllKeys(under(id, ...prefix)),
      store.getAll(under(id, ...prefix)),
    ]);
    return keys.map(([, cell, key, name], i) => ({ cell, key, name, value: values[i] }));
  });
}

export function readFile(checksum: string): Promise<Blob | undefined> {
  return withDatabase((database) => database.get('files', checksum));
}

/** With `runs`, the cells stay. Imported data stays either way, until it is freed by name. */
export function deleteStored(id: string, what: 'notebook' | 'runs'): Promise<void> {
  return withDatabase(async (database) => {
    const transaction = database.transaction(STORES, 'readwrite');
    const notebooks = transaction.objectStore('notebooks');
    const row = await notebooks.get(id);
    await Promise.all([
      transaction.objectStore('results').delete(under(id)),
      transaction.objectStore('attachments').delete(under(id)),
      row && what === 'runs' ? notebooks.put({ ...row, revision: row.revision + 1 }, id) : notebooks.delete(id),
      transaction.done,
    ]);
  });
}
