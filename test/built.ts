import { spawnSync } from 'node:child_process';

/** Runs the built command line. */
export const lab = (args: string[], env = {}) =>
  spawnSync('node', ['dist/cli/main.js', ...args], {
    encoding: 'utf8',
    env: { ...process.env, ...env },
    maxBuffer: 1e8,
  });
