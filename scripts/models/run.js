import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** Runs a set-up command to its end. Its output goes to stderr, which leaves stdout to the caller. */
export async function run(command, args, env = {}) {
  const child = spawn(command, args, { stdio: ['ignore', 2, 2], env: { ...process.env, ...env } });
  const [code, signal] = await once(child, 'exit');
  if (code !== 0) throw new Error(`${[command, ...args].join(' ')} ended with ${signal ?? `status ${code}`}.`);
}
