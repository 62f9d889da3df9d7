// Builds whatever is older than the source. As `prepare`, it is what makes an install from git or `npm pack` whole.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
const within = (folder) => readdirSync(join(root, folder), { recursive: true }).map((name) => join(folder, name));

const PARTS = {
  app: ['dist/app/index.html', 'vite.config.ts'],
  cli: ['dist/cli/main.js', 'vite.cli.config.ts'],
  types: ['dist/types/library.d.ts', 'vite.types.config.ts'],
};

export async function refresh(parts) {
  const sources = ['package.json', 'package-lock.json', 'index.html', ...['src', 'workers', 'public'].flatMap(within)];
  const newest = Math.max(...[...sources, ...Object.values(PARTS).map(([, config]) => config)].map(changedAt));
  for (const [output, config] of parts.map((part) => PARTS[part])) {
    if (changedAt(output) > newest) continue;
    const { build } = await import('vite');
    await build({ root, configFile: join(root, config), logLevel: 'error' });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await refresh(process.argv.slice(2));
