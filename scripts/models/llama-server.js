// A real OpenAI-compatible endpoint on this machine: llama.cpp's server, with the small instruct model.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import which from 'which';
import { CACHE, ensureFile } from './cache.js';
import { ensureEnvironment } from './conda.js';
import { runPython } from './python.js';
import { ensureWeights, LANGUAGE_MODEL } from './weights.js';

const HOST = '127.0.0.1';
const MODEL = basename(LANGUAGE_MODEL).toLowerCase();
const START_LIMIT_MS = 120_000;

async function ensureProgram() {
  const onPath = which.sync('llama-server', { nothrow: true });
  if (onPath) return onPath;
  // On a machine with a GPU, the default build would bring CUDA.
  const build = process.platform === 'linux' ? 'llama.cpp=*=cpu*' : 'llama.cpp';
  return join(await ensureEnvironment('llama', { conda: [build] }), 'llama-server');
}

const ensureGguf = () =>
  ensureFile(join(CACHE, 'gguf', `${MODEL}-f32.gguf`), async (path) =>
    runPython('to_gguf.py', [await ensureWeights(), path]),
  );

async function freePort() {
  const server = createServer().listen(0, HOST);
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

const isHealthy = (origin) =>
  fetch(`${origin}/health`, { signal: AbortSignal.timeout(2000) }).then(
    (response) => response.ok,
    () => false,
  );

/**
 * Returns `{ baseUrl, model, apiKey, stop }` once the model is loaded. `baseUrl` ends in `/v1`.
 * One thread by default: llama.cpp's threads spin while they wait, which is slow on a busy machine.
 */
export async function startLlamaServer({ contextSize = 2048, threads = 1 } = {}) {
  const program = await ensureProgram();
  const gguf = await ensureGguf();
  const port = await freePort();
  const apiKey = randomUUID();
  const options = {
    '--model': gguf,
    '--alias': MODEL,
    '--host': HOST,
    '--port': port,
    '--api-key': apiKey,
    '--ctx-size': contextSize,
    '--threads': threads,
    // Requests queue for one slot, so each has the whole context and none is batched with another.
    '--parallel': 1,
  };
  const child = spawn(program, Object.entries(options).flat().map(String), { stdio: ['ignore', 'ignore', 'pipe'] });

  let log = '';
  let running = true;
  const note = (text) => (log = `${log}${text}`.slice(-4000));
  const kill = () => child.kill('SIGKILL');
  child.on('error', note);
  child.stderr.on('data', note);
  process.once('exit', kill);
  const closed = new Promise((resolve) => child.once('close', resolve)).then(() => {
    running = false;
    process.off('exit', kill);
  });
  // It has nothing to save, and a gentler signal would wait for the request in progress.
  const stop = async () => {
    kill();
    await closed;
  };

  const origin = `http://${HOST}:${port}`;
  const deadline = Date.now() + START_LIMIT_MS;
  while (!(await isHealthy(origin))) {
    if (!running || Date.now() > deadline) {
      const what = running ? `was not ready after ${START_LIMIT_MS / 1000} s` : 'ended before it was ready';
      await stop();
      throw new Error(`llama-server ${what}:\n${log}`);
    }
    await sleep(100);
  }
  return { baseUrl: `${origin}/v1`, model: MODEL, apiKey, stop };
}
