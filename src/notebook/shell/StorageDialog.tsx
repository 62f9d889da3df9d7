import { useCallback, useState, type ReactNode } from 'react';
import type { Usage } from '../../../workers/stores';
import { byteSize, counted } from '../../core/format';
import { filesNeeded } from '../../core/notebook';
import { Dialog } from '../controls/Dialog';
import { Notice } from '../controls/Notice';
import { useActivity } from '../controls/useActivity';
import { useLatest } from '../controls/useLatest';
import type { OpenNotebook } from '../open/notebook';
import { deleteStored } from '../storage/database';
import { namedNotebooks, neededBy } from '../storage/listing';
import { askToPersist } from '../storage/persistence';
import { archiveWorker, startArchiveWorker } from '../stores/archive';
import { dataWorker } from '../stores/data';
import { PersistenceRefused } from './PersistenceRefused';

interface Item {
  title: string;
  about?: string;
  size: string;
  free(): Promise<unknown>;
}

const quoted = (titles: string[]): string => titles.map((title) => `“${title}”`).join(', ');

const madeRoom = (): Promise<void> => deleteStored({ what: 'download' });

async function survey(
  open?: OpenNotebook,
): Promise<{ shelves: [string, string, Item[]][]; estimate?: StorageEstimate; lasting: boolean }> {
  const rows = await namedNotebooks();
  // A deleted Blob takes up room for as long as whoever read it lives, so this worker measures and then ends.
  const worker = startArchiveWorker();
  const { runs, imported, downloads, cachedResults } = await worker
    .call('measureUsage', undefined)
    .finally(() => worker.die(''));
  // Format 1 stored the data of an opened file without its name.
  const names = new Map(rows.flatMap(({ doc }) => [...filesNeeded({ doc, results: {} })]));
  const describeFile = ({ checksum, name, bytes }: Usage['imported'][number]): Item => {
    const [title, users] = [
      names.get(checksum) ?? name ?? `Imported data ${checksum.slice(0, 8)}`,
      neededBy(rows, checksum),
    ];
    async function free(): Promise<void> {
      // By the notebooks as they are now, and not as they were listed.
      const now = neededBy(await namedNotebooks(), checksum);
      if (
        now.length === 0 ||
        confirm(`${title} is needed by ${quoted(now)}, which cannot be run or replayed without it. Delete it?`)
      )
        await deleteStored({ what: 'file', id: checksum });
    }
    return {
      title,
      about: users.length > 0 ? `needed by ${quoted(users)}` : 'no notebook needs it',
      size: byteSize(bytes),
      free,
    };
  };
  const inUse = open && filesNeeded(open.content(true));
  const downloaded = (shelf: string): Item[] =>
    downloads
      .filter((download) => download.shelf === shelf)
      .map((download) => ({
        title: download.title,
        size: byteSize(download.bytes),
        free: () => archiveWorker().call('freeDownloads', download).then(madeRoom),
      }));
  const cache: Item = {
    title: 'Cached verdicts and embeddings',
    size: counted(cachedResults, 'result'),
    free: () => dataWorker().call('clearResults', undefined).then(madeRoom),
  };
  return {
    // Only a page with HTTPS is told.
    estimate: isSecureContext ? await navigator.storage.estimate() : undefined,
    lasting: isSecureContext && (await navigator.storage.persisted()),
    shelves: [
      [
        'Runs',
        'Freeing them keeps the notebook’s cells, so they can be run again.',
        rows
          .filter(({ id }) => runs.has(id) && id !== open?.autosave.state.getState().id)
          .map(({ id, name, details }) => ({
            title: name,
            about: details,
            size: `about ${byteSize(runs.get(id) ?? 0)}`,
            free: async () =>
              confirm(`Delete the runs, results and history of “${name}”?`) && deleteStored({ what: 'runs', id }),
          })),
      ],
      [
        'Imported data',
        'These are your own files, and this may be the only copy.',
        imported.filter(({ checksum }) => !inUse?.has(checksum)).map(describeFile),
      ],
      ['Public data', 'It can be downloaded again.', downloaded('data')],
      ['Models', 'They can be downloaded again.', [...downloaded('models'), ...(cachedResults > 0 ? [cache] : [])]],
    ],
  };
}

/** `open` is the notebook on show, whose runs and data are not offered. */
export default function StorageDialog({ open, onClose }: { open?: OpenNotebook; onClose(): void }): ReactNode {
  const [changes, setChanges] = useState(0);
  const [activity, start] = useActivity();
  const { value, error } = useLatest(
    useCallback(() => Promise.resolve(changes).then(() => survey(open)), [open, changes]),
  );
  const { usage, quota } = value?.estimate ?? {};
  return (
    <Dialog title="Storage in this browser" onClose={onClose}>
      <Notice kind="error">{error ? `This browser’s storage is unavailable (${error}).` : activity.error}</Notice>
      {!value && !error && <div className="loading" role="status" aria-label="Measuring" />}
      {usage !== undefined && quota && (
        <p>
          {byteSize(usage)} in use, of about {byteSize(quota)}.{' '}
          {value?.lasting && 'This browser has agreed not to clear it automatically.'}
        </p>
      )}
      {value && !value.lasting && (
        <Notice>
          <div className="row">
            <div className="grow">
              <PersistenceRefused />
            </div>
            <button
              type="button"
              onClick={() => start(() => askToPersist(true).finally(() => setChanges(changes + 1)))}
            >
              Ask it again
            </button>
          </div>
        </Notice>
      )}
      {value?.shelves.map(([shelf, help, items]) => (
        <section key={shelf} aria-label={shelf}>
          <h3>
            {shelf} <span className="quiet">{items.length > 0 ? help : 'None.'}</span>
          </h3>
          <ul className="listing">
            {items.map(({ title, about, size, free }, i) => (
              <li key={i} className="row">
                <span className="grow">
                  {title} <small>{about}</small>
                </span>
                <span className="quiet">{size}</span>
                <button
                  type="button"
                  aria-label={`Free ${title}`}
                  onClick={() => start(() => free().finally(() => setChanges(changes + 1)))}
                >
                  Free
                </button>
              </li>
            ))}
          </ul>
        </section>
      ))}
    </Dialog>
  );
}
