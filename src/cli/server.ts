import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import sirv from 'sirv';
import { messageOf, Refusal } from '../core/refusal';
import { dataMirror } from './mirror';

/** Another site can reach loopback through its own DNS name, or by a request from its page. Both show in the headers. */
function isOwnRequest({ headers: { host, origin } }: IncomingMessage): boolean {
  const local = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i.test(host ?? '');
  return local && (origin === undefined || origin === `http://${host}`);
}

/** Serves the built app in `folder` on loopback. */
export async function serveApp(folder: string, port: number): Promise<Server> {
  const mirror = dataMirror();
  // `dev` reads the folder on each request, so a new build shows without a restart.
  const files = sirv(folder, { dev: true, etag: true });
  const server = createServer((request, response) => {
    if (!isOwnRequest(request)) return void response.writeHead(403).end('Rubric Lab answers only its own page.');
    response.setHeader('x-content-type-options', 'nosniff');
    mirror(request, response, () => files(request, response));
  });
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${messageOf(error)})`;
    throw new Refusal(`Port ${port} ${cause}; choose another with --port.`);
  });
  return server;
}
