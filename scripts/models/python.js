// Runs the converters in this folder, in a Python of their own.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ensureEnvironment } from './conda.js';
import { run } from './run.js';

const PACKAGES = {
  // On Linux, pip's torch brings gigabytes of CUDA.
  conda: ['python=3.11', 'pip', 'pytorch-cpu=2.13'],
  // Pinned, because the export traces transformers' internals.
  pip: ['transformers==4.57.6', 'onnx==1.24.0', 'onnxruntime==1.32.0', 'gguf==0.19.0'],
};

export async function runPython(script, args) {
  const bin = await ensureEnvironment('python', PACKAGES);
  // -I keeps the user's own packages out.
  await run(join(bin, 'python'), ['-I', fileURLToPath(new URL(script, import.meta.url)), ...args]);
}
