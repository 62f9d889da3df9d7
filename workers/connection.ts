import type { FromWorker, Handlers, InputOf, OutputOf, ToWorker } from './protocol';
import type { Progress } from '../src/core/job';
import type { Replies } from '../src/core/notebook';
import { Refusal } from '../src/core/refusal';

export interface CallOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** A Web Worker, or a thread of Node's in its shape. */
export interface WorkerLike {
  postMessage(message: ToWorker): void;
  terminate(): void;
  onmessage: ((event: MessageEvent<FromWorker>) => void) | null;
  onerror: ((event: ErrorEvent) => void) | null;
}

interface Pending extends CallOptions {
  resolve(output: unknown): void;
  reject(error: unknown): void;
}

/** The caller's end of the worker protocol. When the worker dies, every call fails at once instead of waiting. */
export class Connection<H extends Handlers> {
  private readonly pending = new Map<number, Pending>();
  private lastId = 0;
  private death?: Error;

  constructor(
    private readonly worker: WorkerLike,
    private readonly onDeath: (message: string) => void,
    private readonly onReplies?: (replies: Replies) => void,
  ) {
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => this.receive(data);
    worker.onerror = (event) =>
      this.die(event.message ? `The worker crashed: ${event.message}` : 'The worker could not be loaded.');
  }

  call<Name extends keyof H & string>(
    name: Name,
    input: InputOf<H, Name>,
    options: CallOptions = {},
  ): Promise<OutputOf<H, Name>> {
    const id = ++this.lastId;
    const { signal } = options;
    const cancel = (): void => {
      this.send({ type: 'cancel', id });
      this.pending.get(id)?.reject(signal?.reason);
    };
    return new Promise<OutputOf<H, Name>>((resolve, reject) => {
      if (this.death) throw this.death;
      signal?.throwIfAborted();
      signal?.addEventListener('abort', cancel);
      this.pending.set(id, { ...options, resolve, reject });
      this.send({ type: 'call', id, name, input });
    }).finally(() => {
      this.pending.delete(id);
      signal?.removeEventListener('abort', cancel);
    });
  }

  get alive(): boolean {
    return !this.death;
  }

  /** Ends the worker, failing its calls with `message`. */
  die(message: string): void {
    if (this.death) return;
    this.death = new Error(message);
    this.worker.terminate();
    this.onDeath(message);
    for (const call of this.pending.values()) call.reject(this.death);
  }

  private send(message: ToWorker): void {
    this.worker.postMessage(message);
  }

  private receive(message: FromWorker): void {
    switch (message.type) {
      case 'alive':
        return void navigator.locks.request(message.lock, () => this.die('The worker stopped unexpectedly.'));
      case 'fatal':
        return this.die(message.message);
      case 'replies':
        return this.onReplies?.(message.replies);
      case 'progress':
        return this.pending.get(message.id)?.onProgress?.(message.progress);
      case 'result':
        return this.pending.get(message.id)?.resolve(message.output);
      case 'error':
        return this.pending.get(message.id)?.reject(new (message.refused ? Refusal : Error)(message.message));
    }
  }
}
