import { spawnSync } from 'node:child_process';

/** Runs shell commands in turn, and exits at the first that fails. */
export function runSteps(steps, env) {
  for (const step of steps) {
    console.log(`\n> ${step}`);
    const { status } = spawnSync(step, { shell: true, stdio: 'inherit', env: { ...process.env, ...env } });
    if (status !== 0) process.exit(status ?? 1);
  }
}
