import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import sirv from 'sirv';
import { messageOf, Refusal } from '../core/refusal';
import { ISOLATION_HEADERS } from './isolation';
import { dataMirror, type Middleware } from './mirror';

/** Another site can reach loopback through its own DNS name, or by a request from its page. Both show in the headers. */
export function isLocalRequest({ headers: { host, origin } }: IncomingMessage): boolean {
  const local = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i.test(host ?? '');
  return local && (origin === undefined || origin === `http://${host}`);
}

export function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535)
    throw new Refusal(`--port takes a number from 0 to 65535, not "${text}".`);
  return Number(text);
}

/** Gives the server's origin once it is listening. */
export async function listen(server: Server, port: number, host = '127.0.0.1'): Promise<string> {
  await once(server.listen(port, host), 'listening').catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${messageOf(error)})`;
    throw new Refusal(`Port ${port} ${cause}; choose another with --port.`);
  });
  return `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
}

/** Serves the built app in `folder` on loopback. `routes` may answer a request first. */
export async function serveApp(
  folder: string,
  port: number,
  routes: Middleware = (_, __, next) => next(),
): Promise<Server> {
  const mirror = dataMirror();
  // `dev` reads the folder on each request, so a new build shows without a restart.
  const files = sirv(folder, { dev: true, etag: true });
  const server = createServer((request, response) => {
    if (!isLocalRequest(request)) return void response.writeHead(403).end('Rubric Lab answers only its own page.');
    response.setHeader('x-content-type-options', 'nosniff');
    response.setHeaders(new Headers(ISOLATION_HEADERS));
    routes(request, response, () => mirror(request, response, () => files(request, response)));
  });
  await listen(server, port);
  return server;
}
