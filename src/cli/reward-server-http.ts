import { createHash, timingSafeEqual } from 'node:crypto';
import { once, setMaxListeners } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import { byteSize } from '../core/format';
import { parseExactJson, type Fields } from '../core/json';
import { messageOf, Refusal } from '../core/refusal';
import { isLocalRequest } from './server';

const MAX_BODY_BYTES = 64e6;
/** Under the 30 seconds after which Kubernetes and Slurm kill a process. */
const GRACE_MS = 25_000;
/** Longer than load balancers keep an idle connection, or they would send on one as it closes. */
const KEEP_ALIVE_MS = 620_000;

export interface Service {
  /** `signal` says that the client has gone. */
  reward(body: unknown, signal: AbortSignal): Promise<Fields>;
  describe(): Fields;
  /** Why it can give no rewards, if it cannot. */
  problem(): string | undefined;
}

export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** With a token, the token decides. Without one, only this machine's own programs may ask. */
function admit(request: IncomingMessage, token: string): void {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  if (token && !timingSafeEqual(digest(request.headers.authorization ?? ''), digest(`Bearer ${token}`)))
    throw new HttpError(401, 'Send the token in the header "Authorization: Bearer …".');
  if (!token && !isLocalRequest(request))
    throw new HttpError(403, 'Without a token, this server answers only programs on its own machine.');
}

async function bodyOf(request: IncomingMessage): Promise<unknown> {
  const parts: Buffer[] = [];
  let bytes = 0;
  // What is past the limit is read and dropped, so that the sender hears the refusal.
  for await (const part of request as AsyncIterable<Buffer>)
    if ((bytes += part.length) <= MAX_BODY_BYTES) parts.push(part);
  if (bytes > MAX_BODY_BYTES) throw new HttpError(413, `A request holds at most ${byteSize(MAX_BODY_BYTES)}.`);
  try {
    return parseExactJson(
      Buffer.concat(parts)
        .toString()
        .replace(/^\uFEFF/, ''),
    );
  } catch (error) {
    throw new Refusal(`The request cannot be read: ${messageOf(error)}.`);
  }
}

export function rewardServer(service: Service, token: string): Server {
  async function answer(request: IncomingMessage, signal: AbortSignal): Promise<[status: number, body: Fields]> {
    const route = `${request.method} ${request.url?.split('?')[0]}`;
    const health = route === 'GET /health' || route === 'HEAD /health';
    // A load balancer's probe has no token, and learns nothing else.
    if (!(health && token)) admit(request, token);
    if (health) return [service.problem() ? 503 : 200, { status: service.problem() ?? 'ok' }];
    if (route === 'GET /') return [200, service.describe()];
    if (route !== 'POST /reward')
      throw new HttpError(
        404,
        'POST /reward gives rewards, GET / describes them, and GET /health is for health checks.',
      );
    return [200, await service.reward(await bodyOf(request), signal)];
  }

  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    const client = new AbortController();
    // Every call to the judge that is waiting listens to it.
    setMaxListeners(0, client.signal);
    response.on('close', () => response.writableEnded || client.abort());
    const send = (status: number, body: Fields): void =>
      void response
        .writeHead(status, {
          'content-type': 'application/json',
          'x-content-type-options': 'nosniff',
          ...(!server.listening && { connection: 'close' }),
        })
        .end(JSON.stringify(body));
    answer(request, client.signal).then(
      ([status, body]) => send(status, body),
      (error: unknown) =>
        send(error instanceof HttpError ? error.status : error instanceof Refusal ? 400 : 500, {
          error: messageOf(error),
        }),
    );
  });
  return server;
}

/** At the first signal it takes no more requests, and finishes those under way. A second one, or the grace's end, drops them. */
export async function untilStopped(server: Server): Promise<void> {
  const stop = (): void => {
    if (!server.listening) return server.closeAllConnections();
    server.close();
    setTimeout(() => server.closeAllConnections(), GRACE_MS).unref();
  };
  process.on('SIGINT', stop).on('SIGTERM', stop);
  await once(server, 'close');
}
