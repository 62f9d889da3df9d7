import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'rubric-lab-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Starts `serve` on a free port until the test ends, and gives its address. */
export async function startServer(command: string, args: string[], options = {}) {
  const server = spawn(command, [...args, 'serve', '--port', '0', '--no-open'], options);
  onTestFinished(() => void server.kill());
  const [line] = await once(server.stdout, 'data');
  return /http:\S+/.exec(String(line))?.[0] ?? '';
}
