// The instruct model as ONNX. It is exported here because mirrors of the hub may serve only its safetensors.
import { join } from 'node:path';
import { ensureFile } from './cache.js';
import { HUB } from './hub.js';
import { runPython } from './python.js';
import { ensureSettings, ensureWeights } from './weights.js';

/** Returns the folder that holds `<LANGUAGE_MODEL>/`, with transformers.js's `fp32` and `q8` files. */
export async function ensureLanguageModel() {
  const onnx = join(await ensureSettings(), 'onnx');
  const full = await ensureFile(join(onnx, 'model.onnx'), async (path) =>
    runPython('to_onnx.py', [await ensureWeights(), path]),
  );
  await ensureFile(join(onnx, 'model_quantized.onnx'), (path) => runPython('quantize.py', [full, path]));
  return HUB;
}
