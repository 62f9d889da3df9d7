import type { Command } from 'commander';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import open from 'open';
import { Refusal } from '../core/refusal';
import { parsePort, serveApp } from './server';

export function builtApp(): string {
  const folder = fileURLToPath(new URL('../app', import.meta.url));
  if (!existsSync(folder)) throw new Refusal('The app has not been built; run "npm run build" first.');
  return folder;
}

async function serve(options: { port: string; open: boolean }): Promise<void> {
  const port = parsePort(options.port);
  const server = await serveApp(builtApp(), port);
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  console.log(`Rubric Lab is at ${url}`);
  // The address is printed, so a machine with no browser loses nothing.
  if (options.open && process.stdout.isTTY) await open(url).catch(() => {});
  await once(server, 'close');
}

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description('serve the app on this machine and open it')
    .option('--port <number>', 'the port; 0 picks a free one', '4173')
    .option('--no-open', 'do not open a browser')
    .action(serve);
}
