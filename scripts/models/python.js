// Runs the converters in this folder, and the Python peers of tests and benchmarks, in a Python of their own.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { ensureEnvironment } from './conda.js';
import { run } from './run.js';

const PACKAGES = {
  // On Linux, pip's torch brings gigabytes of CUDA.
  conda: ['python=3.11', 'pip', 'pytorch-cpu=2.13'],
  // Pinned, because the export traces transformers' internals, and TRL's defaults change between versions.
  pip: ['transformers==4.57.6', 'onnx==1.24.0', 'onnxruntime==1.32.0', 'gguf==0.19.0', 'trl==1.21.0', 'peft==0.22.0'],
};

/** `script` is a URL, or a path from this folder. */
async function commandOf(script, args) {
  const bin = await ensureEnvironment('python', PACKAGES);
  // -I keeps the user's own packages out.
  return [join(bin, 'python'), ['-I', fileURLToPath(new URL(script, import.meta.url)), ...args]];
}

export async function runPython(script, args) {
  await run(...(await commandOf(script, args)));
}

/** Runs a script offline, and returns the JSON on the last line that it prints. */
export async function askPython(script, args, env = {}) {
  const { stdout } = await promisify(execFile)(...(await commandOf(script, args)), {
    env: { ...process.env, HF_HUB_OFFLINE: '1', ...env },
    maxBuffer: 2 ** 28,
  });
  return JSON.parse(stdout.trimEnd().split('\n').at(-1));
}
