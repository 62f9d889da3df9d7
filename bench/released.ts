import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { resolve } from 'node:path';

/** Version 0.2.0, which the speed targets are set against. */
const COMMIT = 'd654c70';

/** The path of that version's command line, which is built from the repository's history the first time. */
export function releasedCli(): string {
  const cwd = resolve('.cache/released', COMMIT);
  const main = resolve(cwd, 'dist/cli/main.js');
  if (existsSync(main)) return main;
  mkdirSync(cwd, { recursive: true });
  execFileSync('tar', ['x'], { cwd, input: execFileSync('git', ['archive', COMMIT], { maxBuffer: 1e9 }) });
  execFileSync('npm', ['ci', '--ignore-scripts'], { cwd });
  execFileSync('node', ['scripts/build.js', 'cli'], { cwd });
  return main;
}
