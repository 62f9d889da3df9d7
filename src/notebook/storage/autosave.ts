import { createStore } from 'zustand';
import { filesNeeded, newId, type Attachment, type Bundle } from '../../core/notebook';
import { messageOf } from '../../core/refusal';
import { commit, Conflict, readAttachment, readAttachments, readFile, type Write } from './database';

export interface SaveState {
  id: string;
  /** `fresh`: a lesson or a link that nobody has changed or run, and so is not stored. */
  status: 'fresh' | 'saving' | 'saved' | 'failed';
  problem?: string;
  /** Another tab changed the notebook, and this one went on under a new id. */
  forked?: boolean;
}

type Content = Pick<Bundle, 'doc' | 'results'>;

/** After a failure, changes come faster than a full disk can refuse them. */
const RETRY_MS = 5000;

const placeOf = ({ cell, key, name }: Omit<Attachment, 'value'>): string => JSON.stringify([cell, key, name]);

export function writesOf({ results, attachments, files }: Omit<Bundle, 'doc'>): Write[] {
  return [
    ...Object.entries(results).flatMap(([cell, own]) =>
      Object.entries(own).map(([key, value]): Write => ({ type: 'result', cell, key, part: -1, value })),
    ),
    ...attachments.map((attachment): Write => ({ type: 'attach', ...attachment })),
    ...Object.entries(files).map(([checksum, file]): Write => ({ type: 'file', checksum, file })),
  ];
}

function describe(error: unknown): string {
  return error instanceof DOMException && error.name === 'QuotaExceededError'
    ? 'This browser’s storage is full.'
    : `This browser’s storage is unavailable (${messageOf(error).replace(/\.$/, '')}).`;
}

/** Keeps one open notebook in the browser's storage. What has not been committed stays here, so nothing is lost to a failure. */
export class Autosave {
  readonly state;
  /** Imported data that this tab has seen, which can still be downloaded if the store is lost. */
  private readonly files = new Map<string, Blob>();
  private pending: Write[] = [];
  private changed = false;
  private saving?: Promise<void>;
  private failedAt = -Infinity;

  constructor(
    id: string,
    private revision: number,
    private readonly content: () => Content,
  ) {
    this.state = createStore<SaveState>(() => ({ id, status: revision > 0 ? 'saved' : 'fresh' }));
  }

  /** Queues writes that are not worth a commit of their own, such as a round 0, which takes no work to make again. */
  queue(writes: Write[]): void {
    this.pending = this.pending.concat(writes);
    for (const write of writes) if (write.type === 'file') this.files.set(write.checksum, write.file);
  }

  save(writes: Write[] = []): void {
    this.queue(writes);
    this.changed = true;
    if (performance.now() - this.failedAt > RETRY_MS) void this.flush();
  }

  /** Resolves when all is committed, or the attempt has failed. */
  flush(): Promise<void> {
    if (this.changed && this.state.getState().status !== 'failed') this.state.setState({ status: 'saving' });
    // A round and its checkpoint are queued in one turn, and so share a transaction.
    return (this.saving ??= Promise.resolve().then(() => this.drain()));
  }

  async attachment(place: Omit<Attachment, 'value'>): Promise<unknown> {
    const queued = this.pending.findLast((write) => write.type === 'attach' && placeOf(write) === placeOf(place));
    if (queued?.type === 'attach') return queued.value;
    return this.revision > 0 ? readAttachment(this.state.getState().id, place) : undefined;
  }

  /** Stored and queued alike; with `cell`, only that cell's. */
  async attachments(...cell: [cell?: string]): Promise<Attachment[]> {
    const before = this.pending;
    // Without the stored ones a notebook is still whole: a missing checkpoint is computed again.
    const stored =
      this.revision > 0 ? await readAttachments(this.state.getState().id, ...(cell as string[])).catch(() => []) : [];
    const all = new Map(stored.map((attachment) => [placeOf(attachment), attachment]));
    for (const write of new Set([...before, ...this.pending])) {
      if (write.type === 'detach') all.delete(placeOf(write));
      if (write.type === 'attach' && write.cell === (cell[0] ?? write.cell))
        all.set(placeOf(write), { cell: write.cell, key: write.key, name: write.name, value: write.value });
    }
    return [...all.values()];
  }

  async file(checksum: string): Promise<Blob | undefined> {
    const file = this.files.get(checksum) ?? (await readFile(checksum));
    if (file) this.files.set(checksum, file);
    return file;
  }

  private async drain(): Promise<void> {
    try {
      while (this.changed) {
        this.changed = false;
        const [content, written] = [this.content(), this.pending.length];
        const row = { id: this.state.getState().id, revision: this.revision + 1, doc: content.doc };
        try {
          await commit({ ...row, files: filesNeeded(content) }, this.pending.slice());
          this.pending = this.pending.slice(written);
          this.revision++;
          if (!this.changed) this.state.setState({ status: 'saved', problem: undefined });
        } catch (error) {
          this.changed = true;
          if (!(error instanceof Conflict)) throw error;
          await this.fork();
        }
      }
      this.failedAt = -Infinity;
    } catch (error) {
      this.failedAt = performance.now();
      this.state.setState({ status: 'failed', problem: describe(error) });
    } finally {
      this.saving = undefined;
    }
  }

  /** Leaves the other tab's version as it is, and stores this tab's whole under a new id. */
  private async fork(): Promise<void> {
    const attachments = await this.attachments();
    this.pending = writesOf({ results: this.content().results, attachments, files: Object.fromEntries(this.files) });
    this.revision = 0;
    this.state.setState({ id: newId(), forked: true });
  }
}
