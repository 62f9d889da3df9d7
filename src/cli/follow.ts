import { randomBytes } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import open from 'open';
import { z } from 'zod';
import type { Followed } from '../analysis/monitor/report.meta';
import type { MonitorSpec } from '../analysis/monitor/timeline';
import { messageOf } from '../core/refusal';
import type { ColumnMap } from '../data/import/columns';
import { openPaths } from './files';
import { Follower } from './followed-run';
import type { Middleware } from './mirror';
import { describeAlert } from './monitor-text';
import { builtApp } from './serve';
import { parsePort, serveApp } from './server';

export interface FollowOptions extends MonitorSpec {
  map?: ColumnMap;
  port: string;
  open: boolean;
  failOnAlert?: boolean;
}

const LOOK_EVERY_MS = 1000;
/** The trainer needs the processor more, so a look that took long is followed by a rest this many times as long. */
const REST = 4;

const place = z.coerce.number().int().min(0);
const asked = z.object({ run: place, step: z.coerce.number() });
const ROLLOUT_QUERY = z.union([asked.extend({ place }), asked.extend({ prompt: place })]);

function send(response: ServerResponse, status: number, body: object): void {
  const headers = {
    'content-type': 'application/json',
    'cache-control': 'no-store',
    'cross-origin-resource-policy': 'same-origin',
  };
  response.writeHead(status, headers).end(JSON.stringify(body));
}

/** Serves figures and rollouts under `base`, and never a file: no request names a path. */
function followRoutes(base: string, runs: Follower[], version: () => number): Middleware {
  return (request, response, next) => {
    const [path, search] = (request.url ?? '').split('?');
    const query = Object.fromEntries(new URLSearchParams(search));
    if (path === `${base}/runs`) {
      const known = query.since === String(version());
      return send(response, 200, {
        version: version(),
        runs: known ? undefined : runs.map(({ state }) => state),
      } satisfies Followed);
    }
    if (path !== `${base}/rollouts`) return next();
    const { data } = ROLLOUT_QUERY.safeParse(query);
    if (!data || data.run >= runs.length) return send(response, 400, { error: 'These runs have no such group.' });
    Promise.resolve()
      .then(() => runs[data.run].rollouts(data))
      .then(
        (found) => send(response, 200, found),
        (error: unknown) => send(response, 409, { error: messageOf(error) }),
      );
  };
}

/** Goes on until it is interrupted, or with `failOnAlert` until the first alert. */
export async function follow(paths: string[][], options: FollowOptions): Promise<void> {
  const port = parsePort(options.port);
  // Where the reward server has started this, it ends with the server, even if that was killed.
  if (process.send && !process.connected) return;
  process.once('disconnect', () => process.exit());
  await openPaths(paths.flat());
  const runs = paths.map((run) => new Follower(run, options));
  // A training machine often has other users, and they can reach loopback too.
  const secret = randomBytes(16).toString('hex');
  let version = 0;
  const server = await serveApp(
    builtApp(),
    port,
    followRoutes(`/follow/${secret}`, runs, () => version),
  );
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/#/follow/${secret}`;
  console.log(`The monitor is at ${url}`);
  if (options.open && process.stdout.isTTY) await open(url).catch(() => {});

  // An alert's step can move by one while that step is half written, so alerts are counted by kind.
  const told = new Set<string>();
  for (;;) {
    const start = performance.now();
    for (const [i, run] of runs.entries()) {
      if (!(await run.look())) continue;
      version++;
      const { title, problem, report: { alerts = [] } = {} } = run.state;
      if (problem) console.error(problem);
      for (const [a, alert] of alerts.entries()) {
        const key = [i, alert.kind, alerts.slice(0, a).filter(({ kind }) => kind === alert.kind).length].join();
        if (!told.has(key)) console.log(`${runs.length > 1 ? `${title}: ` : ''}${describeAlert(alert)}`);
        told.add(key);
      }
    }
    if (options.failOnAlert && told.size > 0) return void (process.exitCode = 1);
    await sleep(Math.max(LOOK_EVERY_MS, REST * (performance.now() - start)));
  }
}
