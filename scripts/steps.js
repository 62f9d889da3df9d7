import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** Runs shell commands in turn, and exits at the first that fails. The commands in an inner list run side by side. */
export async function runSteps(steps, env) {
  for (const step of steps) {
    const ends = [step].flat().map((command) => {
      console.log(`\n> ${command}`);
      return once(spawn(command, { shell: true, stdio: 'inherit', env: { ...process.env, ...env } }), 'exit');
    });
    for (const [status] of await Promise.all(ends)) if (status !== 0) process.exit(status ?? 1);
  }
}
