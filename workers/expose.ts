import { createJob, type Progress } from '../src/core/job';
import { messageOf, Refusal } from '../src/core/refusal';
import type { FromWorker, Handlers, ToWorker } from './protocol';

const REPORT_EVERY_MS = 50;

export function post(message: FromWorker): void {
  self.postMessage(message);
}

/** A Web Worker's global scope, or the port of a thread of Node's. */
export interface Port {
  postMessage(message: FromWorker): void;
  addEventListener(type: 'message', listener: (event: MessageEvent<ToWorker>) => void): void;
}

/** Answers the page's calls with `handlers`. */
export function expose(handlers: Handlers, port: Port = self): void {
  const running = new Map<number, AbortController>();

  async function answer(id: number, name: string, input: unknown): Promise<void> {
    const controller = new AbortController();
    running.set(id, controller);
    let reported = -Infinity;
    const onProgress = async (progress: Progress): Promise<void> => {
      if (performance.now() - reported < REPORT_EVERY_MS) return;
      port.postMessage({ type: 'progress', id, progress });
      // Only a turn of the event loop lets a cancel message in.
      await new Promise((resume) => setTimeout(resume));
      reported = performance.now();
    };
    try {
      port.postMessage({
        type: 'result',
        id,
        output: await handlers[name](input, createJob(onProgress, controller.signal)),
      });
    } catch (error) {
      port.postMessage({ type: 'error', id, message: messageOf(error), refused: error instanceof Refusal });
    } finally {
      running.delete(id);
    }
  }

  port.addEventListener('message', ({ data }: MessageEvent<ToWorker>) => {
    if (data.type === 'cancel') running.get(data.id)?.abort();
    else void answer(data.id, data.name, data.input);
  });

  // Web Locks need HTTPS or localhost. Elsewhere the page still hears of errors, though not of a silent end.
  if (globalThis.isSecureContext) {
    const lock = crypto.randomUUID();
    void navigator.locks.request(lock, () => new Promise(() => port.postMessage({ type: 'alive', lock })));
  }
}
