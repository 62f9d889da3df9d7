// Runs the command line from a checkout, first building whatever is older than the source.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
const within = (folder) => readdirSync(join(root, folder), { recursive: true }).map((name) => join(folder, name));
const sources = ['package-lock.json', 'index.html', 'vite.config.ts', ...['src', 'workers', 'public'].flatMap(within)];
const newest = Math.max(...sources.map(changedAt));

async function refresh(output, config) {
  if (changedAt(output) > newest) return;
  const { build } = await import('vite');
  await build({ root, configFile: join(root, config), logLevel: 'error' });
}

await refresh('dist/cli/main.js', 'vite.cli.config.ts');
if (['serve', 'classroom'].includes(process.argv[2])) await refresh('dist/app/index.html', 'vite.config.ts');
// npm runs scripts in the checkout's root; file arguments are relative to where the person stands.
process.chdir(process.env.INIT_CWD ?? '.');
await import('../dist/cli/main.js');
